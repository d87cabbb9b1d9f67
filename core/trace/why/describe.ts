import { groupBy, unique } from '../../base/collections';
import type { Place } from '../../workspace/source-file';
import type { CommitLog } from '../commits/commit-log';
import { decisionsOf } from './decisions';
import type { Link } from './links';

interface Context {
  readonly log: CommitLog;
  readonly all: boolean;
  /** The commit of the line, which is given even if it links to nothing. */
  readonly blamed: string | undefined;
  /** The file's name, without its folder. */
  readonly name: string;
  readonly pathIn: (commit: string) => string;
}

const MAX_TASKS = 10;
const MAX_SPECS_WITH_DECISIONS = 3;

/** Links as plain data, with the words and places that a reader needs. A citation is never left out. */
export function describeLinks(links: readonly Link[], earlier: readonly Link[], context: Context) {
  const { log, all, blamed, name, pathIn } = context;
  const ownerOf = ({ task, spec }: Link) => task ?? spec;
  const limited = (some: readonly Link[]) => {
    const first = new Set(unique(some.map(ownerOf)).slice(0, all ? undefined : MAX_TASKS));
    return some.filter((link) => link.via === 'citation' || first.has(ownerOf(link)));
  };
  const [shown, shownEarlier] = [limited(links), limited(earlier)];
  const both = [...shown, ...shownEarlier];
  const ids = unique([blamed, ...both.map(({ commit }) => commit)]);
  const logged = groupBy(
    log.commits.filter(({ id }) => ids.includes(id)),
    ({ id }): string | undefined => id,
  );
  const bySpec = [...groupBy(both, ({ spec }) => spec)];
  return {
    links: shown.map(describe),
    /** Of the commits that changed an unlinked line before. */
    earlier: shownEarlier.map(describe),
    commits: ids
      .flatMap((id) => logged.get(id) ?? [])
      .map(({ id, subject, time }) => ({
        id,
        subject,
        date: new Date(time * 1000).toISOString(),
        file: pathIn(id),
      })),
    decisions: bySpec
      .slice(0, all ? undefined : MAX_SPECS_WITH_DECISIONS)
      .flatMap(([spec, own]) =>
        decisionsOf(spec, [name, ...own.flatMap(({ criterion }) => criterion ?? [])]),
      ),
    /** How many more tasks there are. */
    omitted: unique([...links, ...earlier].map(ownerOf)).length - unique(both.map(ownerOf)).length,
  };
}

function describe({ spec, task, criterion: id, commit, via }: Link) {
  const criterion = id === undefined ? undefined : spec.criteria.byId.get(id);
  const place = criterion && spec.placeOf(criterion);
  const lineOf = (at: Place | undefined) =>
    at ? at.file.lines.positionAt(at.span.start).line + 1 : null;
  return {
    spec: spec.id,
    task: task?.id ?? null,
    criterion: id ?? null,
    commit: commit ?? null,
    via,
    text: criterion?.text ?? null,
    retired: criterion?.retired ?? false,
    spec_title: spec.title,
    spec_file: (place?.file ?? spec.body)?.path ?? null,
    spec_line: lineOf(place),
    task_title: task?.title ?? null,
    task_file: (task?.body ?? task?.entry?.file)?.path ?? null,
    ...(task?.entry && { task_line: lineOf(task.entry) }),
  };
}
