import { countWhile, spanAt, touches } from '../base/text';
import { ownerOf } from '../dialects/flow/catalog';
import { findTermUses } from '../knowledge/glossary/term-uses';
import { findHome } from '../knowledge/names';
import { findCitedSpec } from '../specs/citations/citations';
import { isSpecName } from '../specs/citations/doubts';
import { covers, mentionsOf, type Mention, type RidMention } from '../specs/citations/mentions';
import { globalCriteriaOf } from '../specs/criteria/global-criteria';
import { parseTaskId } from '../specs/ids';
import type { Project, Spec, Task } from '../specs/project';
import { findSpec, findTask, matchSpecs } from '../specs/resolve';
import type { Place, SourceFile } from '../workspace/source-file';
import type { Cursor } from './cursor';
import { findKnowledgeTarget } from './knowledge-names';
import { findLinkedReference, linkedHomeOf } from './linked/names';
import type { Reference, Target } from './target';

export type { Reference, Target };

/** The name under the caret. On one end of a range it is that end alone. */
export function findReference(cursor: Cursor): Reference | undefined {
  const { project, file, offset } = cursor;
  const linked = linkedHomeOf(project, file);
  if (linked) return findLinkedReference(linked, cursor);
  const known = findKnowledgeTarget(cursor);
  if (known) return { span: known.name.span, targets: [known] };

  const home = homeOf(project, file);
  const defined =
    home?.body === file
      ? home.criteria.all.find(({ idSpan }) => touches(idSpan, offset))
      : undefined;
  if (home && defined)
    return {
      span: defined.idSpan,
      targets: [{ kind: 'criterion', spec: home, criterion: defined }],
    };

  const mentions = mentionsOf(file);
  const whole = mentions[countWhile(mentions, ({ start }) => start <= offset) - 1];
  const mention = whole?.kind === 'rid' ? narrow(whole, offset) : whole;
  if (mention && touches(mention, offset)) {
    const [first, ...others] = resolveMention(project, home, mention);
    if (first) return { span: mention, targets: [first, ...others] };
  }
  const use = findTermUses(project.snapshot, file).find((each) => touches(each, offset));
  const [first, ...others] = (use?.terms ?? []).map((term): Target => ({ kind: 'term', term }));
  return use && first && { span: use, targets: [first, ...others] };
}

function narrow(mention: RidMention, offset: number): RidMention {
  const { first, last, start, lastStart } = mention;
  if (!last) return mention;
  if (offset < start + first.length)
    return { ...mention, ...spanAt(start, first.length), last: undefined };
  return offset < lastStart
    ? mention
    : { ...mention, start: lastStart, first: last, last: undefined };
}

/** The spec that a file belongs to. */
export function homeOf(project: Project, file: SourceFile): Spec | undefined {
  const id = project.catalog.specIdOf(file.path);
  return id === undefined ? undefined : project.spec(id);
}

export function taskOf(project: Project, file: SourceFile): Task | undefined {
  const id = ownerOf(file.path)?.task;
  return id === undefined ? undefined : project.task(id);
}

export function resolveMention(
  project: Project,
  home: Spec | undefined,
  mention: Mention,
): Target[] {
  if (mention.kind === 'rid') {
    const { qualifier = '', inside } = mention;
    if (inside) return [];
    const spec = home
      ? findCitedSpec(home, mention)
      : findSpec(project, parseTaskId(qualifier)?.spec ?? qualifier);
    if (!spec) return [];
    const { all, byId } = spec.criteria;
    const cited = mention.last
      ? all.filter(({ id }) => covers(mention, id))
      : [byId.get(mention.first) ?? []].flat();
    return cited.map((criterion) => ({ kind: 'criterion', spec, criterion }));
  }
  const { text, qualifier } = mention;
  if (/^G\d+$/.test(text))
    return globalCriteriaOf(project).flatMap((criterion) =>
      criterion.id === text ? [{ kind: 'global', criterion }] : [],
    );
  if (text.includes('.')) {
    const isTied = qualifier && (isSpecName(qualifier) || findSpec(project, qualifier));
    const task = findTask(project, isTied ? qualifier + text : text, home);
    return task ? [{ kind: 'task', task }] : [];
  }
  const specs = matchSpecs(project, text);
  return (home && specs.includes(home) ? [home] : specs).map((spec) => ({ kind: 'spec', spec }));
}

/** Two targets are the same thing when their subjects are identical. */
export function subjectOf(target: Target): object {
  switch (target.kind) {
    case 'criterion':
      return target.spec.criteria.byId.get(target.criterion.id) ?? target.criterion;
    case 'global':
      return target.criterion;
    case 'group':
      return target.group;
    case 'spec':
      return target.spec;
    case 'task':
      return target.task;
    case 'term':
      return target.term;
    case 'knowledge':
      return target.name;
  }
}

export function findDefinition(target: Target): Place | undefined {
  switch (target.kind) {
    case 'criterion':
      return target.spec.placeOf(target.criterion);
    case 'group':
      return target.spec.body && { file: target.spec.body, span: target.group.idSpan };
    case 'global':
      return { file: target.criterion.file, span: target.criterion.idSpan };
    case 'spec':
      return titleOf(target.spec);
    case 'task': {
      const { entry } = target.task;
      return entry ? { file: entry.file, span: entry.idSpan } : titleOf(target.task);
    }
    case 'term':
      return { file: target.term.file, span: target.term.nameSpan };
    case 'knowledge':
      return findHome(target.knowledge, target.of, target.name.text);
  }
}

function titleOf({ body, sidecar }: Spec | Task): Place | undefined {
  const file = body ?? sidecar;
  return (
    file && {
      file,
      span: body?.outline.headings.find(({ level }) => level === 1)?.title ?? spanAt(0, 0),
    }
  );
}
