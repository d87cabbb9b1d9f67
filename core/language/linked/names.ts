import { groupBy } from '../../base/collections';
import { findAll, spanAt, touches } from '../../base/text';
import type { Criterion, Group } from '../../specs/criteria/criterion';
import { criteriaCitedBy, findGroup } from '../../specs/links';
import type { Link, Project, Spec, Task } from '../../specs/project';
import type { Place, SourceFile } from '../../workspace/source-file';
import type { Cursor } from '../cursor';
import type { Reference, Target } from '../target';

// The names in the formats that keep no records. They come from the model's links, never from R-IDs.

/** The spec of such a format whose folder holds the file. It may turn out not to exist. */
export function linkedHomeOf(project: Project, file: SourceFile): Spec | undefined {
  const id = project.catalog.specIdOf(file.path);
  const spec = id === undefined ? undefined : project.entry(id);
  return spec?.supports('records') ? undefined : spec;
}

export function findLinkedReference(home: Spec, { file, offset }: Cursor): Reference | undefined {
  if (!home.exists) return undefined;
  const isHere = (place: Place | undefined) => place?.file === file && touches(place.span, offset);
  const link = home.links.findLast(isHere);
  const [first, ...others] = link ? targetsOf(link) : [];
  if (link && first) return { span: link.span, targets: [first, ...others], delta: link.delta };

  const criterion = home.criteria.all.find((each) => isHere(home.placeOf(each)));
  if (criterion)
    return { span: criterion.idSpan, targets: [{ kind: 'criterion', spec: home, criterion }] };
  const group = home.groups.find(({ idSpan }) => home.body === file && touches(idSpan, offset));
  if (group) return { span: group.idSpan, targets: [{ kind: 'group', spec: home, group }] };
  const named = home.derive(taskNames).find(isHere);
  return named && { span: named.span, targets: [{ kind: 'task', task: named.task }] };
}

/** The end of a range is that end alone. */
function targetsOf(link: Link): Target[] {
  const { spec, id } = link;
  const group = spec.criteria.byId.has(id) ? undefined : findGroup(spec, id);
  if (group) return [{ kind: 'group', spec, group }];
  const criteria = criteriaCitedBy({ ...link, from: undefined });
  return criteria.map((criterion) => ({ kind: 'criterion', spec, criterion }));
}

/** The places in the files of `home` that cite the target. */
export function placesCiting(home: Spec, target: Target): Place[] {
  if (target.kind === 'task')
    return home.derive(taskNames).filter(({ task }) => task === target.task);
  if (target.kind !== 'criterion' && target.kind !== 'group') return [];
  // Reading every spec's links is slow, and most never name another.
  if (!mayCite(home, target.spec)) return [];
  if (target.kind === 'criterion') return linksCiting(home, target.spec, target.criterion);
  return linksCiting(home, target.spec, target.group);
}

const mayCite = (home: Spec, spec: Spec) =>
  home === spec || (home.dialect === spec.dialect && !home.supports('positions'));

/** A criterion is cited by its group and by a range too, and a group by its criteria. */
export function linksCiting(home: Spec, spec: Spec, subject: Criterion | Group): Link[] {
  const cited = home.derive(linksBySubject);
  const subjects =
    'criteria' in subject
      ? [findGroup(spec, subject.id), ...subject.criteria]
      : [spec.criteria.byId.get(subject.id)];
  const links = new Set(subjects.flatMap((each) => cited.get(each) ?? []).map(({ link }) => link));
  return [...links].sort((a, b) => a.span.start - b.span.start);
}

const linksBySubject = ({ links }: Spec) =>
  groupBy(
    links.flatMap((link) => {
      // The start of a range has a link of its own.
      const start = new Set(link.from ? criteriaCitedBy({ ...link.from, from: undefined }) : []);
      const criteria = criteriaCitedBy(link).filter((each) => !start.has(each));
      return [findGroup(link.spec, link.id) ?? [], criteria]
        .flat()
        .map((subject) => ({ subject, link }));
    }),
    ({ subject }): object | undefined => subject,
  );

/** Each task's own id, and its other uses where it has a letter in front. `2.1` could be anything. */
function taskNames({ tasks, files }: Spec): (Place & { readonly task: Task })[] {
  const own = tasks.flatMap((task) =>
    task.entry?.key ? [{ file: task.entry.file, span: task.entry.idSpan, task }] : [],
  );
  const byKey = new Map(tasks.toReversed().map((task) => [task.entry?.key, task]));
  const starts = new Set(own.map(({ span }) => span.start));
  const uses = files.flatMap((file) =>
    findAll(file.text, /(?<![\w.])[A-Z]\d{1,4}(?:\.\d{1,4}){0,2}[a-z]?(?!\w)/g).flatMap(
      ({ 0: key, index }) => {
        const task = byKey.get(key);
        const isOwn = task?.entry?.file === file && starts.has(index);
        return task && !isOwn ? [{ file, span: spanAt(index, key.length), task }] : [];
      },
    ),
  );
  return [...own, ...uses];
}
