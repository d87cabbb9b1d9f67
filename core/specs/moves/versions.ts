import { Snapshot } from '../../workspace/snapshot';
import { findDrift, MAX_COMPARED } from '../freeze/drift';
import type { History } from '../freeze/history';
import { matcher, pairCriteria } from '../freeze/pairing';
import { CURRENT, type Project, type Spec } from '../project';
import { wordingOf } from '../similarity';
import { findBehind } from './behind';
import { listOf } from './fates';
import type { Notes, Version } from './past';

/** Whether its format's findings depend on its earlier versions. */
export const hasVersions = (spec: Spec): boolean =>
  spec.supports('positions') ||
  spec.supports('fixed-numbers') ||
  (spec.supports('names') && spec.status === CURRENT);

/** What its commits, its saved files and its buffers together say about a spec. */
export function notesOf(spec: Spec, history: History): Notes {
  const committed = history.versions?.get(spec.id);
  const known = spec.derive(notesByVersion);
  const notes = known.get(committed) ?? readNotes(spec, committed);
  known.set(committed, notes);
  return notes;
}

const notesByVersion = () => new Map<Version | undefined, Notes>();

function readNotes(spec: Spec, committed: Version | undefined): Notes {
  const { project, body, files } = spec;
  const { saved, buffers } = project.snapshot;
  if (!committed && !files.some(({ path }) => buffers.has(path))) return {};
  const isTyping = body && saved.get(body.path)?.text !== body.text;
  // Where the list is as it is saved, an edit that is saved and then undone must count as none.
  const onDisk = isTyping || !committed ? project.derive(savedProject).spec(spec.id) : undefined;
  const last = onDisk ? advance(committed, onDisk) : committed;
  const now = advance(last, spec);
  return now?.spec === spec ? now.notes : {};
}

const savedProject = (project: Project) =>
  project.withSnapshot(new Snapshot(project.snapshot.layout, project.snapshot.saved));

/** The version after `last`. One that cannot be read is an accident in transit, and is passed over. */
export function advance(
  last: Version | undefined,
  spec: Spec,
  commit?: string,
): Version | undefined {
  if (!spec.body || spec.files.some(({ isReadable }) => !isReadable)) return last;
  if (!last) return { spec, notes: {} };
  const isSameList = last.spec.body?.text === spec.body.text;
  if (isSameList && textsOf(last.spec) === textsOf(spec)) return { ...last, spec };
  if (!isSameList) {
    const { length } = spec.criteria.all;
    if (length === 0) return last;
    if (length > MAX_COMPARED) return { spec, notes: {} };
  }
  const notes = {
    behind: spec.supports('positions') ? findBehind(last, spec, commit) : undefined,
    frozen: spec.supports('fixed-numbers') ? findRewritten(last, spec, commit) : undefined,
    renamed: spec.supports('names') ? findRenamed(last, spec) : undefined,
  };
  return { spec, notes, before: isSameList ? { spec: last.spec, notes: last.notes } : undefined };
}

const textsOf = ({ files }: Spec) => files.map(({ text }) => text).join('\0');

/** The numbers are frozen from the first list of tasks until most of those tasks are replaced. */
function findRewritten(last: Version, spec: Spec, commit?: string): Notes['frozen'] {
  if (!last.notes.frozen && last.spec.body?.text === spec.body?.text) return undefined;
  const titles = new Set(spec.tasks.map(({ title }) => wordingOf(title)));
  const kept = last.spec.tasks.filter(({ title }) => titles.has(wordingOf(title)));
  if (kept.length * 2 <= last.spec.tasks.length) return undefined;
  const frozen =
    last.notes.frozen ?? listOf(last.spec).map(({ id, text }) => ({ id, text, commit }));
  return findDrift(frozen, listOf(spec)).rewritten.length > 0 ? frozen : undefined;
}

function findRenamed({ spec: before, notes }: Version, after: Spec): Notes['renamed'] {
  const lost = listOf(before).filter(({ id }) => !after.criteria.byId.has(id));
  const added = listOf(after).filter(({ id }) => !before.criteria.byId.has(id));
  const renames = new Map(
    pairCriteria(lost, added, matcher()).map(({ frozen, now }) => [frozen.id, now.id]),
  );
  const earlier = (notes.renamed ?? []).map(([id, now]) => [id, renames.get(now) ?? now] as const);
  const { byId } = after.criteria;
  const renamed = [...earlier, ...renames].filter(([id, now]) => !byId.has(id) && byId.has(now));
  return renamed.length > 0 ? renamed : undefined;
}

/** The name that a requirement has now, if it was once called `name`. */
export const findNewName = (spec: Spec, history: History, name: string): string | undefined =>
  notesOf(spec, history).renamed?.find(([old]) => old === name)?.[1];
