import path from 'node:path';
import { unique } from '../base/collections';
import { excerpt, listed } from '../base/prose';
import { findSpan, type Span } from '../base/text';
import { isAbout, isChange, isFailure, labelOf, type Gap } from '../evidence/established/gap';
import { linksTo } from '../rules/tasks/satisfies-links';
import { findCitedSpec } from '../specs/citations/citations';
import { findDoubt } from '../specs/citations/doubts';
import { mentionsOf } from '../specs/citations/mentions';
import { coverageOf, shownState } from '../specs/coverage';
import { linksOf } from '../specs/task-body';
import { listedPathsOf } from '../specs/task-paths';
import { proofLabel } from '../trace/proof/looks';
import { proofOf, type ProofFacts } from '../trace/proof/proof';
import type { Document } from './cursor';
import { idHints, linkedLenses } from './linked/annotations';
import { linkedHomeOf } from './linked/names';
import type { Hint, Lens } from './marks';
import { homeOf, taskOf } from './targets';

// What an editor draws over a file without being asked.

export function lensesOf(
  { project, file }: Document,
  gaps: readonly Gap[] = [],
  facts?: ProofFacts,
): Lens[] {
  const spec = homeOf(project, file);
  if (spec && !spec.supports('records')) return linkedLenses(spec, file, facts);
  if (spec?.body !== file || !file.isReadable) return [];
  return coverageOf(spec).map((coverage) => ({
    span: coverage.criterion.idSpan,
    title: [
      shownState(coverage),
      proofLabel(proofOf(spec, coverage.criterion, facts).proof),
      listed(
        coverage.tasks.map(({ shortId }) => shortId),
        4,
      ),
      ...unique(
        gaps
          .filter((gap) => isAbout(gap, coverage) && !isChange(gap) && !isFailure(gap))
          .map(labelOf),
      ),
    ]
      .filter(Boolean)
      .join(' · '),
    links: linksTo(spec, [coverage.criterion.id]).map((link) => ({
      file: link.file,
      span: link.entry,
    })),
  }));
}

/** The text of each criterion in `satisfies`, and the title of each task in `requires`. */
export function hintsOf({ project, file }: Document): Hint[] {
  const linked = linkedHomeOf(project, file);
  if (linked) return idHints(linked, file);
  const task = taskOf(project, file);
  if (task?.body !== file) return [];
  const entries = linksOf(file).satisfies?.entries ?? [];
  const named = [
    ...entries.map(({ outer, text }) => ({
      offset: outer.end,
      full: task.spec.criteria.byId.get(text)?.text,
    })),
    ...task.edges
      .filter(({ origin }) => origin === 'requires')
      .map((edge) => ({ offset: edge.span().end, full: edge.target?.title })),
  ];
  const limit = entries.length > 2 ? 28 : 44;
  return named.flatMap(({ offset, full }) =>
    full ? [{ offset, label: excerpt(full, limit), full: excerpt(full, 1500) }] : [],
  );
}

/** Retired criteria, and the places in this file that cite one. In document order. */
export function retiredSpans({ project, file }: Document): Span[] {
  const spec = homeOf(project, file);
  const retired = spec?.criteria.all.filter((criterion) => criterion.retired) ?? [];
  if (retired.length === 0) return [];
  const entries = spec?.body === file ? retired.map(({ span }) => span) : [];
  const ids = new Set(retired.map(({ id }) => id));
  const citations = mentionsOf(file).filter(
    (mention) =>
      mention.kind === 'rid' &&
      !mention.last &&
      !mention.inside &&
      spec &&
      findCitedSpec(spec, mention) === spec &&
      ids.has(mention.first) &&
      !findSpan(entries, mention.start) &&
      !findDoubt(file, mention),
  );
  return [...entries, ...citations].sort((a, b) => a.start - b.start);
}

export interface PathLink {
  readonly span: Span;
  /** Relative to the root, and inside it. For a glob, the folder that it starts from. */
  readonly path: string;
  readonly line: number | undefined;
}

export function pathLinksOf({ file }: Document): PathLink[] {
  return (file.isMarkdown ? listedPathsOf(file) : []).flatMap((listed) => {
    const target = path.posix.normalize(
      listed.path.replaceAll('\\', '/').replace(/(?<![^/])[^/]*[*?{<].*/, ''),
    );
    return /^(?:[/~$]|\.\.?(?:\/|$)|\w:)/.test(target)
      ? []
      : [{ span: listed, path: target, line: listed.line }];
  });
}
