import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { dispatch } from '../../core/dispatch';
import type { Input, OperationName } from '../../core/operations/contracts';
import { nodesAt } from '../../core/views/node';
import { specsView } from '../../core/views/specs';
import { projectIn } from '../corpus/dialects';
import { connect } from '../runs/mcp-client';
import { parseFixture } from '../support/fixture';
import { KIRO, KIRO_TASKS, OPENSPEC, SPEC_KIT } from '../support/format-projects';
import { Repo } from '../support/repo';

const ALL = KIRO + SPEC_KIT + OPENSPEC;
const OTHERS = /\.flow|R-ID|specrill init/;

const call = <Name extends OperationName>({ root }: Repo, name: Name, input: Input<Name>) =>
  dispatch(name, input, { cwd: root, env: process.env, trusted: true });
const stepIn = async (repo: Repo, spec?: string) => (await call(repo, 'next', { spec })).step;
const withoutGit = (source: string) => new Repo().writeAll(parseFixture(source).files);
const everyPath = ({ root }: Repo) => fs.readdirSync(root, { recursive: true }).sort();

async function withFlow(source: string): Promise<Repo> {
  const repo = Repo.of(source);
  await call(repo, 'init', {});
  await call(repo, 'spec.create', { title: 'Lamp' });
  return repo;
}

describe('reading', () => {
  test('the queries see every format of one repository', async () => {
    const repo = withoutGit(ALL);
    expect(await call(repo, 'status', {})).toMatchObject({
      flow_exists: false,
      formats: ['kiro', 'spec-kit', 'openspec'],
      tasks: { todo: 8, done: 1 },
    });
    expect((await call(repo, 'list', {})).specs).toContainEqual(
      expect.objectContaining({ id: 'loans', format: 'kiro', tasks: 5, done: 1 }),
    );
    expect(await call(repo, 'show', { id: '005.t002' })).toMatchObject({
      id: '005-feeds.T002',
      satisfies: ['FR-002'],
      line: 2,
    });
    expect((await call(repo, 'cat', { id: 'loans.1.3' })).text).toBe(
      '- [ ] 1.3 Send reminders\n  - Use the mail queue\n  - _Requirements: 1.2_\n',
    );
    await expect(call(repo, 'show', { id: 'loans.9.9' })).rejects.toThrow('tasks --spec loans"');
    await expect(call(repo, 'show', { id: 'nothing' })).rejects.toThrow('"specrill specs"');
    expect((await call(repo, 'doctor', {})).findings[0]).toMatchObject({ state: 'ok' });
    const { stdout } = repo.run([]);
    expect(stdout).toMatch(/loans \(open, 1\/5 done\).*Run: specrill anchor loans\.1\.3/s);
    expect(stdout).not.toMatch(OTHERS);
  });

  test.each([
    ['mail queue', 'task', 'loans.1.3', KIRO_TASKS, 6],
    ['loans.1.3', 'task', 'loans.1.3', KIRO_TASKS, 5],
    ['fr-002', 'criterion', '005-feeds FR-002', 'specs/005-feeds/spec.md', 10],
    ['staff waive', 'criterion', /^add-waiver .*Waiver/, /add-waiver\/specs\/fees/, 3],
  ])('search finds %s', async (text, kind, id, file, line) => {
    const [first] = (await call(withoutGit(ALL), 'search', { text })).results;
    expect(first).toMatchObject({ kind, line });
    expect(first?.id).toMatch(id);
    expect(first?.file).toMatch(file);
  });

  test.each([
    ['loans.1.3', /mail queue.*\*\*1\.2:\*\* Overdue loans/s, 'can borrow'],
    ['005-feeds.T001', /follows a shelf.*\*\*FR-001:\*\* The feed MUST list/s, 'Atom'],
    ['add-waiver.1.1', /Add the button.*staff waive a fee.*the first fee/s, 'late fee'],
  ])('the anchor of %s has what it cites', async (task, wanted, unwanted) => {
    const { markdown } = await call(withoutGit(ALL), 'anchor', { task });
    expect(markdown).toMatch(wanted);
    expect(markdown).not.toContain(unwanted);
    expect(markdown).not.toMatch(OTHERS);
  });

  test('the lens stays out of the work tree, and its links lead into it', async () => {
    const repo = Repo.of(ALL);
    const before = repo.files();
    const { path } = await call(repo, 'lens', { kind: 'spec', spec: 'loans' });
    const page = repo.read(path).replace(/<style.*?<\/style>/s, '');
    expect(path).toBe('.git/specrill/lenses/loans.html');
    expect(page).toMatch(/Members borrow tools.*Overdue loans.*Send reminders/s);
    expect(page).toContain(`href="../../../${KIRO_TASKS}"`);
    expect(page).not.toMatch(/<b>|\.flow|R-ID/);
    expect(repo.files()).toEqual(before);
  });

  test('the sidebar nests subtasks, and offers a tick only where one can be made', () => {
    const top = specsView(projectIn(withoutGit(ALL)), undefined, []);
    const rows = (...path: string[]) => nodesAt(top, path).map((row) => [row.label, row.context]);
    expect(top.map(({ label, members }) => `${label}: ${members?.join() ?? ''}`)).toEqual([
      'In progress: loans',
      'Ready: 005-feeds,add-waiver',
      'Current: fees',
      'Closed: archive/2025-01-01-fees',
    ]);
    expect(rows('loans', 'Tasks')).toEqual([
      ['1 Loans', 'task listed unticked'],
      ['2 Charge for losses', 'task listed unticked box'],
    ]);
    expect(rows('loans', 'Tasks', 'loans.1')[0]).toEqual([
      '1.1 Lend tools',
      'task listed ticked box',
    ]);
  });
});

describe('the next step', () => {
  test('leads from a design alone to a finished spec', async () => {
    const repo = new Repo().write('.kiro/specs/loans/design.md', '# Design\n');
    const [wanted, list] = [...parseFixture(KIRO).files];
    if (!wanted || !list) throw new Error('The fixture has two files.');
    expect(await stepIn(repo)).toMatchObject({ name: 'write-spec', edit: { file: wanted[0] } });
    repo.write(...wanted);
    expect(await stepIn(repo)).toMatchObject({ name: 'plan', edit: { file: KIRO_TASKS } });
    repo.write(...list).edit(KIRO_TASKS, 'Requirements: 1.3', 'Requirements: 1.7');
    expect(await stepIn(repo)).toMatchObject({ name: 'fix-spec', edit: { line: 9 } });
    repo.write(...list);
    for (const task of ['loans.1.3', 'loans.2']) {
      expect(await stepIn(repo)).toMatchObject({ name: 'work', task });
      await call(repo, 'task.done', { task });
    }
    expect(await stepIn(repo)).toMatchObject({ name: 'done', spec: null });
  });

  test('is an answer for an open question, and archiving for a finished change', async () => {
    const repo = withoutGit(SPEC_KIT + OPENSPEC);
    repo.edit('specs/005-feeds/spec.md', 'valid Atom', '[NEEDS CLARIFICATION: Atom or RSS?]');
    expect(await stepIn(repo, '005')).toMatchObject({ name: 'answer', edit: { line: 10 } });
    await call(repo, 'task.done', { task: 'add-waiver.1.1' });
    expect((await stepIn(repo, 'add-waiver')).reason).toContain('"openspec archive add-waiver"');
  });

  test("takes .flow first, and keeps flowctl's answer to it", async () => {
    const repo = Repo.of(KIRO);
    await call(repo, 'init', {});
    expect(await call(repo, 'next', {})).toMatchObject({ task: null, step: { task: 'loans.1.3' } });
    await call(repo, 'spec.create', { title: 'Lamp' });
    expect(await stepIn(repo)).toMatchObject({ spec: 'fn-1-lamp' });
  });
});

describe('ticking', () => {
  test.each([
    ['in git', (source: string) => Repo.of(source)],
    ['outside git', withoutGit],
  ])('changes one character and leaves nothing behind, %s', async (_where, make) => {
    const repo = make(KIRO);
    const text = `\uFEFF${repo.read(KIRO_TASKS).replace('[x]', '[X]').replaceAll('\n', '\r\n')}`;
    const paths = everyPath(repo.write(KIRO_TASKS, text));
    await call(repo, 'task.done', { task: 'loans.1.2' });
    expect(repo.read(KIRO_TASKS)).toBe(text.replace('[ ]* 1.2', '[X]* 1.2'));
    expect(everyPath(repo)).toEqual(paths);
    await call(repo, 'task.reset', { task: 'loans.1.2' });
    expect(repo.read(KIRO_TASKS)).toBe(text);
    expect(everyPath(repo)).toEqual(paths);
  });

  test("Spec Kit's first tick is a capital, and a repeated one changes nothing", async () => {
    const repo = withoutGit(SPEC_KIT);
    await call(repo, 'task.done', { task: '005.T002' });
    expect((await call(repo, 'task.done', { task: '005.T002' })).modified_paths).toEqual([]);
    expect(repo.read('specs/005-feeds/tasks.md')).toMatch(/^- \[ \] T001.*\n- \[X\] T002/);
  });

  test.each([
    ['loans.1', 'its subtasks'],
    ['loans.2', 'shares the id 2'],
    ['loans.3', 'is marked [-]'],
    ['archive/2025-01-01-fees.1.1', 'is archived'],
  ])('leaves %s alone', async (task, why) => {
    const repo = withoutGit(ALL);
    repo.write(KIRO_TASKS, `${repo.read(KIRO_TASKS)}- [ ] 2. Again\n- [-] 3. Begun\n`);
    const before = repo.files();
    await expect(call(repo, 'task.done', { task })).rejects.toThrow(why);
    expect(repo.files()).toEqual(before);
  });

  test('an agent follows the steps over MCP', async () => {
    const repo = Repo.of(KIRO);
    const { call: tool, ask } = await connect(repo);
    const task = 'loans.1.3';
    expect(await tool('next')).toMatchObject({ step: { tool: 'anchor', arguments: { task } } });
    expect((await ask('anchor', { task })).text).toContain('Overdue loans send one reminder.');
    expect(await tool('run_open', { task })).toMatchObject({ code: 'flow-only' });
    expect(await tool('done_task', { task, summary: 'Sent.' })).toMatchObject({
      step: { task: 'loans.2' },
    });
    expect(repo.read(KIRO_TASKS)).toContain('[x] 1.3');
    expect(await tool('tick_task', { task, undo: true })).toMatchObject({ step: { task } });
  });
});

describe('what needs .flow', () => {
  const [spec, task] = ['loans', 'loans.1.3'];
  const named: [OperationName, object][] = [
    ['task.start', { task }],
    ['task.block', { task, reason: 'x' }],
    ['task.create', { spec, title: 'x' }],
    ['run.open', { task }],
    ['run.status', { task }],
    ['review', { kind: 'plan', id: spec }],
    ['spec.close', { spec }],
    ['pr.body', { spec }],
    ['lens', { kind: 'pr', spec }],
    ['receipts', { spec }],
    ['tracker.push', { spec }],
    ['work', { spec }],
    ['pilot', { spec }],
    ['land', { pr: spec }],
    ['ralph', { specs: [spec] }],
  ];

  test('says so alone and beside .flow', async () => {
    for (const repo of [Repo.of(KIRO), await withFlow(KIRO)]) {
      repo.commit();
      const codes = [];
      for (const [name, input] of named) {
        const error: unknown = await call(repo, name, input as never).catch(
          (each: unknown) => each,
        );
        codes.push(`${name} ${String((error as { code?: string }).code)}`);
      }
      expect(codes).toEqual(named.map(([name]) => `${name} flow-only`));
    }
  });

  test('a specs folder of another kind is no project', async () => {
    const repo = new Repo().write('specs/001-api/spec.md', '# The API\n');
    await expect(call(repo, 'pilot', {})).rejects.toMatchObject({ code: 'no-project' });
    await expect(call(repo, 'list', {})).rejects.toMatchObject({ code: 'no-project' });
    expect(await stepIn(repo)).toMatchObject({ name: 'init' });
  });

  test('its ids still count within a project of another format', async () => {
    const repo = (await withFlow('')).writeAll(parseFixture(KIRO).files, 'app');
    const shown = await call(new Repo(repo.path('app')), 'show', { id: 'fn-1' });
    expect(shown.id).toBe('fn-1-lamp');
  });
});
