import { groupBy } from '../../base/collections';
import { nextUnusedId, writeLastNumber } from '../../specs/numbered-ids';
import type { Spec } from '../../specs/project';
import type { TaskEntry } from '../../specs/task-entry';
import type { Fix, Rule } from '../engine/rule';

export const taskDuplicate: Rule = {
  id: 'task-duplicate',
  severity: 'error',
  summary: 'Two tasks in one list have the same id.',
  needs: 'nothing',
  *check({ spec }) {
    // An archived change is history.
    if (spec.supports('deltas') && spec.done) return;
    for (const [key, [first, ...rest]] of groupBy(entriesIn(spec), (entry) => entry.key)) {
      if (key === undefined || !first) continue;
      for (const entry of rest) {
        const { file, idSpan } = first;
        yield {
          file: entry.file,
          span: entry.idSpan,
          message: `Task ${key} is also on line ${file.lines.positionAt(idSpan.start).line + 1}. Give this one an unused id.`,
          related: [{ file, span: idSpan, message: `The other ${key}` }],
          fixes: () => giveUnusedId(spec, entry, key, rest.length + 1),
        };
      }
    }
  },
};

const entriesIn = ({ tasks }: Spec) => tasks.flatMap(({ entry }) => entry ?? []);

function giveUnusedId(spec: Spec, { file, idSpan }: TaskEntry, key: string, uses: number): Fix[] {
  const keys = entriesIn(spec).flatMap((entry) => entry.key ?? []);
  const id = nextUnusedId(key, keys);
  if (!id) return [];
  // Any other mention, such as a dependency or a subtask's id, may mean either task.
  const written = spec.files.reduce((sum, { text }) => sum + text.split(key).length - 1, 0);
  return [
    {
      title: `Give it the next unused id, ${id}`,
      safe: written === uses,
      changes: [file.edit([writeLastNumber(file.text, idSpan, id)])],
    },
  ];
}
