import { excerpt } from '../base/prose';
import {
  checkboxesOf,
  loadChecklists,
  uncheckedOf,
  type Checklist,
} from '../knowledge/checklists/checklists';
import { phraseFinder } from '../knowledge/phrases';
import { loadLiveRuns } from '../runs/record';
import { loadRunStatus } from '../runs/run-status';
import { readProjectForWork } from '../session/readiness';
import type { Caller, Session } from '../session/session';
import type { Task } from '../specs/project';
import { holdsOf, type Hold } from '../specs/readiness';
import { wordsOf, type Words } from '../specs/similarity';
import { isSettled } from '../specs/status';

export interface Unfinished {
  readonly kind: 'run' | 'task' | 'checklist';
  readonly id: string;
  readonly title: string;
  readonly path: string | null;
  /** The words of the message that led to it. */
  readonly keywords: readonly string[];
  readonly remaining: readonly string[];
  /** Why it cannot go on now. */
  readonly waiting: readonly Hold[];
  readonly linkedSkill: string | null;
  readonly next: string;
}

const MAX_MATCHES = 10;

/** The unfinished work that a message is about, best first. If it names none, all that was begun. */
export async function findUnfinished(session: Session, message: string) {
  const project = await readProjectForWork(session);
  const runs = new Map(loadLiveRuns(session.layout).map((run) => [run.task, run]));
  const words = new Set([...wordsOf(message)].filter((word) => !FILLERS.has(word)));
  const find = phraseFinder(message);
  const wantsAll = message.trim() === '' || words.size === 0;

  const tasks = project.specs
    .flatMap((spec) => (spec.isOpen ? spec.tasks : []))
    .filter((task) => !isSettled(task) && !task.progress.written)
    .map((task) => {
      const run = runs.get(task.id);
      const named = [task.id, task.shortId].filter((id) => find(id)).slice(0, 1);
      const own = shared(words, `${task.title} ${run?.intent.request ?? ''}`);
      const keywords = [...new Set([...named, ...own, ...shared(words, task.spec.title)])];
      const begun = run !== undefined || task.progress.status !== 'todo';
      const score = 100 * named.length + own.length + keywords.length;
      return {
        keywords,
        begun,
        score,
        describe: () => describeTask(task, run !== undefined, session),
      };
    });
  const checklists = (await loadChecklists(project.root, session.git))
    .filter(({ importedAs }) => !importedAs)
    .map((checklist) => {
      const keywords =
        checklist.keywords.length > 0
          ? checklist.keywords.filter((keyword) => find(keyword))
          : shared(words, `${checklist.name} ${checklist.title}`);
      return {
        keywords,
        begun: true,
        score: 2 * keywords.length,
        describe: () => describeChecklist(checklist),
      };
    });

  const hits = [...tasks, ...checklists].filter(({ score, begun }) =>
    wantsAll ? begun : score > 0,
  );
  // Work that nobody has begun is offered only when it is named, or when nothing else fits.
  const likely = hits.filter(({ begun, score }) => begun || score >= 100);
  const best = (likely.length > 0 ? likely : hits).sort((a, b) => b.score - a.score);
  const matches: Unfinished[] = await Promise.all(
    best
      .slice(0, MAX_MATCHES)
      .map(async ({ keywords, describe }) => ({ ...(await describe()), keywords })),
  );
  const isClear = matches.length === 1 && matches[0]?.waiting.length === 0;
  const action = matches.length === 0 ? 'none' : isClear ? 'continue' : 'ask';
  return { action, matches, count: best.length, markdown: render(matches) };
}

/** They ask to go on, and say nothing about what with. */
const FILLERS = wordsOf(
  'continue resume finish go keep going carry back let lets s me my we i you please work working task tasks still there where was left off last up pick 继续 上次 任务 续上 次任 续任',
);

const shared = (words: Words, text: string) => [...wordsOf(text)].filter((word) => words.has(word));

type Described = Omit<Unfinished, 'keywords'>;

async function describeTask(task: Task, hasRun: boolean, caller: Caller): Promise<Described> {
  const { id, title, body } = task;
  const acceptance = body?.sections.find(({ name }) => name.startsWith('acceptance'));
  const step =
    hasRun && caller.trusted ? (await loadRunStatus({ task: id }, caller)).next : undefined;
  const waiting = holdsOf(task);
  const [hold] = step?.who === 'person' ? [] : waiting;
  return {
    kind: hasRun ? 'run' : 'task',
    id,
    title,
    path: body?.path ?? null,
    remaining: [
      ...(step ? [step.why] : []),
      ...(acceptance ? uncheckedOf(checkboxesOf(body, acceptance)) : []),
    ],
    waiting,
    linkedSkill: 'specrill-work',
    next: hold ? wayPast(hold) : (step?.command ?? `specrill anchor ${id}`),
  };
}

function wayPast({ kind, spec, task, ids: [first] }: Hold): string {
  switch (kind) {
    case 'question':
      return `ask the user, then: specrill question answer ${spec} ${first ?? ''} "<answer>"`;
    case 'blocked':
      return `once the user says that it is settled: specrill unblock ${task ?? spec}`;
    case 'approval':
      return `once its pull request is approved and merged, ask the user to run: specrill spec ready ${spec}`;
    case 'status':
    case 'unreadable':
      return 'specrill check';
    case 'dependency':
    case 'goal':
    case 'finished':
      return 'specrill next';
  }
}

function describeChecklist(checklist: Checklist): Described {
  const { name, title, file, steps, forUser, linkedSkill } = checklist;
  const open = uncheckedOf(steps);
  return {
    kind: 'checklist',
    id: name,
    title,
    path: file.path,
    remaining: [...open, ...forUser.map((text) => `For the user: ${text}`)],
    waiting: [],
    linkedSkill,
    next:
      open.length > 0 ? `read ${file.path}` : 'every step is ticked: "specrill checklist archive"',
  };
}

function render(matches: readonly Unfinished[]): string {
  const blocks = matches.map(({ kind, id, title, remaining, waiting, linkedSkill, next }) =>
    [
      `${id} (${kind}): ${excerpt(title, 120)}`,
      ...waiting.map(({ text }) => `  ${text}`),
      ...remaining.map((step) => `  - ${excerpt(step, 200)}`),
      ...(linkedSkill ? [`  Skill: ${excerpt(linkedSkill)}`] : []),
      `  Next: ${next}`,
    ].join('\n'),
  );
  const lead = matches.length > 1 ? ['Several match. Ask which one is meant.'] : [];
  return [...lead, ...blocks].join('\n\n') || 'No unfinished work matches.';
}
