import * as z from 'zod';
import { text, type Tools } from './tool';

const delta = text('The changes, as JSON text with "baseRevisions" and "changes".');

export const KNOWLEDGE_TOOLS: Tools = {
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
  knowledge_switches: {
    operation: 'knowledge.switches',
    readOnly: true,
    description: "Get the project's instructions on when to start a skill, delegate or track work.",
    input: {},
  },
  knowledge_remind: {
    operation: 'knowledge.remind',
    readOnly: true,
    description:
      'List the topics that the changed files may have made out of date. Call it before a commit.',
    input: {},
  },
  list_topics: {
    operation: 'knowledge.list',
    readOnly: true,
    description: "List the project's topics with their revisions.",
    input: {},
  },
  add_topic: {
    operation: 'knowledge.add',
    description: 'Add a topic, and the phrases that route a request to it.',
    input: {
      id: text('A name in kebab case.'),
      phrases: z.array(z.string()),
      summary: text('One line.'),
      body: text('Markdown.').optional(),
      doc: text('The path of the document that it is drawn from.').optional(),
    },
  },
  plan_topics: {
    operation: 'knowledge.plan',
    readOnly: true,
    description:
      'Preview changes to topics. Returns an outline, a diff and a token, and writes nothing.',
    input: { delta },
  },
  apply_topics: {
    operation: 'knowledge.apply',
    description: 'Make the changes that plan_topics showed, once the user has agreed to them.',
    input: { delta, confirm: text('The token from plan_topics.') },
  },
  add_memory: {
    operation: 'memory.add',
    description: 'Record a one-off lesson: a bug and its cause, or something learnt.',
    input: {
      track: z.enum(['bug', 'knowledge']),
      category: text('Such as runtime-errors for a bug, or conventions for knowledge.'),
      title: text('One line.'),
      body: text('Markdown.'),
      module: text('The path that it is about.').optional(),
      tags: z.array(z.string()).optional(),
    },
  },
};
