import { applyEdits, type FileEdit } from '../../base/edits';
import { once } from '../../base/memo';
import { openProject } from '../../dialects/open';
import { contentOf } from '../../host/files';
import type { History } from '../../specs/freeze/history';
import type { Project } from '../../specs/project';
import type { Snapshot } from '../../workspace/snapshot';
import { SourceFile } from '../../workspace/source-file';
import { checkSharedFiles, checkSpec, MAX_REPORTS } from './check';
import { projectFiles } from './files';
import type { Finding } from './rule';

export interface Fixed {
  /** The project as it would be after the fixes. */
  readonly project: Project;
  readonly applied: readonly { readonly finding: Finding; readonly title: string }[];
}

/** Stops fixes that undo each other. */
const MAX_FIXES_PER_SPEC = 1000;
/** Each fix is tried by checking its spec again. These are the lines that one run may check so. */
const MAX_LINES_PER_SPEC = 300_000;

/** Applies the safe fixes, in memory. Each is planned on the text that the earlier ones left. */
export function planFixAll(start: Project, history: History): Fixed {
  let project = start;
  const applied: Fixed['applied'][number][] = [];
  const scopes = [...start.catalog.tasksBySpec.keys()].map((id) => ({
    check: (each: Project) => checkSpec(each, id, history),
    files: () => start.entry(id)?.files ?? [],
  }));
  const shared = { check: checkSharedFiles, files: () => projectFiles(start) };
  for (const { check, files } of [...scopes, shared]) {
    const allowed = once(() => Math.min(MAX_FIXES_PER_SPEC, MAX_LINES_PER_SPEC / linesIn(files())));
    let tries = 0;
    const mayTry = () => tries++ < allowed();
    let findings = check(project);
    for (let step; (step = findFixThatHelps(project, findings, check, mayTry));) {
      ({ project, findings } = step);
      applied.push({ finding: step.finding, title: step.title });
    }
  }
  return { project, applied };
}

/** A long line counts as several. */
const linesIn = (files: readonly SourceFile[]) =>
  files.reduce(
    (sum, { text, lines }) => sum + lines.positionAt(text.length).line + text.length / 40,
    0,
  );

/** A fix can fail to help, as when what it appends lands inside a fence that was never closed. */
function findFixThatHelps(
  before: Project,
  known: readonly Finding[],
  check: (project: Project) => Finding[],
  mayTry: () => boolean,
) {
  // Errors first: closing a gap makes no sense while a number is still doubled.
  const ordered = known.toSorted(
    (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
  );
  for (const finding of ordered) {
    const fix = finding.fixes?.().find(({ safe }) => safe);
    // A manifest may name a file that the snapshot does not hold.
    if (!fix?.changes.every((each) => 'create' in each || before.snapshot.file(each.path)))
      continue;
    if (!mayTry()) break;
    const project = openProject(withChanges(before.snapshot, fix.changes));
    const findings = check(project);
    if (isFixed(finding, known, findings)) return { project, findings, finding, title: fix.title };
  }
  return undefined;
}

function isFixed(finding: Finding, before: readonly Finding[], after: readonly Finding[]) {
  const alike = (all: readonly Finding[]) => all.filter(({ rule }) => rule === finding.rule);
  const [had, left] = [alike(before), alike(after)];
  if (had.length < MAX_REPORTS) return left.length < had.length;
  // The rule had stopped, so another finding takes this one's place and the count says nothing.
  return !left.some(
    ({ file, span, message }) =>
      file.path === finding.file.path &&
      span.start === finding.span.start &&
      message === finding.message,
  );
}

/** The snapshot after the changes are made and saved. */
export function withChanges(snapshot: Snapshot, changes: readonly FileEdit[]): Snapshot {
  const saved = new Map(snapshot.saved);
  for (const change of changes) {
    const before = saved.get(change.path);
    const text = 'create' in change ? change.create : applyEdits(before?.text ?? '', change.edits);
    saved.set(
      change.path,
      new SourceFile(change.path, () => ({ ...contentOf(text), bom: before?.bom ?? false })),
    );
  }
  return snapshot.withSaved(saved);
}
