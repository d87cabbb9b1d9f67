import { EPICS, SPECS, TASKS } from '../../workspace/layout';
import type { Project } from '../../specs/project';
import { TASK_SECTIONS, TASK_SECTION_NAMES } from '../../specs/task-body';

/** A repository of the 0.x line keeps new sidecars in `epics/` until it is migrated. */
export function specSidecarPath({ snapshot }: Project, id: string): string {
  const isOld =
    !snapshot.file('.flow/.flow_version') &&
    snapshot.listing.paths.some((path) => path.startsWith(`${EPICS}/`));
  return `${isOld ? EPICS : SPECS}/${id}.json`;
}

/** A new spec sidecar, with the keys that flowctl writes at creation. */
export function newSpecRecord(id: string, title: string, now: string): Record<string, unknown> {
  return {
    id,
    title,
    status: 'open',
    spec_path: `${SPECS}/${id}.md`,
    branch_name: id,
    depends_on_epics: [],
    next_task: 1,
    created_at: now,
    updated_at: now,
    plan_review_status: 'unknown',
    plan_reviewed_at: null,
    tracker: emptyTracker(),
  };
}

export function emptyTracker(): Record<string, unknown> {
  return {
    id: null,
    identifier: null,
    url: null,
    lastSyncedAt: null,
    baseHashFlow: null,
    baseHashTracker: null,
    mergeBaseFlow: null,
    mergeBaseTracker: null,
    depRelations: [],
  };
}

/** A new task sidecar, with the keys that flowctl writes at creation. */
export function newTaskRecord(
  id: string,
  spec: string,
  title: string,
  now: string,
): Record<string, unknown> {
  return {
    id,
    spec,
    title,
    status: 'todo',
    priority: null,
    depends_on: [],
    assignee: null,
    claimed_at: null,
    claim_note: '',
    spec_path: `${TASKS}/${id}.md`,
    created_at: now,
    updated_at: now,
  };
}

export function renderSpecBody(id: string, title: string): string {
  return `# ${id} ${title}

## Goal & Context
<!-- Who needs this, and what changes for them? -->

## Architecture & Data Models
<!-- The parts involved and the data that passes between them. -->

## Edge Cases & Constraints
<!-- What can go wrong, and which limits apply? -->

## Acceptance Criteria
<!-- One bullet for each thing that must be true. A number keeps its meaning once reviewed. -->

## Boundaries
<!-- What this spec leaves out on purpose. -->

## Decision Context
<!-- Each choice that was made, with its reason. -->

## Open Questions
`;
}

export interface TaskDraft {
  readonly satisfies?: readonly string[];
  readonly description?: string;
  readonly acceptance?: string;
}

export function renderTaskBody(id: string, title: string, draft: TaskDraft = {}): string {
  const content: Record<string, string | undefined> = {
    Description: draft.description,
    Acceptance: draft.acceptance,
  };
  const frontmatter = draft.satisfies?.length
    ? `---\nsatisfies: [${draft.satisfies.join(', ')}]\n---\n`
    : '';
  const sections = TASK_SECTION_NAMES.map(
    (name) => `\n## ${name}\n${content[name] ?? TASK_SECTIONS[name]}\n`,
  );
  return `${frontmatter}# ${id} ${title}\n${sections.join('')}`;
}
