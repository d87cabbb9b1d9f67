import path from 'node:path';
import { expect, test } from 'vitest';
import { expectFindings, expectFix, openFixture } from '../../../test/support/findings';
import { FROZEN_LAMP } from '../../../test/support/lamp';
import { applyEdits } from '../../base/edits';
import { checkProject } from '../engine/check';

const INSERTED = `${FROZEN_LAMP}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** A timer switches it off.
    - **R3:** Lamp dims.
    #   ^^ rid-renumbered`;

test('names the frozen text, its commit and the task that now points elsewhere', () => {
  const [finding] = expectFindings(INSERTED);
  expect(finding?.message).toBe(
    'R2 was renumbered to R3. It was frozen in 1111111 as "Lamp dims." ' +
      'Task fn-1-lamp.2 satisfies R2, which now reads "A timer switches it off." ' +
      'Give it back the number R2; new criteria take unused numbers.',
  );
  expect(finding?.related?.map(({ file }) => file.path)).toContain('.flow/tasks/fn-1-lamp.2.md');
});

test('the fix restores the number and gives the new text a new one', () => {
  expectFix(
    INSERTED,
    'Restore the frozen numbers',
    `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R3:** A timer switches it off.
    #   ^^ rid-uncovered
    - **R2:** Lamp dims.`,
  );
});

test('when the tasks were renumbered too, the fix takes them along', () => {
  expectFix(
    `${INSERTED.replace('it off.', 'it off.\n    #   ^^ rid-uncovered')}
    === tasks/fn-1-lamp.2.md
    ---
    satisfies: [R3]
    ---`,
    'Restore the frozen numbers, in the tasks too',
    `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R4:** A timer switches it off.
    #   ^^ rid-gap
    #   ^^ rid-uncovered
    - **R2:** Lamp dims.
    === tasks/fn-1-lamp.2.md
    ---
    satisfies: [R2]
    ---`,
  );
});

test('a swap is undone', () => {
  expectFix(
    `${FROZEN_LAMP}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp dims.
    #   ^^ rid-renumbered
    - **R2:** Lamp turns on.
    #   ^^ rid-renumbered`,
    'Restore the frozen numbers',
    `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R2:** Lamp dims.
    - **R1:** Lamp turns on.`,
  );
});

test('a list rewritten under the same numbers is one finding', () => {
  expectFindings(`
    === specs/fn-1-lamp.md (commit 1, reviewed)
    ## Acceptance Criteria
    - **R1:** Lamp turns on.
    - **R2:** Lamp dims.
    - **R3:** Lamp blinks.
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Fan spins.
    #   ^^ rid-renumbered
    - **R2:** Blades detach.
    - **R3:** Motor stays cool.`);
});

test('rewording, reordering and appending are legal', () => {
  expectFindings(`${FROZEN_LAMP}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R2:** Brightness falls in ten steps. [user]
    - **R1:** Lamp turns on within a second.`);
});

test('before the freeze anything may move', () => {
  expectFindings(`${FROZEN_LAMP.replace(', reviewed', '')}
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** Lamp dims.
    - **R2:** Lamp turns on.`);
});

test('until a review is committed, the saved file is the baseline', () => {
  const [finding] = expectFindings(`
    === specs/fn-1-lamp.md (saved, reviewed)
    ## Acceptance Criteria
    - **R1:** Lamp dims.
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** A timer switches it off.
    - **R2:** Lamp dims.
    #   ^^ rid-renumbered`);
  expect(finding?.message).toContain('frozen in the saved file');
});

test('works in a script without spaces', () => {
  const frozen = `
    === specs/fn-1-lamp.md (commit 1, reviewed)
    ## Acceptance Criteria
    - **R1:** 按下开关后台灯立即点亮。
    === specs/fn-1-lamp.md
    ## Acceptance Criteria`;
  expectFindings(`${frozen}
    - **R1:** 按下开关以后，台灯应当立即点亮。`);
  expectFindings(`${frozen}
    - **R1:** 定时器到期自动断电。
    - **R2:** 按下开关后台灯马上点亮。
    #   ^^ rid-renumbered`);
});

const list = (...words: string[]) =>
  words
    .map((word, index) => `\n    - **R${index + 1}:** A member can export their loans as ${word}.`)
    .join('');

const spec = (flags: string, text: string) =>
  `\n    === specs/fn-1-loans.md ${flags}\n    ## Acceptance Criteria${text}`;

const task = (number: number, flags: string, ids: string) =>
  `\n    === tasks/fn-1-loans.${number}.md ${flags}\n    ---\n    satisfies: [${ids}]\n    ---`;

const LOANS =
  spec('(commit 1, reviewed)', list('text', 'CSV', 'JSON')) +
  task(1, '(commit 1)', 'R1, R2') +
  task(2, '(commit 1)', 'R3');
const WITH_PDF = list('text', 'PDF', 'CSV', 'JSON');

/** The rule's findings, and for its one fix the R-IDs of each file that it changes. A doubtful one has a `?`. */
function restored(source: string) {
  const { project, history } = openFixture(source);
  const findings = checkProject(project, history).filter(({ rule }) => rule === 'rid-renumbered');
  const [fix, ...others] = findings[0]?.fixes?.() ?? [];
  expect(others).toEqual([]);
  const files = (fix?.changes ?? []).map((change) => {
    const edits =
      'edits' in change
        ? change.edits.map((edit) => ({ ...edit, text: edit.text + (edit.doubt ? '?' : '') }))
        : [];
    const text = applyEdits(project.snapshot.file(change.path)?.text ?? '', edits);
    return [path.basename(change.path), text.match(/R\d+\??/g)?.join(' ')];
  });
  return {
    moves: findings.map(({ message }) => message.split('.')[0]),
    title: fix?.title,
    safe: fix?.safe,
    files: Object.fromEntries(files) as object,
  };
}

test('criteria that differ by one word are told apart', () => {
  expect(restored(LOANS + spec('', WITH_PDF))).toEqual({
    moves: ['R2 was renumbered to R3', 'R3 was renumbered to R4'],
    title: 'Restore the frozen numbers',
    safe: true,
    files: { 'fn-1-loans.md': 'R1 R4 R2 R3' },
  });
});

test.for([
  ['a negation', 'Loans are renewed.', 'Loans are not renewed.'],
  ['the order of the words', 'Staff notify members.', 'Members notify staff.'],
  ['a sign', 'The fine is < 5.', 'The fine is > 5.'],
])('so are criteria that differ only by %s', ([, a = '', b = '']) => {
  const both = (first: string, second: string) =>
    `\n    - **R1:** ${first}\n    - **R2:** ${second}`;
  expect(
    restored(spec('(commit 1, reviewed)', both(a, b)) + spec('', both(b, a))).moves,
  ).toHaveLength(2);
});

test('a move in new words is found too, and a person confirms its fix', () => {
  expect(
    restored(LOANS + spec('', WITH_PDF.replaceAll('their loans', 'all their loans'))),
  ).toMatchObject({
    moves: ['R2 was renumbered to R3', 'R3 was renumbered to R4'],
    safe: false,
    files: { 'fn-1-loans.md': 'R1 R4? R2? R3?' },
  });
});

test('deleting one and appending another of the same pattern is no move', () => {
  expect(
    restored(LOANS + spec('', list('text', 'CSV', 'JSON', 'PDF').replace(/\n.*JSON\./, ''))).moves,
  ).toEqual([]);
});

test('a tombstone that moves hides nothing', () => {
  const gone = '\n    - **R2:** *(withdrawn)*';
  const before = list('text', 'x', 'JSON').replace(/\n.* x\./, gone);
  const after = list('text', 'PDF', 'x', 'JSON').replace(/\n.* x\./, gone.replace('2', '3'));
  expect(restored(spec('(commit 1, reviewed)', before) + spec('', after)).files).toEqual({
    'fn-1-loans.md': 'R1 R4 R2 R3',
  });
});

test('tasks that were not renumbered stay as they are, though the spec is committed', () => {
  const { title, safe, files } = restored(LOANS + spec('(commit 2)', WITH_PDF));
  expect([title, safe, files]).toEqual([
    'Restore the frozen numbers',
    true,
    { 'fn-1-loans.md': 'R1 R5 R2 R3' },
  ]);
});

test('of the tasks, only those that were renumbered go back', () => {
  expect(
    restored(LOANS + spec('(commit 2)', WITH_PDF) + task(1, '(commit 2)', 'R1, R3')).files,
  ).toEqual({ 'fn-1-loans.md': 'R1 R5 R2 R3', 'fn-1-loans.1.md': 'R1 R2' });
});

test('a task that is newer than the freeze and older than the renumbering stays', () => {
  expect(
    restored(LOANS + task(3, '(commit 2)', 'R2') + spec('(commit 3)', WITH_PDF)).files,
  ).toEqual({ 'fn-1-loans.md': 'R1 R5 R2 R3' });
});

test('a task that came with the renumbering could mean either, so a person decides', () => {
  expect(restored(LOANS + spec('', WITH_PDF) + task(3, '', 'R2'))).toMatchObject({
    safe: false,
    files: { 'fn-1-loans.3.md': 'R4?' },
  });
});

test('the list, the coverage table and a sentence are restored together', () => {
  const rest = (csv: string, ...rows: string[]) =>
    `\n\n    ## Requirement coverage\n    | Req | What |\n    | --- | --- |${rows.map((word, index) => `\n    | R${index + 1} | ${word} |`).join('')}\n\n    Members ask for ${csv} most.`;
  const before = spec(
    '(commit 1, reviewed)',
    list('text', 'CSV', 'JSON') + rest('R2', 'text', 'CSV', 'JSON'),
  );
  expect(
    restored(before + spec('', WITH_PDF + rest('R3', 'text', 'PDF', 'CSV', 'JSON'))),
  ).toMatchObject({
    safe: true,
    files: { 'fn-1-loans.md': 'R1 R4 R2 R3 R1 R4 R2 R3 R2' },
  });
});
