import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openFixture } from '../../../test/support/findings';
import { isThorough } from '../../../test/support/isolate';
import { openProject } from '../../dialects/open';
import type { Project } from '../../specs/project';
import { Snapshot } from '../../workspace/snapshot';
import { checkProject } from '../engine/check';
import { planFixAll, withChanges } from '../engine/fix-all';
import type { Fix } from '../engine/rule';

// Random edits to a list of criteria that differ by one word. The model below knows which text each
// citation means, and reads the files back with patterns of its own.

const WORDS = ['CSV', 'JSON', 'PDF', 'XML', 'YAML', 'HTML', 'TOML', 'TSV', 'ODS'];
const textOf = (word: string) => `A member can export their loans as ${word}.`;

interface Item {
  readonly word: string;
  readonly id: string;
}

const edit = fc.record({
  kind: fc.constantFrom('insert', 'append', 'delete', 'swap', 'duplicate', 'retype'),
  a: fc.nat(20),
  b: fc.nat(20),
  renumber: fc.boolean(),
});

const scenario = fc.record({
  count: fc.integer({ min: 4, max: 6 }),
  tasks: fc.array(fc.uniqueArray(fc.nat(3), { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 4,
  }),
  edits: fc.array(edit, { minLength: 1, maxLength: 3 }),
  /** Which parts were kept in step with the list: each task, the table, a sentence and another spec. */
  follows: fc.oneof(
    fc.boolean().map((all) => Array<boolean>(7).fill(all)),
    fc.array(fc.boolean(), { minLength: 7, maxLength: 7 }),
  ),
  frozen: fc.boolean(),
  state: fc.constantFrom('saved', 'committed', 'unsaved'),
});
type Scenario = typeof scenario extends fc.Arbitrary<infer Value> ? Value : never;

function edited(first: readonly Item[], edits: Scenario['edits']): Item[] {
  let items = [...first];
  edits.forEach(({ kind, a, b, renumber }, step) => {
    const [at, other] = [a % items.length, b % items.length];
    const [one, two] = [items[at], items[other]] as [Item, Item];
    const word = WORDS[first.length + step] as string;
    const unused = `R${first.length + step + 1}`;
    if (kind === 'insert') items.splice(at, 0, { word, id: unused });
    else if (kind === 'append') items.push({ word, id: unused });
    else if (kind === 'delete') items.splice(at, 1);
    else if (kind === 'swap') items = items.with(at, two).with(other, one);
    else if (kind === 'duplicate') items.splice(at, 0, { word, id: two.id });
    else items = items.with(at, { ...one, id: `R${1 + (b % (first.length + 2))}` });
    if (renumber) items = items.map((item, index) => ({ ...item, id: `R${index + 1}` }));
  });
  return items;
}

/** The files, and the word that each of their citations means, in the order in which they stand. */
function render({ tasks, follows }: Scenario, first: readonly Item[], items: readonly Item[]) {
  const cite = (part: number, places: readonly number[]) =>
    places.flatMap((place) => {
      const old = first[place] as Item;
      return follows[part] ? (items.find(({ word }) => word === old.word) ?? []) : old;
    });
  const lists = tasks.map((places, task) => cite(task, places));
  const rows = follows[4] ? items : first;
  const [sentence, elsewhere] = [cite(5, [1, 2]), cite(6, [2])];
  const files: [string, string][] = [
    [
      'specs/fn-1-loans.md',
      [
        '## Acceptance Criteria',
        ...items.map(({ id, word }) => `- **${id}:** ${textOf(word)}`),
        '',
        '## Requirement coverage',
        '| Req | Description |',
        '| --- | --- |',
        ...rows.map(({ id, word }) => `| ${id} | ${word} export |`),
        '',
        '## Decision Context',
        `We begin with ${sentence.map(({ id }) => id).join(', then ')}.`,
      ].join('\n'),
    ],
    [
      'specs/fn-2-reports.md',
      `# Reports\n\nThis builds on ${elsewhere.map(({ id }) => `fn-1 ${id}`).join()}.`,
    ],
    ...lists.map((list, task): [string, string] => [
      `tasks/fn-1-loans.${task + 1}.md`,
      `---\nsatisfies: [${list.map(({ id }) => id).join(', ')}]\n---`,
    ]),
  ];
  return { files, meant: [rows, sentence, elsewhere, ...lists].flat().map(({ word }) => word) };
}

const DEFINITION = /^- \*\*(R\d+):\*\* .* as (\w+)\.$/gm;

/** For each citation, the words of the criteria that have its number. */
function readBack(project: Project, paths: readonly string[]): string[][] {
  const texts = paths.map((path) => project.snapshot.file(`.flow/${path}`)?.text ?? '').join('\n');
  const defined = [...texts.matchAll(DEFINITION)];
  return [...texts.replace(DEFINITION, '').matchAll(/\bR\d+\b/g)].map(([cited]) =>
    defined.filter(([, id]) => id === cited).map(([, , word]) => word as string),
  );
}

function open(chosen: Scenario) {
  const first = WORDS.slice(0, chosen.count).map((word, index) => ({ word, id: `R${index + 1}` }));
  const items = edited(first, chosen.edits);
  const [before, after] = [first, items].map((each) => render(chosen, first, each)) as [
    ReturnType<typeof render>,
    ReturnType<typeof render>,
  ];
  const entries = ({ files }: typeof before, ...flags: string[]) =>
    files
      .map(
        ([path, text], index) =>
          `=== ${path} (${[...flags, ...(index === 0 && chosen.frozen ? ['reviewed'] : [])].join(', ')})\n${text}\n`,
      )
      .join('');
  const between = {
    saved: '',
    committed: entries(after, 'commit 2'),
    unsaved: entries(before, 'saved'),
  };
  const source = entries(before, 'commit 1') + between[chosen.state] + entries(after);
  return {
    ...openFixture(source),
    source,
    first,
    items,
    meant: after.meant,
    paths: after.files.map(([path]) => path),
  };
}

function applied({ snapshot }: Project, { changes }: Fix, withDoubts: boolean): Project {
  const taken = changes.map((change) =>
    'create' in change
      ? change
      : { ...change, edits: change.edits.filter(({ doubt }) => withDoubts || !doubt) },
  );
  return openProject(
    withChanges(
      new Snapshot(snapshot.layout, new Map([...snapshot.saved, ...snapshot.buffers])),
      taken,
    ),
  );
}

const RUNS = { seed: 16, numRuns: isThorough ? 4000 : 500 };

test('every frozen text that moved is reported, and nothing else is', () => {
  let moves = 0;
  fc.assert(
    fc.property(scenario, (chosen) => {
      const { project, history, first, items, source } = open({ ...chosen, frozen: true });
      const moved = items.flatMap(({ word, id }, index) =>
        first.some((old) => old.word === word && old.id !== id) ? index + 1 : [],
      );
      const reported = checkProject(project, history)
        .filter(({ rule }) => rule === 'rid-renumbered')
        .map(({ file, span }) => file.lines.positionAt(span.start).line);
      expect(reported, source).toEqual(moved);
      moves += moved.length;
    }),
    RUNS,
  );
  expect(moves).toBeGreaterThan(RUNS.numRuns);
});

test('every fix leaves each citation on the text that it meant', () => {
  const safe = new Map<string, number>();
  fc.assert(
    fc.property(scenario, (chosen) => {
      const { project, history, first, items, meant, paths, source } = open(chosen);
      const before = readBack(project, paths);
      const hasMoves = items.some(({ word, id }) =>
        first.some((old) => old.word === word && old.id !== id),
      );
      const isRight = (rule: string, index: number, words: readonly string[] = []) => {
        const word = meant[index] as string;
        const had = before[index] ?? [];
        // A citation that was left behind is put right by restoring frozen numbers. Other fixes keep it as it is.
        const restores = chosen.frozen && (rule === 'rid-renumbered' || !hasMoves);
        if (!restores && !had.includes(word))
          return had.length === 0 ? words.length === 0 : words.some((each) => had.includes(each));
        if (items.some((item) => item.word === word)) return words.includes(word);
        // New words under a deleted criterion's own number pass for a rewording.
        return words.every((each) => had.includes(each) && !first.some((old) => old.word === each));
      };
      // One after another, as `check --fix` applies them.
      if (chosen.state !== 'unsaved') {
        const { project: fixed, applied: steps } = planFixAll(project, history);
        const rule = steps.some(({ finding }) => finding.rule === 'rid-renumbered')
          ? 'rid-renumbered'
          : 'other';
        const after = readBack(fixed, paths);
        expect(
          meant.filter((_, index) => !isRight(rule, index, after[index])),
          source,
        ).toEqual([]);
      }
      for (const { rule, fixes, span, file } of checkProject(project, history))
        for (const fix of fixes?.() ?? []) {
          const about = `${rule}: ${fix.title}\n${source}`;
          // These add or replace one link, and say which. Only a person applies them.
          if (rule === 'rid-uncovered' || rule === 'satisfies-unknown') {
            expect(fix.safe, about).toBe(false);
            continue;
          }
          const edits = fix.changes.flatMap((change) =>
            change.path === file.path && 'edits' in change ? change.edits : [],
          );
          const results = [true, false].map((all) => readBack(applied(project, fix, all), paths));
          if (fix.safe) expect(results[0], about).toEqual(results[1]);
          else if (edits.some(({ start, doubt }) => start === span.start && doubt)) continue;
          // The preview lets a person take or leave each doubtful edit.
          const wrong = meant.filter(
            (_, index) => !results.some((each) => isRight(rule, index, each[index])),
          );
          expect(wrong, about).toEqual([]);
          if (fix.safe)
            safe.set(
              fix.title.replace(/, R\d+$/, ''),
              (safe.get(fix.title.replace(/, R\d+$/, '')) ?? 0) + 1,
            );
        }
    }),
    RUNS,
  );
  expect([...safe].flatMap(([title, count]) => (count >= 10 ? title : [])).sort()).toEqual([
    'Close the gap, in the spec and its tasks',
    'Give it the next unused number',
    'Restore the frozen numbers',
    'Restore the frozen numbers, in the tasks too',
  ]);
});
