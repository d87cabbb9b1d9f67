import { compareText } from '../../base/collections';
import { ifGitFails, type Git } from '../../host/git';
import type { Project } from '../../specs/project';
import { isInSpecFolder } from '../spec-files';
import { ownFileTest, refreshIndex } from './citation-index';
import type { CitationIndex } from './cited';
import { filesMatching } from './git-files';
import { findNamedCitations } from './named-citations';
import { folderSpecsOf } from './spec-names';

/** The index of R-IDs, with the citations of the project's other formats. It costs nothing if there are none. */
export async function withNamedCitations(
  project: Project,
  git: Git | undefined,
  index: CitationIndex,
): Promise<CitationIndex> {
  const specs = folderSpecsOf(project);
  if (!git || specs.length === 0) return index;
  const { layout } = project.snapshot;
  const ids = specs
    .filter((spec) => !(spec.supports('deltas') && spec.done))
    .map(({ id, criteria }) => [id, ...criteria.byId.keys()]);
  const hasNames = specs.some(({ namedCriteria }) => namedCriteria.length > 0);
  const named = await refreshIndex(layout, git, undefined, {
    cache: 'named-citations',
    key: JSON.stringify(ids),
    candidates: () =>
      filesMatching(layout, git, hasNames ? '.' : '[0-9][._][0-9]|([Ff][Rr]|[Ss][Cc])[-_]?[0-9]'),
    find: (text, file) =>
      isInSpecFolder(project, file) ? [] : findNamedCitations(project, text, file),
  }).catch(ifGitFails([]));
  const isOwn = ownFileTest(layout.root);
  const all = new Map(index);
  for (const [file, found] of named)
    if (isOwn(file)) all.set(file, [...(all.get(file) ?? []), ...found]);
  return new Map([...all].sort(([a], [b]) => compareText(a, b)));
}
