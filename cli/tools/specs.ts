import * as z from 'zod';
import { SEARCH_KINDS } from '../../core/search/kinds';
import { spec, task, text, type Tools } from './tool';

const specText = text(
  'Markdown with a title, "## Goal & Context", "## Acceptance Criteria" and "## Boundaries". Write each criterion as "- **R1:** text".',
);

export const SPEC_TOOLS: Tools = {
  next: {
    operation: 'next',
    readOnly: true,
    description:
      'Get the one step to take now, from an empty repository to a closed spec: why, who takes it, and the tool with its arguments. If it is for a person, stop and tell the user.',
    input: { spec: spec.optional() },
  },
  search: {
    operation: 'search',
    readOnly: true,
    description:
      'Find specs, criteria, tasks, decisions, answers, memory and topics, best first. Call it before you write a spec or ask a question.',
    input: {
      text: text('Words, or an id in any spelling.'),
      kind: z.enum(SEARCH_KINDS).optional(),
    },
  },
  read: {
    operation: 'cat',
    readOnly: true,
    description: 'Get the whole Markdown of a spec or a task.',
    input: { id: text('A spec or task id.') },
  },
  init: {
    operation: 'init',
    description: 'Create the .flow folder in a project that has none.',
    input: {},
  },
  create_spec: {
    operation: 'spec.create',
    description:
      'Create a spec. Give its text here, or add criteria with add_criterion. Marking it ready is for a person.',
    input: {
      title: text('A one-line title.'),
      plan: specText.optional(),
    },
  },
  write_spec: {
    operation: 'spec.set-plan',
    description:
      "Replace a spec's whole text. Keep each R-ID with its criterion, and give a new one the next number.",
    input: { spec, text: specText },
  },
  add_criterion: {
    operation: 'spec.add-criterion',
    description: 'Add an acceptance criterion to a spec. It takes the next R-ID.',
    input: {
      spec,
      text: text('One statement that a test or a person can confirm, without an R-ID.'),
    },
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
  write_task: {
    operation: 'task.set-section',
    description: "Replace a task's Description or Acceptance.",
    input: {
      task,
      section: z.enum(['Description', 'Acceptance']),
      text: text('Markdown. A Description ends with a line such as "**Touches:** [src/cart/**]".'),
    },
  },
  list_tasks: {
    operation: 'tasks',
    readOnly: true,
    description: "List a spec's tasks with their status and dependencies.",
    input: { spec },
  },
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
  render_spec: {
    operation: 'lens',
    description: 'Write a spec, its task graph and its coverage as an HTML page for the user.',
    input: { spec, kind: z.enum(['spec', 'pr']).default('spec') },
  },
};
