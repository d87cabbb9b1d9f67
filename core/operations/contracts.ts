import * as z from 'zod';
import { TRACKER_TYPES } from '../config/config-schema';
import { KINDS } from '../knowledge/manifest';
import { ACTIONS } from '../loop-state/pilot-log';
import { DECISIONS } from '../runs/blockers';
import { HOSTS } from '../runs/hosts/hook-payload';
import { SEARCH_KINDS } from '../search/kinds';

const text = () => z.string().optional();
const flag = () => z.boolean().optional();
const list = () => z.array(z.string()).optional();
const nothing = () => z.object({});
const forSpec = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object({ spec: z.string(), ...shape });
const forTask = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object({ task: z.string(), ...shape });
const note = () => z.string().trim().min(1).max(8000);
const budget = (most: number) => ({
  maxCommands: z.int().min(0).max(most).optional(),
  allowFullSuite: flag(),
  allowManual: flag(),
});
const reviewKind = () => z.enum(['plan', 'impl', 'completion']);
const gate = () => z.object({ gate: z.string(), command: text() });
const pullRequest = () =>
  forSpec({
    base: text(),
    specOnly: flag(),
    draft: flag(),
    close: flag(),
    walkthrough: text(),
    expect: text(),
  });
const loop = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object({ worker: text(), review: text(), skipPermissions: flag(), ...shape });
const trackerSync = () => z.object({ spec: text(), keep: z.enum(['flow', 'tracker']).optional() });
const memoryFilter = () => ({
  track: text(),
  category: text(),
  status: z.enum(['active', 'stale', 'hardened', 'all']).optional(),
});

/** What each operation takes. A schema is built only when its operation runs. */
export const CONTRACTS = {
  check: () => z.object({ all: flag(), base: text(), fix: flag() }),
  coverage: () => z.object({ spec: text() }),
  why: () =>
    z.object({
      file: z.string().min(1),
      line: z.int().min(1).optional(),
      text: text(),
      all: flag(),
    }),
  'why.commit': () => z.object({ commit: z.string(), file: z.string() }),
  impact: () => z.object({ paths: list(), base: text(), all: flag() }),
  diff: () => z.object({ spec: text(), base: text() }),
  validate: () => z.object({ spec: text() }),

  init: nothing,
  detect: nothing,
  doctor: () => z.object({ addedToTerminal: z.boolean().optional() }),
  'config.get': () => z.object({ key: text() }),
  'config.set': () => z.object({ key: z.string(), value: z.string() }),

  'prime.classify': nothing,
  'prime.plan': nothing,
  prime: () => z.object({ run: flag(), confirm: text() }),

  status: nothing,
  specs: nothing,
  list: nothing,
  tasks: () =>
    z.object({
      spec: text(),
      status: z.enum(['todo', 'in_progress', 'blocked', 'done', 'retired']).optional(),
    }),
  show: () => z.object({ id: z.string() }),
  cat: () => z.object({ id: z.string() }),
  'ready.tasks': () => forSpec({}),
  'ready.specs': nothing,
  next: () =>
    z.object({
      spec: text(),
      specsFile: text(),
      requirePlanReview: flag(),
      requireCompletionReview: flag(),
    }),
  anchor: () => forTask({}),
  brief: () => z.object({ full: flag() }),
  search: () =>
    z.object({
      text: z.string().trim().min(1),
      kind: z.enum(SEARCH_KINDS).optional(),
      limit: z.int().min(1).optional(),
    }),

  'spec.create': () =>
    z.object({
      title: z.string(),
      branch: text(),
      plan: text(),
      trackerFirst: flag(),
      trackerIdentifier: text(),
    }),
  'spec.set-plan': () => forSpec({ text: z.string() }),
  'spec.renumber': () => forSpec({}),
  'spec.set-title': () => forSpec({ title: z.string() }),
  'spec.set-branch': () => forSpec({ branch: z.string() }),
  'spec.ready': () => forSpec({ ready: z.boolean() }),
  'spec.close': () =>
    forSpec({
      retire: z.enum(['superseded', 'moot', 'delivered-elsewhere']).optional(),
      by: list(),
      force: flag(),
      reason: text(),
    }),
  'spec.losses': () => forSpec({}),
  'spec.reopen': () => forSpec({}),
  'spec.no-plan': () => forSpec({ skipsPlan: z.boolean() }),
  'spec.add-dep': () => forSpec({ on: z.string() }),
  'spec.rm-dep': () => forSpec({ on: z.string() }),
  'spec.review-status': () =>
    forSpec({
      kind: z.enum(['plan', 'completion']),
      status: z.enum(['ship', 'needs_work', 'needs_human', 'unknown', 'stale', 'not_required']),
      ifCurrent: text(),
    }),
  'spec.number': () => forSpec({}),
  'spec.add-criterion': () => forSpec({ text: z.string() }),
  'criterion.accept': () => forSpec({ id: z.string() }),
  'criterion.reopen': () => forSpec({ id: z.string() }),

  'task.create': () =>
    forSpec({
      title: z.string(),
      deps: list(),
      satisfies: list(),
      priority: z.int().optional(),
      description: text(),
      acceptance: text(),
      requireEmptySpec: flag(),
    }),
  'task.set-section': () =>
    forTask({ section: z.enum(['Description', 'Acceptance']), text: z.string() }),
  'task.add-dep': () => forTask({ on: z.string() }),
  'task.start': () => forTask({ force: flag(), reclaim: flag(), resume: flag(), note: text() }),
  'task.done': () =>
    forTask({
      summary: text(),
      evidence: z.unknown().optional(),
      range: text(),
      test: list(),
      force: flag(),
      reason: text(),
    }),
  'task.block': () => forTask({ reason: z.string() }),
  'task.unblock': () => forTask({}),
  'task.tick': () => forTask({ undo: flag() }),
  'task.release': () => forTask({ force: flag() }),
  'task.commits': () => forTask({}),
  'task.losses': () => forTask({}),
  'task.reset': () => forTask({ cascade: flag() }),

  review: () =>
    z.object({
      kind: reviewKind(),
      id: z.string(),
      backend: text(),
      author: text(),
      base: text(),
      force: flag(),
      triage: flag(),
    }),
  'review.defer': () => z.object({ kind: reviewKind(), id: z.string(), finding: z.string() }),
  receipts: () => z.object({ spec: text() }),
  'triage-skip': () => z.object({ base: text(), task: text(), receipt: text() }),
  prove: () =>
    z.object({
      spec: text(),
      report: list(),
      command: list(),
      require: flag(),
      base: text(),
      import: flag(),
    }),
  'gate.check': gate,
  'gate.receipt': gate,
  'gate.run': gate,
  'gate.classify': () => z.object({ base: z.string() }),

  'pr.body': pullRequest,
  'pr.create': pullRequest,
  'pr.update': pullRequest,

  'run.open': () =>
    forTask({
      request: note().optional(),
      paths: list(),
      repos: list(),
      profile: z.enum(['full', 'light']).optional(),
      ...budget(20),
    }),
  'launcher.refresh': () => z.strictObject({}),
  'run.status': () => z.object({ task: text(), action: text(), operation: text() }),
  'run.advance': () =>
    z.object({
      task: text(),
      action: text(),
      via: text(),
      reason: note().optional(),
      explain: note().optional(),
      summary: text(),
    }),
  'run.check': () =>
    z.object({
      task: text(),
      action: text(),
      command: list(),
      criteria: list(),
      full: flag(),
      manual: note().optional(),
      reason: note().optional(),
    }),
  'run.finish': () => z.object({ task: text(), action: text(), summary: note() }),
  'step.git': () => z.object({ name: z.string(), spec: text() }),
  'run.resolve': () =>
    z.object({
      task: text(),
      action: text(),
      decision: z.enum(DECISIONS).optional(),
      reason: note(),
      paths: list(),
      ...budget(256),
    }),
  'run.cancel': () => z.object({ task: text(), reason: note() }),
  setup: () => z.object({ host: z.enum(HOSTS), remove: flag() }),

  lens: () =>
    z.object({ kind: z.enum(['spec', 'pr', 'project']), spec: text(), base: text(), open: flag() }),

  'tracker.discover': nothing,
  'tracker.setup': () =>
    z.object({
      type: z.enum(TRACKER_TYPES),
      url: z.string(),
      project: z.string().trim().min(1),
      readyState: text(),
    }),
  'tracker.link': () => forSpec({ issue: text() }),
  'tracker.push': () => z.object({ spec: text() }),
  'tracker.pull': trackerSync,
  'tracker.sync': trackerSync,
  'tracker.status': () => z.object({ spec: text() }),

  inbox: () => z.object({ owner: text() }),
  'question.ask': () => forSpec({ text: z.string() }),
  'question.answer': () => forSpec({ id: z.string(), answer: z.string() }),
  'verdict.record': () => z.object({ transcript: z.string() }),
  'verdict.list': nothing,

  work: () => loop({ spec: z.string(), parallel: z.int().min(1).max(16).optional() }),
  pilot: () => loop({ spec: text(), backlog: flag(), plan: flag(), loop: flag() }),
  'pilot-log.append': () =>
    z.object({
      id: z.string().min(1),
      action: z.enum(ACTIONS),
      stage: text(),
      costTokens: z.int().min(0).optional(),
    }),
  'pilot-log.summary': nothing,
  'strikes.list': nothing,
  'strikes.clear': () => forSpec({}),
  land: () => loop({ pr: text(), loop: flag(), merge: flag() }),
  ralph: () => loop({ specs: list(), maxIterations: z.int().min(1).optional() }),
  'loop.control': () => z.object({ action: z.enum(['pause', 'resume', 'stop']) }),

  'memory.init': nothing,
  'memory.add': () =>
    z.object({
      track: z.enum(['bug', 'knowledge']).optional(),
      category: text(),
      title: text(),
      type: z.enum(['pitfall', 'convention', 'decision']).optional(),
      content: text(),
      update: text(),
      overlapCheck: flag(),
      body: text(),
      module: text(),
      tags: list(),
      problemType: text(),
      symptoms: text(),
      rootCause: text(),
      resolutionType: z.enum(['fix', 'workaround', 'documentation', 'refactor']).optional(),
      appliesWhen: text(),
      decisionStatus: z.enum(['proposed', 'accepted', 'superseded']).optional(),
      supersededBy: text(),
      alternativesConsidered: list(),
    }),
  'memory.list': () => z.object(memoryFilter()),
  'memory.search': () =>
    z.object({
      query: z.string(),
      ...memoryFilter(),
      module: text(),
      tags: list(),
      limit: z.int().min(1).optional(),
    }),
  'memory.read': () => z.object({ id: z.string() }),
  'glossary.list': nothing,
  'glossary.read': () => z.object({ term: z.string() }),
  'glossary.add': () =>
    z.object({ term: z.string(), definition: z.string(), avoid: list(), relatesTo: list() }),

  'knowledge.route': () =>
    z.object({ request: z.string().max(100_000), task: text(), context: list() }),
  'knowledge.list': nothing,
  'knowledge.switches': nothing,
  'knowledge.init': nothing,
  'knowledge.build': () => z.object({ fixTopics: flag() }),
  'knowledge.add': () =>
    z.object({
      id: z.string(),
      phrases: z.array(z.string().trim().min(1)).optional(),
      summary: text(),
      body: text(),
      dependsOn: list(),
      doc: text(),
      primary: z.enum(KINDS).optional(),
    }),
  'knowledge.rm': () => z.object({ id: z.string(), fallback: text() }),
  'knowledge.merge': nothing,
  'knowledge.plan': () => z.object({ delta: z.string() }),
  'knowledge.apply': () => z.object({ delta: z.string(), confirm: text() }),
  'knowledge.remind': () => z.object({ base: text() }),
  resume: () => z.object({ message: z.string().max(100_000).optional() }),
  'checklist.import': () => forSpec({ name: z.string() }),
  'checklist.archive': () => z.object({ name: z.string(), force: flag() }),
  'repo-map.list': nothing,
};

export type OperationName = keyof typeof CONTRACTS;
export type Input<Name extends OperationName> = z.infer<ReturnType<(typeof CONTRACTS)[Name]>>;
