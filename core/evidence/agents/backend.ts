import { firstFilled } from '../../base/collections';
import { Refusal } from '../../base/errors';
import { listed, quote } from '../../base/prose';
import type { Retry } from '../../base/ways';
import type { Spec, Task } from '../../specs/project';
import { reviewerOf, type ReviewContext } from '../../specs/review-policy';

export const BUILT_IN = ['codex', 'claude', 'copilot', 'cursor', 'rp'] as const;

/** What each built-in backend starts: the first that exists. */
export const PROGRAMS = {
  codex: ['codex'],
  claude: ['claude'],
  copilot: ['copilot'],
  cursor: ['cursor-agent'],
  rp: ['rpce-cli', 'rp-cli'],
};

/** An agent, written `backend[:model[:effort]]`. */
export interface Backend {
  readonly name: string;
  readonly model: string | undefined;
  /** The level as this host knows it, or `high`. */
  readonly effort: string;
  readonly namesEffort: boolean;
  readonly written: string;
  /** For one that the user configured under `agents`. */
  readonly command: string | readonly string[] | undefined;
}

export const chooseReviewer = (context: ReviewContext): Backend =>
  choose(
    context.spec,
    reviewerOf(context),
    'reviewer',
    'Pass --backend, or run "specrill config set review.backend"',
    reviewerChoice(context.spec),
  );

const NAMES = {
  codex: 'Codex',
  claude: 'Claude Code',
  copilot: 'GitHub Copilot CLI',
  cursor: 'Cursor Agent',
  rp: 'RepoPrompt',
};

/** The project's own agents come first. One may take the name of a built-in. */
function reviewerChoice({ project }: Pick<Spec, 'project'>): Retry {
  const { agents } = project.settings;
  const choices = [
    ...Object.entries(agents).map(([name, command]) => ({
      value: name,
      label: name,
      description: [command].flat().join(' '),
    })),
    ...BUILT_IN.filter((name) => !Object.hasOwn(agents, name)).map((name) => ({
      value: name,
      label: NAMES[name],
    })),
  ];
  const title = 'Select a reviewer (set "review.backend" in .flow/config.json to skip this step)';
  return { kind: 'retry', label: 'Choose a Reviewer', picks: { key: 'backend', title, choices } };
}

/** The flag, else the task's, the spec's, then `loops.worker`. */
export function chooseWorker(
  spec: Pick<Spec, 'project'> & Partial<Pick<Spec, 'agents'>>,
  task: Task | undefined,
  flag: string | undefined,
): Backend {
  const said = firstFilled([
    flag,
    task?.agents.worker,
    spec.agents?.worker,
    spec.project.settings.worker,
  ]);
  return choose(spec, said, 'worker', 'Pass --worker, or set loops.worker in .flow/specrill.json');
}

/** `how` tells the user how to set one. `way` lets them choose one in the editor. */
export function choose(
  { project: { settings } }: Pick<Spec, 'project'>,
  written: string | undefined,
  role: string,
  how: string,
  way?: Retry,
): Backend {
  const choices = `${how}, with one of ${listed([...BUILT_IN, ...Object.keys(settings.agents)], 12)}.`;
  if (written === undefined || /^(?:none|host|ask)$/i.test(written.trim()))
    throw new Refusal(
      'backend-unset',
      `No ${role} that Specrill can start is configured.`,
      choices,
      way && { next: 'Choose one.', ways: [{ ...way, isQuestion: true }] },
    );

  const { typed, model, effort } = parseBackend(written);
  const command = Object.hasOwn(settings.agents, typed) ? settings.agents[typed] : undefined;
  const name = command ? typed : typed.toLowerCase().replace(/^cursor-agent$/, 'cursor');
  // These come from repository files and become arguments, so none may look like an option.
  const isPlain = model === undefined || /^\w[\w.:/@[\]-]*$/.test(model);
  if (!isPlain || (!command && !BUILT_IN.some((each) => each === name)))
    throw new Refusal(
      'backend-unknown',
      `${quote(written)} is not a known backend.`,
      choices,
      way && { next: 'Correct that setting, or choose a reviewer for now.', ways: [way] },
    );
  const level = effort && ((command ? undefined : NEAREST[name]?.[effort]) ?? effort);
  const namesEffort = level !== undefined;
  return { name, model, effort: level ?? 'high', namesEffort, written: written.trim(), command };
}

const EFFORT = /^(?:none|minimal|low|medium|high|xhigh|max|ultra|)$/i;

/** For a level that a host lacks. Codex passes any level on to the model. */
const NEAREST: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  claude: { none: 'low', minimal: 'low', ultra: 'max' },
  copilot: { ultra: 'max' },
};

/** A model may hold colons, as in `codex:gpt-oss:20b`, so the last part is the effort only if it is a level or empty. */
export function parseBackend(written: string) {
  const [typed = '', ...rest] = written.trim().split(':');
  const effort = rest.length > 1 && EFFORT.test(rest.at(-1) ?? '') ? rest.pop() : undefined;
  return { typed, model: rest.join(':') || undefined, effort: effort?.toLowerCase() || undefined };
}
