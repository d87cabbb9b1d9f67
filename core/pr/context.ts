import { unique } from '../base/collections';
import { excerpt, listed } from '../base/prose';
import { slice } from '../base/text';
import { within } from '../formats/sections';
import { contentOf } from '../host/files';
import type { Git } from '../host/git';
import { sameTerm, termsOf } from '../knowledge/glossary/glossary';
import { loadMemory, type MemoryEntry } from '../knowledge/memory/memory';
import { handleOf } from '../specs/ids';
import { MEMORY } from '../workspace/layout';
import { loadFile } from '../workspace/loose-files';
import { SourceFile } from '../workspace/source-file';
import type { PrFacts } from './facts';
import { pointsOf } from './spec-text';

/** What the work taught, and what it means for the project's words and direction. */
export interface PrContext {
  readonly decisions: readonly MemoryEntry[];
  readonly lessons: readonly MemoryEntry[];
  /** Plain text. */
  readonly notes: readonly string[];
}

export async function loadPrContext(facts: PrFacts, git: Git): Promise<PrContext> {
  const { spec, files, mergeBase, head } = facts;
  const written = loadMemory(spec.project.root).filter(
    ({ id, tags }) =>
      files.some(({ path }) => path.endsWith(`${MEMORY}/${id}.md`)) ||
      tags.some((tag) => tag === spec.id || tag === handleOf(spec.id)),
  );
  const versionOf = async (commit: string, path: string) =>
    SourceFile.of(
      path,
      contentOf((await git.run(['cat-file', 'blob', `${commit}:${path}`])).stdout.toString()).text,
    );
  const notes: string[] = [];
  for (const { path } of files.filter((file) =>
    /(?:^|\/)(?:GLOSSARY|STRATEGY)\.md$/.test(file.path),
  )) {
    const [before, after] = await Promise.all([versionOf(mergeBase, path), versionOf(head, path)]);
    const isGlossary = path.endsWith('GLOSSARY.md');
    const namesOf = isGlossary
      ? (file: SourceFile) => termsOf(file).map(({ name }) => name)
      : tracksOf;
    const what = isGlossary ? 'Terms' : 'Tracks';
    notes.push(
      ...line(`${what} added`, lacking(namesOf(after), namesOf(before))),
      ...line(`${what} removed`, lacking(namesOf(before), namesOf(after))),
    );
  }
  return {
    decisions: written.filter(({ category }) => category === 'decisions'),
    lessons: written.filter(
      ({ track, category }) => track === 'bug' || category === 'architecture-patterns',
    ),
    notes: [...notes, ...strategyNotes(facts)],
  };
}

function strategyNotes({ spec }: PrFacts): string[] {
  const strategy = loadFile(spec.project.root, 'STRATEGY.md');
  const tracks = strategy ? tracksOf(strategy) : [];
  const alignment = pointsOf(spec.body, /^strategy alignment/)
    .join(' ')
    .toLowerCase();
  const tagged = unique(
    spec.criteria.all.flatMap(({ source }) => /^strategy:\s*(.+)/.exec(source ?? '')?.[1] ?? []),
  );
  const served = tracks.filter(
    (track) =>
      alignment.includes(track.toLowerCase()) || tagged.some((tag) => sameTerm(tag, track)),
  );
  return [
    ...line('Strategy tracks this supports', served),
    ...line('Drift: STRATEGY.md has no track named', lacking(tagged, tracks)),
    ...pointsOf(spec.body, /^strategy (?:conflicts|drift)/)
      .filter((text) => !/^\W*(?:none|no |n\/a)/i.test(text))
      .map((text) => `Drift: ${excerpt(text, 300)}`),
  ];
}

function tracksOf(file: SourceFile): string[] {
  const section = file.sections.find(({ name }) => name === 'tracks');
  return (section ? within(file.outline.headings, section) : [])
    .filter(({ level }) => level === 3)
    .map(({ title }) => slice(file.text, title));
}

const lacking = (names: readonly string[], others: readonly string[]) =>
  names.filter((name) => !others.some((other) => sameTerm(name, other)));

const line = (label: string, names: readonly string[]) =>
  names.length > 0 ? [`${label}: ${listed(names, 20)}`] : [];
