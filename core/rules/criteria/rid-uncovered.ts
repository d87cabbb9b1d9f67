import { once } from '../../base/memo';
import { findSpan } from '../../base/text';
import { addEntry } from '../../formats/frontmatter';
import { tasksSatisfying } from '../../specs/coverage';
import { coverageRowsOf } from '../../specs/criteria/coverage-table';
import type { Criterion } from '../../specs/criteria/criterion';
import { covers, mentionsOf } from '../../specs/citations/mentions';
import type { Spec, Task } from '../../specs/project';
import { similarity, wordsOf } from '../../specs/similarity';
import { linksOf, sectionText } from '../../specs/task-body';
import type { SourceFile } from '../../workspace/source-file';
import type { Fix, Report, Rule } from '../engine/rule';

export const ridUncovered: Rule = {
  id: 'rid-uncovered',
  severity: 'warning',
  summary: 'A live criterion has no task, in a spec whose tasks cite criteria.',
  needs: 'coverage',
  *check({ spec, body, drift }) {
    if (body && !spec.supports('records')) {
      yield* uncitedIn(spec, body);
      return;
    }
    // A task that cannot be read may be the one that covers it.
    if (!body || spec.tasks.some((task) => task.body?.isReadable === false)) return;
    if (!spec.tasks.some((task) => linksOf(task.body).satisfies)) return;
    const isExcused = once(() => excuses(body));
    const counts = (task: Task) => spec.done || task.progress.status !== 'retired';
    for (const criterion of spec.criteria.byId.values()) {
      const { id } = criterion;
      if (criterion.retired || tasksSatisfying(spec, id).some(counts) || isExcused()(id)) continue;
      if (drift().moved.some(({ now }) => now === criterion)) continue;
      yield {
        file: body,
        span: criterion.idSpan,
        message: `No task satisfies ${id}. Add it to the "satisfies" of a task, or plan a task for it.`,
        fixes: () => addToTasks(spec, criterion),
      };
    }
  },
};

/** Only a note, since a listed task often does the work without citing it. */
function* uncitedIn(spec: Spec, body: SourceFile): Iterable<Report> {
  if (!spec.tasks.some(({ satisfies }) => satisfies.length > 0)) return;
  const excused = new Set(spec.groups.flatMap((each) => (each.needsNoTask ? each.criteria : [])));
  for (const criterion of spec.criteria.byId.values()) {
    const { id, idSpan } = criterion;
    if (excused.has(criterion) || tasksSatisfying(spec, id).length > 0 || criterion.retired)
      continue;
    yield {
      file: body,
      span: idSpan,
      severity: 'info',
      message: `No task cites ${id}. Cite it in the task that builds it, or add a task.`,
    };
  }
}

/** Makes a test of whether the coverage table says that a criterion needs no task. */
function excuses(body: SourceFile): (id: string) => boolean {
  const cells = coverageRowsOf(body)
    .filter(({ excused }) => excused)
    .map(({ idCell }) => idCell);
  const mentions = (cells.length > 0 ? mentionsOf(body) : []).flatMap((mention) =>
    mention.kind === 'rid' && findSpan(cells, mention.start) ? [mention] : [],
  );
  const named = new Set(mentions.map(({ first }) => first));
  const ranges = mentions.filter(({ last }) => last);
  return (id) => named.has(id) || ranges.some((range) => covers(range, id));
}

const OFFERED_TASKS = 5;

const wordsOfTask = ({ title, body }: Task) =>
  wordsOf(`${title} ${sectionText(body, 'Acceptance')}`);

/** The tasks that read most like the criterion come first. */
function addToTasks(spec: Spec, { id, text }: Criterion): Fix[] {
  const words = wordsOf(text);
  return spec.tasks
    .map((task) => ({
      task,
      score: similarity(words, task.derive(wordsOfTask)),
    }))
    .sort((a, b) => b.score - a.score)
    .slice(0, OFFERED_TASKS)
    .flatMap(({ task: { body, shortId, title } }) =>
      body
        ? [
            {
              title: `Add ${id} to ${shortId}: ${title}`,
              safe: false,
              changes: [body.edit([addEntry(body.text, 'satisfies', id, linksOf(body).satisfies)])],
            },
          ]
        : [],
    );
}
