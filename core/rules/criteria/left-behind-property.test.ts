import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openFixture, type Opened } from '../../../test/support/findings';
import { isThorough } from '../../../test/support/isolate';
import { applyEdits, type FileEdit } from '../../base/edits';
import { findItem, planDelete, planInsert } from '../../specs/moves/list-edits';
import type { Project } from '../../specs/project';
import { checkProject } from '../engine/check';
import { planFixAll } from '../engine/fix-all';
import type { Fix } from '../engine/rule';

// Random edits to two Kiro lists whose criteria differ by one word. The model knows which text each
// citation means, and reads the files back with patterns of its own.

const WORDS = 'CSV JSON PDF XML YAML HTML TOML TSV ODS RTF SVG PNG'.split(' ');
const NAMES = ['Draw', 'Store', 'Send', 'Print'];
const [LIST, TASKS] = ['.kiro/specs/loans/requirements.md', '.kiro/specs/loans/tasks.md'];
const RUNS = { seed: 21, numRuns: isThorough ? 4000 : 240 };

type Lists = readonly (readonly string[])[];
const FIRST: Lists = [WORDS.slice(0, 5), WORDS.slice(5, 9)];

const scenario = fc.record({
  tasks: fc.array(
    fc.record({
      places: fc.uniqueArray(fc.nat(8), { minLength: 1, maxLength: 4 }),
      ranges: fc.boolean(),
      follows: fc.boolean(),
    }),
    { minLength: 1, maxLength: 4 },
  ),
  edits: fc.array(
    fc.record({ kind: fc.constantFrom('insert', 'delete', 'move'), a: fc.nat(20), b: fc.nat(20) }),
    { minLength: 1, maxLength: 3 },
  ),
  state: fc.constantFrom('saved', 'committed', 'unsaved', 'tasks first'),
  caret: fc.nat(20),
});
type Scenario = typeof scenario extends fc.Arbitrary<infer Value> ? Value : never;

function edited(edits: Scenario['edits']): Lists {
  const lists = FIRST.map((list) => [...list]);
  edits.forEach(({ kind, a, b }, step) => {
    const [from, to] = [lists[a % 2], lists[b % 2]] as [string[], string[]];
    const words = kind === 'insert' ? [WORDS[9 + step] as string] : from.splice(b % from.length, 1);
    if (kind !== 'delete') to.splice(a % (to.length + 1), 0, ...words);
  });
  return lists;
}

const renderList = (lists: Lists) =>
  lists
    .flatMap((list, at) => [
      `### Requirement ${at + 1}\n\n#### Acceptance Criteria\n`,
      ...list.map((word, index) => `${index + 1}. A member can export their loans as ${word}.`),
      '',
    ])
    .join('\n');

function renderTask(at: number, words: readonly string[], lists: Lists, ranges: boolean) {
  const ids = lists.flatMap((list, group) => {
    const cited = (index: number) => words.includes(list[index] ?? '');
    return list.flatMap((_, index) => {
      if (!cited(index) || (ranges && cited(index - 1) && cited(index + 1))) return [];
      return `${ranges && cited(index - 1) ? '-' : ', '}${group + 1}.${index + 1}`;
    });
  });
  return `- [ ] ${at + 1}. ${NAMES[at] ?? ''}\n  - _Requirements: ${ids.join('').slice(2) || 'none'}_`;
}

/** For each task, the words of the criteria that it cites. `?` is a number that nothing has. */
function readBack({ snapshot }: Project, changes: readonly FileEdit[] = []): string[][] {
  const textOf = (path: string) =>
    applyEdits(
      snapshot.file(path)?.text ?? '',
      changes.flatMap((change) => (change.path === path && 'edits' in change ? change.edits : [])),
    );
  const defined = textOf(LIST)
    .split(/^### /m)
    .slice(1)
    .flatMap((section) =>
      [...section.matchAll(/^(\d+)\. .*?(\w+)\.?$/gm)].map(([, number, word]) => ({
        id: `${section[12] ?? ''}.${number ?? ''}`,
        word: word as string,
      })),
    );
  return [...textOf(TASKS).matchAll(/_Requirements: (.*)_/g)].map(([, list = '']) =>
    [...list.matchAll(/(\d)\.(\d+)(?:-\d\.(\d+))?/g)]
      .flatMap(([, group = '', first, last = first]) =>
        Array.from({ length: Number(last) - Number(first) + 1 }, (_, step) => {
          const id = `${group}.${Number(first) + step}`;
          return defined.find((each) => each.id === id)?.word ?? '?';
        }),
      )
      .sort(),
  );
}

function open({ tasks, edits, state }: Scenario) {
  const lists = edited(edits);
  const meant = tasks.map(({ places }) => places.map((place) => WORDS[place] as string).sort());
  const files = (list: Lists, after: boolean, flag = '') =>
    `=== ${LIST}${flag}\n${renderList(list)}\n=== ${TASKS}${flag}\n${tasks
      .map(({ ranges, follows }, at) =>
        renderTask(at, meant[at] ?? [], after && follows ? lists : FIRST, ranges),
      )
      .join('\n')}\n`;
  const between = {
    saved: '',
    committed: files(lists, true, ' (commit 2)'),
    unsaved: files(FIRST, false, ' (saved)'),
    'tasks first': files(FIRST, true, ' (commit 2)'),
  };
  const source = files(FIRST, false, ' (commit 1)') + between[state] + files(lists, true);
  const living = meant.map((words) => words.filter((word) => lists.flat().includes(word)));
  // A deletion and an insertion that differ by one word pass for a rewording.
  const words = lists.flat();
  const isReworded =
    FIRST.flat().some((word) => !words.includes(word)) &&
    WORDS.slice(9).some((word) => words.includes(word));
  return { ...openFixture(source), source, meant, living, isReworded };
}

const faults = ({ project, history }: Opened) =>
  checkProject(project, history).filter(({ severity }) => severity === 'error');

test('a task is reported, once for a citation, just when it no longer cites what it meant', () => {
  let reported = 0;
  fc.assert(
    fc.property(scenario, (chosen) => {
      const opened = open(chosen);
      const { project, source, meant, living, isReworded } = opened;
      fc.pre(!isReworded);
      const found = faults(opened).filter(({ file }) => file.path === TASKS);
      const lines = found.map(({ file, span }) => file.lines.positionAt(span.start).line);
      const cited = readBack(project);
      chosen.tasks.forEach(({ follows }, at) => {
        const isRight = cited[at]?.join() === (follows ? living : meant)[at]?.join();
        // Its author dropped a deleted criterion's citation and left the same ids: no file shows that.
        if (follows && living[at]?.length !== meant[at]?.length) return;
        expect(lines.includes(at * 2 + 1), source).toBe(!isRight);
      });
      expect(new Set(found.map(({ span }) => span.end)).size, source).toBe(found.length);
      reported += found.length;
    }),
    RUNS,
  );
  expect(reported).toBeGreaterThan(RUNS.numRuns / 2);
});

test('every fix leaves each citation on the text that it meant', () => {
  let safe = 0;
  fc.assert(
    fc.property(scenario, (chosen) => {
      const opened = open(chosen);
      const { project, history, source, living, isReworded } = opened;
      fc.pre(!isReworded);
      const before = readBack(project);
      const expectKept = (after: string[][]) =>
        after.forEach((words, at) => {
          if (words.join() !== before[at]?.join())
            expect(
              words.filter((word) => word !== '?'),
              source,
            ).toEqual(living[at]);
        });
      if (chosen.state !== 'unsaved') expectKept(readBack(planFixAll(project, history).project));
      for (const { rule, fixes } of faults(opened))
        for (const fix of fixes?.() ?? []) {
          // The nearest id is a guess, which only a person takes.
          if (rule === 'satisfies-unknown') expect(fix.safe).toBe(false);
          else expectKept(readBack(project, fix.changes));
          if (fix.safe) safe++;
        }
    }),
    RUNS,
  );
  expect(safe).toBeGreaterThan(RUNS.numRuns / 2);
});

test('Insert and Delete Criterion change what no citation means, and leave no finding', () => {
  fc.assert(
    fc.property(scenario, fc.constantFrom('above', 'below', 'delete'), (chosen, command) => {
      const { project, history, source, meant } = open({ ...chosen, edits: [] });
      const spec = project.spec('loans');
      const criterion = spec?.criteria.all[chosen.caret % 9];
      const item = spec && criterion && findItem(spec, criterion.span.end);
      if (!item) throw new Error(source);
      const changes =
        command === 'delete' ? planDelete(item, history) : planInsert(item, history, command);
      const gone = command === 'delete' ? WORDS[chosen.caret % 9] : undefined;
      expect(readBack(project, changes), source).toEqual(
        meant.map((words) => words.filter((word) => word !== gone)),
      );
      const files = [LIST, TASKS].map((path) => {
        const text = project.snapshot.file(path)?.text ?? '';
        const edits = changes.flatMap((each) =>
          each.path === path && 'edits' in each ? each.edits : [],
        );
        return `=== ${path} (commit 1)\n${text}\n=== ${path}\n${applyEdits(text, edits)}\n`;
      });
      const after = openFixture(files.join(''));
      expect(after.project.spec('loans')?.criteria.byId.size).toBe(gone ? 8 : 10);
      expect(
        faults(after).map(({ message }) => message),
        source,
      ).toEqual([]);
    }),
    RUNS,
  );
});

test('the next unused id for a doubled number takes no citation from its text', () => {
  let offered = 0;
  fc.assert(
    fc.property(scenario, (chosen) => {
      const { source } = open({ ...chosen, edits: [], state: 'saved' });
      const word = WORDS[chosen.caret % 9] as string;
      const at = source.lastIndexOf(`=== ${LIST}`);
      const line = new RegExp(`^(\\d)\\. .* ${word}\\.$`, 'm');
      const added = '$1. A member can export their loans as PNG.';
      const doubled = source
        .slice(at)
        .replace(line, chosen.caret < 9 ? `$&\n${added}` : `${added}\n$&`);
      const opened = openFixture(source.slice(0, at) + doubled);
      const meant = readBack(openFixture(source).project);
      const fixes = faults(opened).flatMap((finding) => finding.fixes?.() ?? []);
      const isKept = ({ changes }: Fix) =>
        readBack(opened.project, changes).join(';') === meant.join(';');
      // A person chooses which of the two is the new one.
      expect(fixes.some(isKept), doubled).toBe(true);
      expect(fixes.filter((fix) => fix.safe && !isKept(fix))).toEqual([]);
      offered += fixes.length;
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 3 },
  );
  expect(offered).toBeGreaterThanOrEqual(Math.floor(RUNS.numRuns / 3));
});
