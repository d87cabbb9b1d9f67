import { describe, expect, test } from 'vitest';
import type { Output } from '../../core/dispatch';
import { Repo } from '../support/repo';

const REQUIREMENTS = '.kiro/specs/lamp/requirements.md';
const SETTINGS = '.flow/specrill.json';

const stepOf = (repo: Repo, ...spec: string[]) =>
  (repo.json('next', ...spec) as Output<'next'>).step;

function kiro(): Repo {
  const repo = Repo.of()
    .write(REQUIREMENTS, '### Requirement 1\n\n#### Acceptance Criteria\n\n1. The lamp lights\n')
    .write('.kiro/specs/lamp/tasks.md', '- [ ] 1. Light it\n  - _Requirements: 1.1_\n')
    .write('package.json', '{"scripts": {"test": "node --test"}}');
  repo.commit();
  return repo;
}

/** Does as the anchor says. */
function built(): Repo {
  const repo = kiro();
  const { tests_wanted: wanted, markdown } = repo.json('anchor', 'lamp.1') as Output<'anchor'>;
  const citation = /"(.+?)"/.exec(wanted)?.[1] ?? 'none';
  expect(markdown).toContain(citation);
  repo.write('lamp.test.mjs', `import test from 'node:test';\ntest('${citation} on', () => {});\n`);
  repo.must('done', 'lamp.1');
  repo.commit();
  return repo;
}

describe('prove, with no command set', () => {
  test('runs the runner that it finds, and leaves nothing in a work tree', () => {
    const main = built();
    for (const repo of [main, main.worktree('other')]) {
      expect(repo.must('prove')).toMatchObject({ counts: { passing: 1 } });
      expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
    }
    expect(main.run(['doctor']).stdout).toMatch(/Proof +Found node:test/);
  });

  test('runs nothing for an agent', () => {
    const { code, stderr } = built().run(['prove'], { env: { SPECRILL_AGENT: '1' } });
    expect([code, stderr]).toEqual([1, expect.stringContaining('an agent may run only')]);
  });

  test('says what a runner lacks', () => {
    const repo = kiro().write('package.json', '{"scripts": {"test": "jest"}}');
    expect(repo.run(['prove']).stderr).toContain('Jest needs jest-junit');
  });
});

describe('config set', () => {
  test("puts Specrill's own keys where they take effect, in any format", () => {
    const repo = built().remove('package.json');
    expect(repo.run(['prove']).stderr).toContain('specrill config set prove.command');
    const command = 'node --test --test-reporter=junit --test-reporter-destination=junit.xml';
    repo.must('config', 'set', 'prove.command', command);
    repo.must('config', 'set', 'gates.test', 'true');
    repo.must('config', 'set', 'prove.require', 'true');
    repo.must('config', 'set', 'prove.require', 'null');
    expect(JSON.parse(repo.read(SETTINGS))).toEqual({
      prove: { command },
      gates: { test: 'true' },
    });
    expect(repo.has('.flow/config.json')).toBe(false);
    expect(repo.must('config', 'get', 'prove.command')).toMatchObject({ value: command });
    expect(repo.must('prove')).toMatchObject({ counts: { passing: 1 } });
  });

  test.each([
    ['prove.comand', 'x', '{}'],
    ['prove.require', 'yes', '{}'],
    ['prove.require', 'true', '{"gates": '],
  ])('refuses %s %s on %s, and keeps the file', (key, value, text) => {
    const repo = kiro().write(SETTINGS, text);
    expect(repo.run(['config', 'set', key, value]).code).toBe(1);
    expect(repo.read(SETTINGS)).toBe(text);
  });
});

test('a criterion that is added to a finished list is named', () => {
  const repo = built();
  expect(stepOf(repo).reason).toBe('No spec has a task left to work on.');
  repo.edit(REQUIREMENTS, 'lights\n', 'lights\n2. The lamp dims\n');
  for (const { reason } of [stepOf(repo), stepOf(repo, 'lamp')])
    expect(reason).toContain('No task of lamp cites 1.2');
});

test('an empty folder and an empty project each say what they lack', () => {
  const repo = Repo.of();
  expect(repo.run(['check']).stderr).toMatch(/There are no specs in .* Kiro/);
  expect(repo.run([]).stdout).toMatch(/^Next, for a person: init/);
  repo.must('init');
  expect(stepOf(repo).reason).toBe('There are no specs yet.');
  expect(repo.run(['help', 'run', 'close']).stderr).toMatch(/no command "close". It has .*finish/);
});

test('the task for a reopened criterion can be run, on the paths of the finished one', () => {
  const repo = Repo.of();
  repo.must('init');
  repo.must('spec', 'create', '--title', 'Lamp');
  repo.must('spec', 'add-criterion', 'fn-1', 'The lamp lights.');
  const task = ['--title', 'Wire', '--description', '**Touches:** [Makefile, src/**, a.js]'];
  repo.must('task', 'create', '--spec', 'fn-1', '--satisfies', 'R1', ...task);
  repo.must('start', 'fn-1.1');
  repo.must('done', 'fn-1.1', '--summary', 'Wired.');
  repo.edit('.flow/specs/fn-1-lamp.md', 'lamp lights', 'lamp lights up red');
  repo.must('criterion', 'reopen', 'fn-1', 'R1');
  repo.commit();
  expect(repo.run(['run', 'open', 'fn-1.2']).stdout).toContain(
    'Stage: IMPLEMENT\nScope: Makefile; src/**; a.js\n',
  );
});
