import * as z from 'zod';
import type { OperationName } from '../core/operations/contracts';

interface Tool {
  readonly operation: OperationName;
  readonly description: string;
  readonly input: Record<string, z.ZodType>;
  readonly readOnly?: boolean;
}

const text = (description: string) => z.string().describe(description);
const spec = text('A spec id, full or short, such as fn-7.');
const task = text('A task id, such as fn-7.2.');
const action = text(
  'The "action" value from the previous run_* result, so that a retry is not applied twice.',
);

/** What an agent may do. Only a person may mark a spec ready, answer a run's request or cancel a run, so those have no tool. */
export const TOOLS: Readonly<Record<string, Tool>> = {
  check: {
    operation: 'check',
    readOnly: true,
    description:
      'Find mistakes in specs and tasks, such as renumbered R-IDs and broken links. Call it after editing anything in .flow.',
    input: {},
  },
  coverage: {
    operation: 'coverage',
    readOnly: true,
    description: "List a spec's criteria, each with its state, its proof, and its tasks and tests.",
    input: { spec },
  },
  diff: {
    operation: 'diff',
    readOnly: true,
    description:
      'List the criteria that were added, removed, reworded, renumbered or retired since a base, with their old and new words. Call it before reviewing a branch.',
    input: {
      spec: spec.optional(),
      base: text('A branch or commit. Without it, the default branch.').optional(),
    },
  },
  next: {
    operation: 'next',
    readOnly: true,
    description:
      'Get the task to work on now: the one you have in progress, or else the first that can start. A spec without tasks is named alone: give it tasks with create_task.',
    input: {},
  },
  anchor: {
    operation: 'anchor',
    readOnly: true,
    description:
      "Get a task's context: the task, its spec, its run, git state, glossary, memory and topics. Call it before working on a task and after any interruption.",
    input: { task },
  },
  why: {
    operation: 'why',
    readOnly: true,
    description:
      "Find why a file or a line exists: its tasks, their criteria, the commits and the specs' decisions, strongest first. Call it before you change code that you do not understand.",
    input: {
      file: text('A path, such as src/cart.ts.'),
      line: z.int().min(1).optional().describe('From 1. Leave it out for the whole file.'),
    },
  },
  impact: {
    operation: 'impact',
    readOnly: true,
    description:
      "List the criteria that a change puts at risk, closed specs included, with the tests to run. Without arguments it takes the branch's changes, committed or not.",
    input: {
      paths: z.array(z.string()).optional().describe('Files, folders or globs.'),
      base: text('Take what has changed since this branch or commit.').optional(),
      all: z.boolean().optional().describe('Include the weakest matches too.'),
    },
  },
  route_knowledge: {
    operation: 'knowledge.route',
    readOnly: true,
    description:
      "Get the project's topics for a request, in reading order, with why each was chosen and what is missing. Call it before reading source code.",
    input: { request: text("The user's request, in their words.") },
  },
  resume: {
    operation: 'resume',
    readOnly: true,
    description:
      'Find the unfinished task, run or checklist that matches a message, with its remaining steps.',
    input: { message: text('The first message of the session.') },
  },
  list_tasks: {
    operation: 'tasks',
    readOnly: true,
    description: "List a spec's tasks with their status and dependencies.",
    input: { spec },
  },
  create_task: {
    operation: 'task.create',
    description: 'Add a task to a spec. A closed spec is reopened.',
    input: {
      spec,
      title: text('A one-line title.'),
      description: text(
        'How to do it. End with a line such as "**Touches:** [src/cart/**]", which lists the paths that the task may change.',
      ),
      acceptance: text('A Markdown checklist of what to verify.'),
      satisfies: z
        .array(z.string())
        .describe('The R-IDs of the criteria that the task satisfies, such as R1.'),
      deps: z
        .array(z.string())
        .optional()
        .describe('Tasks of the same spec that must be done first.'),
      requireEmptySpec: z
        .boolean()
        .optional()
        .describe(
          'Pass it when next says needs_implicit_task: the one task then stands for the whole spec.',
        ),
    },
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
  block_task: {
    operation: 'task.block',
    description: 'Mark a task as blocked.',
    input: { task, reason: text('Why the task is blocked.') },
  },
  run_open: {
    operation: 'run.open',
    description:
      "Claim a task and start or resume its guarded run. The run may change only the paths on the task's Touches line, and may use a limited number of check commands.",
    input: { task, request: text("The user's request, in their words.").optional() },
  },
  run_status: {
    operation: 'run.status',
    readOnly: true,
    description:
      "Get a run's stage, what is done or stale, its remaining budget, what blocks it and its next step. If a call's result was lost, pass that call's action to learn whether it took effect.",
    input: { task, action: action.optional() },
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
      manual: text('Instead of a command: what a person should check by hand.').optional(),
    },
  },
  run_advance: {
    operation: 'run.advance',
    description:
      'Move the run to its next stage, or back to a stage that is stale. The last stage marks the task as done.',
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
  ask_question: {
    operation: 'question.ask',
    description:
      'Ask a person a question that only they can decide. Work on the spec waits until they answer.',
    input: { spec, text: text('The question, on one line.') },
  },
  inbox: {
    operation: 'inbox',
    readOnly: true,
    description: 'List the questions and run requests that need a person.',
    input: {},
  },
};
