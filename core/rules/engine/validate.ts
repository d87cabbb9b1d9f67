import { unique } from '../../base/collections';
import { listed } from '../../base/prose';
import { readObjectFile } from '../../config/flow-config';
import { isDoubled } from '../../dialects/flow/section-edits';
import { evidenceCommits } from '../../evidence/commits';
import { findUnreachable } from '../../history/refs';
import type { Git } from '../../host/git';
import { isNativeId } from '../../specs/ids';
import { requireSpec } from '../../specs/lookup';
import type { Project, Spec, Task } from '../../specs/project';
import { describeProgress, isSettled } from '../../specs/status';
import { TASK_SECTION_NAMES } from '../../specs/task-body';
import { CONFIG_FILE, META_FILE } from '../../workspace/layout';
import { reportsOf } from './check';

/** The rules that cover what flowctl's `validate` calls an error. `check` does all of this and more. */
const STRUCTURAL = [
  'sidecar-invalid',
  'merge-conflict',
  'file-too-large',
  'file-unreadable',
  'dependency-unknown',
  'dependency-cycle',
  'section-missing',
];

export async function validateProject(
  project: Project,
  git: Git | undefined,
  typed: string | undefined,
) {
  const specs = typed
    ? [requireSpec(project, typed)]
    : project.specs.filter(({ sidecar }) => sidecar);
  // A squash merge leaves a closed spec's commits behind, and nobody goes back to cite the new one.
  const citing = new Set(typed ? specs : specs.filter(({ done }) => !done));
  const hashes = [...citing].flatMap(({ tasks }) => tasks.flatMap(evidenceCommits));
  const unreachable = git ? await findUnreachable(git, hashes) : new Set<string>();
  const results = specs.map((spec) => {
    const errors = errorsOf(spec);
    const warnings = citing.has(spec) ? evidenceWarnings(spec, unreachable) : [];
    return {
      spec: spec.id,
      valid: errors.length === 0,
      errors,
      warnings,
      task_count: spec.tasks.length,
    };
  });
  if (typed && results[0]) return { success: results[0].valid, ...results[0] };

  const [errors, warnings] = [
    [...rootErrors(project), ...configErrors(project)],
    rootWarnings(project),
  ];
  const total = (of: (result: (typeof results)[number]) => number) =>
    results.reduce((sum, result) => sum + of(result), 0);
  const errorCount = errors.length + total((result) => result.errors.length);
  return {
    success: errorCount === 0,
    valid: errorCount === 0,
    root_errors: errors,
    root_warnings: warnings,
    specs: results,
    total_specs: results.length,
    total_epics: results.length,
    total_tasks: total((result) => result.task_count),
    total_errors: errorCount,
    total_warnings: warnings.length + total((result) => result.warnings.length),
  };
}

/** One for the spec, since one rebase or squash is the cause of them all. */
function evidenceWarnings({ id, tasks }: Spec, unreachable: ReadonlySet<string>): string[] {
  const lostBy = (task: Task) => evidenceCommits(task).filter((hash) => unreachable.has(hash));
  const citing = tasks.filter((task) => lostBy(task).length > 0);
  const hashes = unique(citing.flatMap(lostBy));
  if (hashes.length === 0) return [];
  return [
    `${id}: HEAD does not contain ${listed(hashes, 3)}, cited by ${listed(citing.map(({ shortId }) => shortId))}. After a rebase or a squash, cite the new commits.`,
  ];
}

function errorsOf(spec: Spec): string[] {
  return [
    ...(spec.body ? [] : [`${spec.id} has no body.`]),
    ...reportsOf(spec, STRUCTURAL).map(({ file, message }) => `${file.path}: ${message}`),
    ...spec.tasks.flatMap((task) => {
      const { id, body } = task;
      return [
        ...(body
          ? TASK_SECTION_NAMES.filter((name) => isDoubled(body, name)).map(
              (name) => `${id} has "## ${name}" twice.`,
            )
          : [`${id} has no body.`]),
        ...task.edges
          .filter(({ target }) => target && target.spec !== spec)
          .map(({ written }) => `${id} depends on ${written}, which is in another spec.`),
        ...(spec.done && !isSettled(task) && !task.progress.written
          ? [`${spec.id} is closed, and ${id} is ${describeProgress(task)}.`]
          : []),
      ];
    }),
  ];
}

/** An absent folder is no error: git does not keep empty ones. */
export function rootErrors({ snapshot }: Project): string[] {
  const version = readObjectFile(snapshot.file(META_FILE)).raw?.schema_version;
  if (version === 1 || version === 2 || version === 3) return [];
  return [
    `${META_FILE} ${snapshot.file(META_FILE) ? 'has no schema_version from 1 to 3' : 'is missing: run "specrill init"'}.`,
  ];
}

function configErrors({ snapshot }: Project): string[] {
  const file = snapshot.file(CONFIG_FILE);
  return file && !readObjectFile(file).raw
    ? [`${CONFIG_FILE} is not a JSON object: correct it, or restore it from git.`]
    : [];
}

function rootWarnings(project: Project): string[] {
  const sharing = [...project.catalog.byHandle].map(
    ([handle, ids]) => [handle, ids.filter((id) => project.spec(id)?.sidecar)] as const,
  );
  return [
    ...sharing
      .filter(([handle, ids]) => isNativeId(handle) && ids.length > 1)
      .map(([, ids]) => `${ids.join(' and ')} share a number.`),
    ...project.specs.filter(({ sidecar }) => !sidecar).map(({ id }) => `${id} has no sidecar.`),
  ];
}
