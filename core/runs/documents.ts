import { sha256 } from '../base/digest';
import { slice } from '../base/text';
import { within } from '../formats/sections';
import { withoutComments } from '../specs/criteria/criterion-label';
import { goalOf } from '../specs/handovers';
import type { Task } from '../specs/project';
import { findTaskContent, sectionText } from '../specs/task-body';
import { listedPathsOf } from '../specs/task-paths';
import type { SourceFile } from '../workspace/source-file';
import type { RunCriterion } from './record';
import { isInsideRepository } from './scope-patterns';

/** The spec and task text, read as a run's requirements, design and plan. */
export interface Documents {
  readonly goal: string;
  readonly criteria: readonly RunCriterion[];
  readonly outOfScope: readonly string[];
  /** From the project root: `**Touches:**`, else `**Files:**`. */
  readonly paths: readonly string[];
  readonly digests: Readonly<Record<'requirements' | 'design' | 'plan', string>>;
  /** What each still lacks. */
  readonly gaps: Readonly<Record<'requirements' | 'design' | 'plan', string | undefined>>;
}

export function documentsOf(task: Task): Documents {
  const { spec, body } = task;
  const description = tidy(
    sectionText(body, 'Description').replace(/^\W*(?:Touches|Files|Size):.*/gim, ''),
  );
  const steps = bulletsIn(body, body && findTaskContent(body, 'Acceptance')).filter(
    (step) => step !== 'TBD',
  );
  const linked = task.satisfies
    .flatMap((id) => spec.criteria.byId.get(id) ?? [])
    .filter(({ retired }) => !retired)
    .map(({ id, text }) => ({ id, text }));
  const criteria =
    linked.length > 0 ? linked : steps.map((text, index) => ({ id: `A${index + 1}`, text }));
  const sections = (names: RegExp) =>
    spec.body?.sections.filter(({ name, heading }) => heading.level > 1 && names.test(name)) ?? [];
  const outOfScope = sections(/^(?:boundaries|out of scope|non-goals)/).flatMap((section) =>
    bulletsIn(spec.body, section),
  );
  const design = sections(/^(?:architecture|approach|design|api|edge cases)/).map((section) =>
    tidy(slice(spec.body?.text ?? '', section)),
  );
  const listed = body ? listedPathsOf(body).filter(({ path }) => isInsideRepository(path)) : [];
  const paths = (
    listed.some(({ list }) => list === 'touches')
      ? listed.filter(({ list }) => list === 'touches')
      : listed
  ).map(({ path }) => path);
  const acceptance = tidy(sectionText(body, 'Acceptance'));
  const question = spec.questions.find(({ status }) => status === 'open');
  const unknown = task.satisfies.find((id) => !spec.criteria.byId.has(id));
  const unreadable = [spec.body, body].find((file) => file && !file.isReadable);
  const digest = (...parts: unknown[]) => sha256(JSON.stringify(parts));
  return {
    goal: description === 'TBD' || description === '' ? goalOf(spec) : description,
    criteria,
    outOfScope,
    paths,
    digests: {
      requirements: digest(criteria, outOfScope),
      design: digest(design, description),
      plan: digest(acceptance, paths),
    },
    gaps: {
      requirements: [
        unreadable && `${unreadable.path} cannot be read`,
        unknown && `the task satisfies ${unknown}, which is not in the spec`,
        question && 'the spec has an open question',
        criteria.length === 0
          ? 'the task satisfies no criterion and has no Acceptance section'
          : undefined,
      ].find(Boolean),
      design:
        !task.implicit && sectionText(body, 'Description').replace(/^TBD$/, '') === ''
          ? 'the task has no Description'
          : undefined,
      plan: /^(?:- )?(?:TBD)?$/.test(acceptance) ? 'the task has no Acceptance' : undefined,
    },
  };
}

/** Ticking a box or rewrapping a line changes nothing that was asked for. */
const tidy = (text: string) =>
  withoutComments(text)
    .replace(/(?<=[-*] )\[[ xX]\] /g, '')
    .replace(/\s+/g, ' ')
    .trim();

function bulletsIn(
  file: SourceFile | undefined,
  span: { start: number; end: number } | undefined,
): string[] {
  if (!file || !span) return [];
  const items = within(file.outline.items, span)
    .filter(({ parent }) => !parent)
    .map((item) => tidy(slice(file.text, item)).replace(/^\S+ /, ''));
  return items.length > 0 ? items : [tidy(slice(file.text, span))].filter(Boolean);
}
