import { spanAt, type Span } from '../base/text';
import { filesNaming } from '../specs/citations/citations';
import { covers, mentionsOf, type Mention } from '../specs/citations/mentions';
import type { Project, Spec } from '../specs/project';
import { findTermUses } from '../knowledge/glossary/term-uses';
import type { Place, SourceFile } from '../workspace/source-file';
import { usesOf, type KnowledgeTarget } from './knowledge-names';
import { linkedHomeOf, placesCiting } from './linked/names';
import { findDefinition, homeOf, resolveMention, subjectOf, type Target } from './targets';

/** Every place that names the target, one spec at a time, so that the caller can pause or stop. */
export function* searchReferences(
  project: Project,
  target: Target,
): Generator<Place[], void, void> {
  if (target.kind === 'knowledge') return yield usesOf(target);
  for (const home of project.specs) {
    yield home.supports('records')
      ? candidateFiles(target, home).flatMap((file) =>
          referencesIn(project, file, target).map((span) => ({ file, span })),
        )
      : placesCiting(home, target);
  }
}

function candidateFiles(target: Exclude<Target, KnowledgeTarget>, home: Spec): SourceFile[] {
  switch (target.kind) {
    case 'criterion':
      return filesNaming(target.spec, home, ['body']);
    case 'group':
      return [];
    case 'spec':
      return filesNaming(target.spec, home, ['body', 'sidecar']);
    case 'task':
      return filesNaming(target.task.spec, home, ['body', 'sidecar']);
    case 'global':
    case 'term': {
      const needle =
        (target.kind === 'term' ? target.term.name : target.criterion.id)
          .toLowerCase()
          .split(' ')[0] ?? '';
      return [home, ...home.tasks].flatMap(({ body }) =>
        body?.text.toLowerCase().includes(needle) ? [body] : [],
      );
    }
  }
}

export function referencesIn(project: Project, file: SourceFile, target: Target): Span[] {
  if (target.kind === 'knowledge')
    return usesOf(target).flatMap((use) => (use.file === file ? [use.span] : []));
  if (target.kind === 'term')
    return findTermUses(project.snapshot, file).filter(
      ({ avoided, terms }) => !avoided && terms.includes(target.term),
    );
  const linked = linkedHomeOf(project, file);
  if (linked) {
    const places = [findDefinition(target) ?? [], placesCiting(linked, target)].flat();
    const spans = places.filter((place) => place.file === file).map(({ span }) => span);
    return [...new Map(spans.map((span) => [span.start, span])).values()];
  }
  const home = homeOf(project, file);
  const subject = subjectOf(target);
  return mentionsOf(file)
    .filter((mention) => {
      const single =
        target.kind === 'criterion'
          ? asOne(mention, target.criterion.id)
          : mention.kind === 'id' && mention;
      return (
        single &&
        resolveMention(project, home, single).some((found) => subjectOf(found) === subject)
      );
    })
    .map((mention) =>
      target.kind === 'criterion' ? partNaming(mention, target.criterion.id) : mention,
    );
}

/** Resolving a whole range would go through every criterion. */
const asOne = (mention: Mention, id: string) =>
  mention.kind === 'rid' &&
  covers(mention, id) &&
  (mention.last ? { ...mention, first: id, last: undefined } : mention);

/** An end of a range is marked by itself. A member that is not spelt out has the whole range. */
function partNaming(mention: Mention, id: string): Span {
  if (mention.kind !== 'rid') return mention;
  if (mention.first === id) return spanAt(mention.start, id.length);
  return mention.last === id ? { start: mention.lastStart, end: mention.end } : mention;
}
