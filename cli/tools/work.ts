import * as z from 'zod';
import { spec, task, text, type Tools } from './tool';

const action = text(
  'The "action" value from the previous run_* result, so that a retry is not applied twice.',
).optional();

export const WORK_TOOLS: Tools = {
  run_open: {
    operation: 'run.open',
    description:
      "Claim a task, start or resume its guarded run, and get its anchor: all that you need to read first. Then edit, call run_check, and call run_finish. The run may change only the paths on the task's Touches line.",
    input: { task, request: text("The user's request, in their words.").optional() },
  },
  run_check: {
    operation: 'run.check',
    description:
      'Run one verification command and record its result for the current code. It uses one command of the budget. A change outside the scope, or a third identical result, stops the run until a person decides.',
    input: {
      task,
      action,
      command: z
        .array(z.string())
        .optional()
        .describe('The program and its arguments. No shell is used.'),
      criteria: z
        .array(z.string())
        .optional()
        .describe("The criteria that it proves. By default, all of the task's."),
      reason: text(
        'Why this check is necessary. Needed for a full suite that is no gate, a manual check, or a command beyond the budget.',
      ).optional(),
      manual: text('Instead of a command: what a person should check by hand.').optional(),
    },
  },
  run_finish: {
    operation: 'run.finish',
    description:
      'Finish a task whose checks have passed: it runs the gates and marks the task as done. If the project wants a person to confirm the change, the summary is what they read, and their answer finishes the task.',
    input: { task, action, summary: text('What each changed part does, and why.') },
  },
  run_status: {
    operation: 'run.status',
    readOnly: true,
    description:
      "Get a run's stage, what is done or stale, its remaining budget, what blocks it and its next step. If a call's result was lost, pass that call's action to learn whether it took effect.",
    input: { task, action },
  },
  run_advance: {
    operation: 'run.advance',
    description:
      'Move the run one stage on, or back to an earlier one. The plain path needs only run_check and run_finish.',
    input: {
      task,
      action,
      via: text(
        'To go back to an earlier stage: one of the "transitions" in the previous result.',
      ).optional(),
      reason: text('The reason for going back.').optional(),
      explain: text(
        'In COMPREHENSION_REVIEW: what each changed part does, for a person to confirm.',
      ).optional(),
      summary: text('In DELIVERY: the Done summary.').optional(),
    },
  },
  anchor: {
    operation: 'anchor',
    readOnly: true,
    description:
      'Get what a task needs: open findings, its criteria, its text, its spec, topics, memory and its run. run_open returns the same, so call this only to read a task without claiming it.',
    input: { task },
  },
  resume: {
    operation: 'resume',
    readOnly: true,
    description:
      'Find the unfinished task, run or checklist that matches a message, with its remaining steps.',
    input: { message: text('The first message of the session.') },
  },
  start_task: {
    operation: 'task.start',
    description: 'Claim a task without a guarded run. Prefer run_open.',
    input: { task },
  },
  done_task: {
    operation: 'task.done',
    description:
      'Mark a task as done. If it has a run, the run must be ready for delivery, and the evidence is taken from the run.',
    input: {
      task,
      summary: text('What was done.'),
      evidence: z.object({ commits: z.array(z.string()), tests: z.array(z.string()) }).optional(),
    },
  },
  tick_task: {
    operation: 'task.tick',
    description: "Tick a finished task's box in a Kiro, Spec Kit or OpenSpec list.",
    input: { task, undo: z.boolean().optional().describe('Untick it.') },
  },
  block_task: {
    operation: 'task.block',
    description: 'Mark a task as blocked.',
    input: { task, reason: text('Why the task is blocked.') },
  },
  git_step: {
    operation: 'step.git',
    description:
      'Run the git commands of the next step, such as making the branch or a commit. It runs nothing else, and works where your shell cannot write to .git.',
    input: { name: text('The name of the step, as next gave it.'), spec: spec.optional() },
  },
  prove: {
    operation: 'prove',
    description:
      "Run the project's configured tests and get each criterion's proof: passing, failing, stale, claimed or none, with its tests and their failures. A test counts for a criterion that it cites, as in fn-7:R2.",
    input: { spec: spec.optional() },
  },
  gate_run: {
    operation: 'gate.run',
    description:
      'Run a gate (a configured command that must pass, such as the tests), unless it already passed on this commit.',
    input: { gate: text('The name of a gate in .flow/specrill.json.') },
  },
  review: {
    operation: 'review',
    description:
      "Ask the project's reviewer to judge a spec's plan, a task's implementation, or whether a spec is complete. Returns the verdict and the findings. It can take minutes.",
    input: {
      kind: z.enum(['plan', 'impl', 'completion']),
      id: text('A spec id, or for impl a task id.'),
      base: text('For impl: the commit that the work started from.').optional(),
    },
  },
  receipts: {
    operation: 'receipts',
    readOnly: true,
    description:
      'List the recorded reviews and gates, each with its verdict, its open findings and whether it is still current.',
    input: { spec: spec.optional() },
  },
  pr_body: {
    operation: 'pr.body',
    readOnly: true,
    description:
      "Get the title and body of a spec's pull request, and whether it would be a draft. Nothing is sent.",
    input: {
      spec,
      base: text('The branch to merge into. Without it, the default branch.').optional(),
    },
  },
  pr_create: {
    operation: 'pr.create',
    description:
      "Push a spec's branch and open its pull request on GitHub, with the body that pr_body shows. Merging it is for a person.",
    input: {
      spec,
      close: z
        .boolean()
        .optional()
        .describe('Close the spec on its branch first. Pass it only if the step does.'),
    },
  },
  pr_update: {
    operation: 'pr.update',
    description: "Push a spec's new commits, and bring its pull request's body up to date.",
    input: { spec },
  },
  set_branch: {
    operation: 'spec.set-branch',
    description: 'Record the branch that a spec is built on.',
    input: { spec, branch: text('The name of the branch.') },
  },
};
