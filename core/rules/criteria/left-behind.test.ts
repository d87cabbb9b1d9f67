import { expect, test } from 'vitest';
import { openFixture } from '../../../test/support/findings';
import { Repo } from '../../../test/support/repo';
import { applyEdits, type FileEdit } from '../../base/edits';
import { dispatch } from '../../dispatch';
import { findItem, planDelete, planInsert } from '../../specs/moves/list-edits';
import type { Project } from '../../specs/project';
import { checkProject } from '../engine/check';

const HOME = '.kiro/specs/loans';
const [BORROW, REMIND, REPAIR, FEES] = [
  'A member can borrow a tool.',
  'Overdue loans send one reminder.',
  'Staff block items for repairs.',
  'Fees are shown before payment.',
] as const;

const listOf = (...groups: string[][]) =>
  groups
    .map(
      (texts, at) =>
        `### Requirement ${at + 1}\n#### Acceptance Criteria\n${texts.map((text, index) => `${index + 1}. ${text}\n`).join('')}`,
    )
    .join('');
const list = (flag: string, ...groups: string[][]) =>
  `=== ${HOME}/requirements.md (${flag})\n${listOf(...groups)}`;
const task = (cited: string, title = 'Send the late notices') =>
  `- [x] 1. ${title}\n  - _Requirements: ${cited}_\n`;
const tasks = (flag: string, cited: string, title?: string) =>
  `=== ${HOME}/tasks.md (${flag})\n${task(cited, title)}`;

function check(source: string) {
  const { project, history } = openFixture(source);
  const findings = checkProject(project, history).filter(({ severity }) => severity !== 'info');
  const marks = findings.map(
    ({ rule, file, span }) =>
      `${rule} ${file.path.replace(/.*\//, '')} ${file.text.slice(span.start, span.end)}`,
  );
  return { project, history, findings, marks, fix: findings[0]?.fixes?.()[0] };
}

const after = ({ snapshot }: Project, name: string, changes: readonly FileEdit[] = []) =>
  applyEdits(
    snapshot.file(`${HOME}/${name}`)?.text ?? '',
    changes.flatMap((each) => (each.path.endsWith(name) && 'edits' in each ? each.edits : [])),
  );

const FIRST = list('commit 1', [BORROW, REMIND]) + tasks('commit 1', '1.2');
const INSERTED = list('commit 2', [BORROW, REPAIR, REMIND]) + list('', [BORROW, REPAIR, REMIND]);

test('a citation stays reported while its task is retitled, and until it is moved', () => {
  const { marks, findings } = check(FIRST + INSERTED + tasks('', '1.2', 'Send late notices daily'));
  expect(marks).toEqual(['rid-renumbered requirements.md 3', 'rid-renumbered tasks.md 1.2']);
  expect(findings[1]?.message).toBe(
    `1.2 ("${REMIND}") was renumbered in 2222222, and is now 1.3. 1.2 now reads "${REPAIR}" Cite 1.3.`,
  );
  expect(check(FIRST + INSERTED + tasks('commit 3', '1.3') + tasks('', '1.3')).marks).toEqual([]);
});

test('citations that were saved before their list are not behind it', () => {
  const source = list('saved', [BORROW, REMIND, FEES]) + list('', [BORROW, REPAIR, REMIND, FEES]);
  const first = list('commit 1', [BORROW, REMIND, FEES]) + tasks('commit 1', '1.2');
  expect(check(first + source + tasks('', '1.3')).marks).toEqual([]);
});

test('a whole requirement is followed when it moves, and not when its criteria do', () => {
  const first = list('commit 1', [BORROW, REMIND]) + tasks('commit 1', '1') + tasks('', '1');
  expect(check(first + list('', [REPAIR, REMIND, BORROW])).marks).toEqual([]);
  const { project, fix } = check(first + list('', [REPAIR], [BORROW, REMIND]));
  expect(after(project, 'tasks.md', fix?.changes)).toContain('_Requirements: 2_');
});

test("a deleted criterion's citation is one finding, and is never removed unasked", () => {
  const lives = check(FIRST + list('', [REMIND]) + tasks('', '1.2'));
  expect(lives.marks).toEqual(['rid-renumbered requirements.md 1', 'rid-renumbered tasks.md 1.2']);
  const first = list('commit 1', [BORROW, REMIND]) + tasks('commit 1', '1.1') + tasks('', '1.1');
  const { findings, fix } = check(first + list('', [REMIND]));
  expect(findings[1]?.message).toContain(`1.1 ("${BORROW}") was deleted.`);
  expect(fix?.safe).toBe(false);
  expect(check(FIRST + list('', [BORROW]) + tasks('', '1.2')).marks).toEqual([
    'satisfies-unknown tasks.md 1.2',
  ]);
});

test("a design's citations follow too, and a range leaves out the new criterion", () => {
  const design = (flag: string) =>
    `=== ${HOME}/design.md (${flag})\nLoans hold.\n\n**Validates: Requirements 1.1–1.3**\n`;
  const first = list('commit 1', [BORROW, REMIND, FEES]) + design('commit 1') + design('');
  const { project, fix } = check(first + list('', [BORROW, REPAIR, REMIND, FEES]));
  expect(fix?.safe).toBe(true);
  expect(after(project, 'design.md', fix?.changes)).toContain('Requirements 1.1, 1.3–1.4**');
});

test.each([
  ['1.1 (why), 1.2 (late), 1.3', '1.1 (why), 1.2'],
  ['1.1 (why), 1.2 (late)', '1.1 (why)'],
  ['1.2、1.3', '1.2'],
  ['1.2', '(deleted)'],
  ['1, 1.1-3', '1, 1.1-1.2'],
])('deleting 1.2 makes "%s" into "%s"', (cited, left) => {
  const { project, history } = check(list('', [BORROW, REMIND, FEES]) + tasks('', cited));
  const spec = project.spec('loans');
  const item = spec && findItem(spec, spec.body?.text.indexOf(REMIND) ?? 0);
  const changes = item && planDelete(item, history);
  expect(after(project, 'tasks.md', changes)).toContain(`_Requirements: ${left}_`);
  expect(after(project, 'requirements.md', changes).trim()).toBe(listOf([BORROW, FEES]).trim());
});

test('an insertion gives no meaning to a citation that dangled', () => {
  const { project, history } = check(list('', [BORROW, REMIND]) + tasks('', '1.3'));
  const spec = project.spec('loans');
  const item = spec && findItem(spec, spec.body?.text.indexOf(REMIND) ?? 0);
  expect(after(project, 'tasks.md', item && planInsert(item, history, 'below'))).toContain(
    ': 1.4_',
  );
});

test('a Spec Kit list that is rewritten under its tasks is reported until they are written again', () => {
  const spec = (flag: string, texts: string[]) =>
    `=== specs/001-loans/spec.md (${flag})\n${texts.map((text, at) => `- **FR-00${at + 1}**: ${text}\n`).join('')}`;
  const plan = (flag: string, title: string) =>
    `=== specs/001-loans/tasks.md (${flag})\n- [ ] T001 ${title}\n`;
  const others = ['Charts render offline.', 'Passwords expire yearly.', 'Exports use gzip.'];
  const rewritten =
    spec('commit 1', [BORROW, REMIND, FEES]) + spec('commit 2', others) + spec('', others);
  expect(check(rewritten + plan('commit 1', 'Lend') + plan('', 'Lend')).marks).toEqual([
    'rid-renumbered spec.md FR-001',
  ]);
  expect(check(rewritten + plan('commit 1', 'Lend') + plan('', 'Chart')).marks).toEqual([]);
  expect(check(rewritten + plan('commit 3', 'Lend') + plan('', 'Lend')).marks).toEqual([]);
});

test('a task from one branch is behind a list from another, and check --fix moves it', async () => {
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  const repo = Repo.of().write(`${HOME}/requirements.md`, crlf(listOf([BORROW, REMIND])));
  repo.write(`${HOME}/tasks.md`, crlf(task('1.1', 'Lend'))).commit();
  repo.git('checkout', '-qb', 'side');
  repo
    .write(`${HOME}/tasks.md`, crlf(task('1.1', 'Lend') + task('1.2').replace('1.', '2.')))
    .commit();
  repo.git('checkout', '-q', '-');
  repo.write(`${HOME}/requirements.md`, crlf(listOf([BORROW, REPAIR, REMIND]))).commit();
  repo.git('merge', '-q', '--no-edit', 'side');
  const errors = async (fix: boolean) =>
    (await dispatch('check', { fix }, { cwd: repo.root, env: process.env, trusted: true })).findings
      .filter(({ severity }) => severity === 'error')
      .map(({ rule }) => rule);
  expect(await errors(false)).toEqual(['rid-renumbered', 'rid-renumbered']);
  expect(await errors(true)).toEqual([]);
  expect(repo.read(`${HOME}/tasks.md`)).toContain('_Requirements: 1.3_\r\n');
});
