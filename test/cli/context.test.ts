import { expect, test } from 'vitest';
import type { AnchorSection } from '../../core/steps/anchor';
import { cloneBundle, describeCorpus } from '../support/corpus';
import { parseFixture } from '../support/fixture';
import { depending, LAMP, TASK_2 } from '../support/lamp';
import { Repo } from '../support/repo';

const sectionsOf = (repo: Repo, task: string) =>
  Object.fromEntries(
    (repo.must('anchor', task).sections as AnchorSection[]).map(({ name, output, error }) => [
      name,
      output ?? `error: ${error ?? ''}`,
    ]),
  );

const remember = (repo: Repo, title: string, ...more: string[]) =>
  repo.must(
    'memory',
    'add',
    '--track',
    'knowledge',
    '--category',
    'decisions',
    '--title',
    title,
    ...more,
  ).entry_id as string;

test('the anchor has the task, its context, and the log since the branch base', () => {
  const repo = Repo.of(LAMP + depending('fn-1-lamp.2', ['fn-1-lamp.1'])).write(
    'GLOSSARY.md',
    '## Dimmer\nA knob.\n',
  );
  remember(repo, 'Use LEDs');
  repo.must('done', 'fn-1.1', '--force', '--summary', 'Wired.\n````\ncode\n````');
  repo.commit('On main');
  repo.git('switch', '-qc', 'dimmer');
  for (let step = 1; step <= 7; step++) repo.commit(`Step ${step}`);

  const sections = sectionsOf(repo, 'fn-1.2');
  expect(Object.keys(sections)).toEqual(
    'task_show task_md spec_show spec_md git_status git_log git_branch memory_enabled glossary memory_index'.split(
      ' ',
    ),
  );
  expect(sections).toMatchObject({
    task_md: repo.read(TASK_2),
    git_branch: 'dimmer',
    glossary: '## Dimmer\n\nA knob.',
  });
  expect(sections.git_log?.match(/Step|On main/g)).toEqual(Array(7).fill('Step'));
  expect(sections.memory_index).toContain('Use LEDs');
  expect(repo.run(['anchor', 'fn-1.2', '--md']).stdout).toContain(
    '### fn-1-lamp.1 (done): Wire the switch\n\nWired.\n````\ncode\n````\n',
  );
});

test('outside git, the sections that need it say so', () => {
  expect(sectionsOf(new Repo().writeAll(parseFixture(LAMP).files), 'fn-1.1').git_log).toBe(
    'error: this is not a git repository',
  );
});

test('memory is listed, filtered and searched', () => {
  const repo = Repo.of(LAMP)
    .write(
      '.flow/memory/bug/ui/old-2026-01-01.md',
      '---\r\ntitle: Glare: worse at #4\r\nstatus: stale\r\ntags:\r\n  - light\r\n---\r\n',
    )
    .write('body.md', 'About the dimmer.');
  const ids = [
    remember(repo, 'Knobs', '--body-file', 'body.md'),
    remember(repo, 'Dimmer'),
    remember(repo, 'Dimmer'),
  ];
  expect(new Set(ids).size).toBe(3);
  expect(repo.must('memory', 'search', 'DIMMER')).toMatchObject({
    matches: [{ title: 'Dimmer' }, { title: 'Dimmer' }, { title: 'Knobs' }],
  });
  expect(repo.must('memory', 'list', '--track', 'bug').count).toBe(0);
  expect(repo.must('memory', 'list', '--status', 'stale')).toMatchObject({
    entries: [{ title: 'Glare: worse at #4', tags: ['light'] }],
  });
  expect(repo.run(['memory', 'read', 'knobs']).stdout).toBe('# Knobs\n\nAbout the dimmer.\n');
});

test('repo-map lists the features of version 1', () => {
  const repo = Repo.of(LAMP)
    .write(
      '.clawpatch/features/a.json',
      '{"schemaVersion": 1, "featureId": "auth", "ownedFiles": ["a.ts", {"path": "b.ts"}]}',
    )
    .write('.clawpatch/features/b.json', '{"schemaVersion": 2, "featureId": "new"}');
  expect(repo.must('repo-map', 'list')).toMatchObject({
    features: [{ featureId: 'auth', ownedFiles: ['a.ts', 'b.ts'] }],
    skipped: 1,
  });
  expect(repo.run(['repo-map', 'list', '--count']).stdout).toBe('1\n');
});

test("an anchor names the feature slices that own the task's paths, and when they were mapped", () => {
  const slice = (featureId: string, file: string) =>
    JSON.stringify({ schemaVersion: 1, featureId, ownedFiles: [file], updatedAt: '2026-01-02' });
  const repo = Repo.of(LAMP).edit(
    '.flow/tasks/fn-1-lamp.1.md',
    '# Wire the switch',
    '# Wire the switch\n\n**Touches:** [src/switch/**]\n',
  );
  const anchor = () => repo.run(['anchor', 'fn-1.1']).stdout;
  expect(anchor()).not.toContain('## Features');
  repo
    .write('.clawpatch/features/a.json', slice('switching', 'src/switch/on.ts'))
    .write('.clawpatch/features/b.json', slice('billing', 'src/bill/pay.ts'));
  expect(anchor()).toMatch(
    /## Features\s+```\nswitching: .*last_mapped 2026-01-02.*\n {2}src\/switch\/on.ts\n```/,
  );
});

test('verdicts come from transcripts, the pilot log and Ralph, newest first', () => {
  const repo = Repo.of(LAMP)
    .write(
      '.flow/pilot-runs/pilot-fn-1-1-x.json',
      '{"id": "fn-1", "action": "needs-human", "stage": null, "timestamp": "2020-01-01T00:00:00.123456Z"}',
    )
    .write(
      'scripts/ralph/runs/20260101-000000-ab12/progress.txt',
      'iteration=1\niteration=2 epic=fn-1 task=fn-1.2\nlog: spec=wrong\n',
    )
    .write(
      '.git/specrill/verdicts.jsonl',
      '{"version": 2, "time": "2030-01-01"}\n{"version": 1, "ti',
    );
  expect(repo.run(['verdict', 'record'], { input: 'nothing' }).code).toBe(1);
  expect(
    repo.run(['verdict', 'record'], {
      input: 'Working…\nLAND_VERDICT=MERGED prs=1 pr=- reason="ok"\n',
    }).code,
  ).toBe(0);
  expect(repo.must('verdict', 'list').verdicts).toMatchObject([
    { loop: 'land', verdict: 'MERGED', fields: { reason: 'ok' } },
    { loop: 'ralph', verdict: 'UNFINISHED', fields: { spec: 'fn-1', iteration: '2' } },
    { loop: 'pilot', verdict: 'NEEDS_HUMAN' },
  ]);
  expect(repo.must('status').runs).toMatchObject([{ iteration: 2, current_task: 'fn-1.2' }]);
});

describeCorpus('on real repositories', () => {
  test.for(['flow-next', 'containai'])(
    'the brief of %s keeps to its budget, and every reading command works',
    (name) => {
      const repo = cloneBundle(name);
      const { markdown, counts } = repo.must('brief') as {
        markdown: string;
        counts: { tasks: number };
      };
      expect(markdown.length).toBeLessThanOrEqual(8000);
      expect(repo.must('list').task_count).toBe(counts.tasks);
      expect(repo.must('brief', '--full').truncated).toBe(false);
      for (const args of [['status'], ['next'], ['ready', '--all'], ['memory', 'list'], ['inbox']])
        repo.must(...args);
      expect(repo.git('status', '--short')).toBe('');
    },
  );
});

test.for([['list'], ['anchor', 'fn-1.1'], ['anchor', 'fn-9.1']])(
  '%s is the same from its quick bundle as from the full command line',
  (args) => {
    const repo = Repo.of(LAMP);
    expect(repo.run([...args, '--json'])).toEqual(repo.run(['--json', ...args]));
    expect(repo.run(args)).toEqual(repo.run([...args, '--']));
  },
);
