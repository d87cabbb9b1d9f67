import path from 'node:path';
import { maxBy } from '../../../base/collections';
import { applyEdits, replace } from '../../../base/edits';
import { Refusal } from '../../../base/errors';
import { Lines, spanAt } from '../../../base/text';
import { GitError, GitMissing, type Git } from '../../../host/git';
import { handleOf, isNativeId } from '../../../specs/ids';
import type { Spec } from '../../../specs/project';
import { KNOWLEDGE } from '../../../workspace/layout';
import { loadFile } from '../../../workspace/loose-files';
import type { SourceFile } from '../../../workspace/source-file';
import { ownerOf } from '../catalog';
import { findHandleMentions } from './id-mentions';
import { historyField, movedPath, planNewId, unchanged, writesOf, type Rewrite } from './new-id';

/** A mention that may mean the renumbered spec, and was left as it is. */
export interface LeftMention {
  readonly file: string;
  /** From 1. */
  readonly line: number;
  readonly text: string;
}

/** The files that may name the spec and that a snapshot does not hold. */
export interface OtherRecords {
  readonly receipts: readonly SourceFile[];
  /** From the whole repository. Only those in the project's own folders are rewritten. */
  readonly mentioning: readonly SourceFile[];
}

/** Gives a spec another number. Its branch keeps its name. */
export function planNewNumber(spec: Spec, number: number, others: OtherRecords, now: string) {
  requireOwnNumber(spec);
  const { project } = spec;
  const [from, to] = [handleOf(spec.id), `fn-${number}`];
  const id = to + spec.id.slice(from.length);
  const planned = new Map(
    planNewId(spec, id, { branch_name: spec.branch, ...historyField(spec, id) }, now).map(
      (each) => [each.path, each],
    ),
  );
  const records = new Map(
    [...others.receipts, ...project.snapshot.saved.values()].map((file) => [file.path, file]),
  );
  const companions = new Set<string>();
  for (const file of records.values()) {
    if (planned.has(file.path) || findNamedSpec(spec, file.path) !== spec) continue;
    planned.set(file.path, { ...unchanged(file), to: movedPath(file.path, spec.id, id) });
    const name = ownerOf(file.path)?.spec;
    if (name) companions.add(name);
  }

  const files = new Map([
    ...others.mentioning.map((file) => [file.path, file] as const),
    ...records,
  ]);
  const rewrites: Rewrite[] = [];
  const left: LeftMention[] = [];
  for (const name of new Set([...planned.keys(), ...files.keys()])) {
    const [plan, file] = [planned.get(name), files.get(name)];
    const text = plan?.after ?? file?.text ?? '';
    const mentions = text.includes(from)
      ? findHandleMentions(text, spec, findNamedSpec(spec, name), companions)
      : [];
    const mayWrite =
      records.has(name) || name.startsWith('.flow/') || name.startsWith(`${KNOWLEDGE}/`);
    const following = mayWrite ? mentions.filter(({ sure }) => sure) : [];
    const base = plan ?? (file && following.length > 0 && { ...unchanged(file), to: name });
    if (base) {
      // A file's own text lacks the byte order mark that its write has.
      const mark = base.after?.slice(0, base.after.length - text.length) ?? '';
      const edits = following.map(({ start }) => replace(spanAt(start, from.length), to));
      rewrites.push({ ...base, after: mark + applyEdits(text, edits) });
    }
    const staying = mentions.filter(({ sure }) => !sure || !mayWrite);
    if (staying.length === 0) continue;
    const lines = new Lines(text);
    for (const { start, text: written } of staying)
      left.push({ file: plan?.to ?? name, line: lines.positionAt(start).line + 1, text: written });
  }
  return { id, left, ...writesOf(rewrites) };
}

/** The files that git does not ignore and that have this text in them. */
export async function loadFilesNaming(
  root: string,
  git: Git | undefined,
  handle: string,
): Promise<SourceFile[]> {
  const found = await git
    ?.run([
      'grep',
      '-lIz',
      '--untracked',
      '--no-full-name',
      '--no-color',
      '-E',
      `${handle}([^0-9]|$)`,
    ])
    .catch((error: unknown) => {
      if (!(error instanceof GitMissing)) throw error;
    });
  if (found && found.code > 1) throw new GitError(`git grep failed: ${found.stderr.trim()}`);
  return (found?.stdout.toString().split('\0') ?? [])
    .filter(Boolean)
    .flatMap((file) => loadFile(root, file) ?? []);
}

function requireOwnNumber({ id, issue }: Spec): void {
  if (!isNativeId(id))
    throw new Refusal(
      'spec-tracked',
      `${id} has the number of its tracker issue.`,
      'Only a spec whose id starts with "fn-" can be renumbered.',
    );
  if (issue)
    throw new Refusal(
      'spec-tracked',
      `${id} is linked to a tracker issue, which knows it by this id.`,
      'Renumber the other spec, or unlink this one first.',
    );
}

/** Of the specs with this one's number, the one that a file is named for, as `plan-fn-7-login.json` is. */
function findNamedSpec({ project, id }: Spec, file: string): Spec | undefined {
  const handle = handleOf(id);
  const name = path.posix.basename(file);
  if (!name.includes(handle) || file.startsWith(`${KNOWLEDGE}/`)) return undefined;
  const named = project.specsWithHandle(handle).filter((spec) => {
    // Whatever has the number starts with an id that has no slug.
    const next = spec.id === handle ? '\\.' : '[.-]';
    return new RegExp(`(?:^|-)${spec.id}${next}`).test(name);
  });
  return maxBy(named, (spec) => spec.id.length);
}
