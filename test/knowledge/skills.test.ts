import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { TOOLS } from '../../cli/mcp-tools';
import { ENTRY_RULE, SKILLS } from '../../core/runs/hosts/skill-texts';
import { expectRefusal } from '../support/refusals';
import { shop } from './shop';

test('an existing AGENTS.md only gains a marked block', () => {
  const mine = '# Ours\r\n\r\nUse tabs.\r\n';
  const repo = shop().write('AGENTS.md', mine);
  repo.must('setup', 'codex');
  expect(repo.read('AGENTS.md')).toMatch(
    new RegExp(`^${mine}\r\n<!-- specrill: begin -->\r\n.*end -->\r\n$`, 's'),
  );
  repo.must('setup', 'codex', '--remove');
  expect(repo.read('AGENTS.md')).toBe(mine);
});

test("skills give way to the project's own, and to an edit", () => {
  const skill = (name: string) => `.claude/skills/specrill-${name}/SKILL.md`;
  const repo = shop().write(skill('plan'), 'Our way.');
  repo.must('setup', 'claude');
  expect(parse(repo.read(skill('work')).split('---')[1] ?? '')).toMatchObject({
    name: 'specrill-work',
  });
  const edited = repo.edit(skill('work'), 'Stay in', 'Keep to').read(skill('work'));
  expect(repo.must('setup', 'claude').files).toEqual([]);
  // One host needs no file of another.
  expect([repo.has('AGENTS.md'), repo.rules()]).toEqual([false, []]);
  repo.must('setup', 'claude', '--remove');
  expect([repo.read(skill('plan')), repo.read(skill('work')), repo.has(skill('record'))]).toEqual([
    'Our way.',
    edited,
    false,
  ]);
});

test('settings that cannot be parsed are not discarded', () => {
  expectRefusal(
    shop().write('.claude/settings.local.json', '{"a"'),
    ['setup', 'claude'],
    'host-file-invalid',
  );
});

test('the switches become instructions', () => {
  const repo = shop().write(
    'flow2spec.config.json',
    '{"subAgent": 0, "changeTracking": "true", "locale": "en-US"}',
  );
  expect(repo.run(['knowledge', 'switches']).stdout).toMatch(
    /en-US.*Use no sub-agents.*Track a fix/s,
  );
  expectRefusal(
    repo.write('flow2spec.config.json', '{"subAgent": []}'),
    ['knowledge', 'switches'],
    'record-invalid',
  );
});

test('they use tools and arguments that exist, and never the command', () => {
  const texts = [ENTRY_RULE, ...Object.values(SKILLS).map(({ steps }) => steps)].join('\n');
  expect(texts).not.toMatch(/`specrill /);
  const calls = [...texts.matchAll(/`(\w+)\(([^)]*)\)`/g)];
  expect(calls.length).toBeGreaterThan(20);
  for (const [call, name = '', list = ''] of calls) {
    expect(Object.keys(TOOLS), call).toContain(name);
    const given: string[] = list.match(/\w+/g) ?? [];
    const input = Object.entries(TOOLS[name]?.input ?? {});
    expect(
      input
        .filter(([key, schema]) => given.includes(key) || !schema.safeParse(undefined).success)
        .map(([key]) => key)
        .sort(),
      call,
    ).toEqual(given.sort());
  }
});
