import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { messageOf, Refusal } from '../base/errors';
import { excerpt, listed } from '../base/prose';
import { findStats } from '../host/files';
import type { Git } from '../host/git';
import { findGitFolders } from '../host/git-folders';
import { runProgram } from '../host/program';
import type { Environment } from '../workspace/layout';
import type { Probe } from './plan';
import { renderWords } from './shell';
import type { Survey } from './survey';

export interface ProbeOutcome {
  readonly status: 'passed' | 'failed' | 'void' | 'not-probed';
  readonly detail: string;
  /** The end of what a failed command printed. */
  readonly output?: string;
}

export interface ProbeContext {
  readonly survey: Survey;
  readonly git: Git | undefined;
  readonly env: Environment;
  readonly signal?: AbortSignal;
  readonly progress?: (text: string) => void;
}

/** Keeps the tools from downloading, prompting, watching or opening a browser. */
const QUIET = {
  CI: 'true',
  NO_COLOR: '1',
  BROWSER: 'none',
  PYTHONUNBUFFERED: '1',
  npm_config_offline: 'true',
  npm_config_yes: 'false',
  npm_config_update_notifier: 'false',
  COREPACK_ENABLE_NETWORK: '0',
  GOPROXY: 'off',
  GOTOOLCHAIN: 'local',
  CARGO_NET_OFFLINE: 'true',
  RUSTUP_AUTO_INSTALL: '0',
};
const READY =
  /\b(?:listening (?:on|at)|(?:server|app) (?:is )?(?:listening|running|started|ready)|(?:running|serving|ready) (?:on|at) +(?:https?:|port|\S*:\d)|ready in \d|Local: +http|startup complete|Starting development server at|Started \w+ in \d)/i;
const NOT_READY = /\b(?:error|not|failed|cannot|already)\b|^> /i;
/** The machine is at fault, not the project. */
const WRONG_HOST =
  /No module named '?pytest|GOPROXY=off|GOTOOLCHAIN=local|offline mode|--offline was specified|Network access disabled|rustup could not choose|toolchain .* is not installed|EADDRINUSE|address already in use/i;
const ERROR = /\berror\b|Error\b|not found|\bfail|cannot|No such/i;

export async function runProbes(
  probes: readonly Probe[],
  bench: ProbeContext,
): Promise<Map<Probe, ProbeOutcome>> {
  const outcomes = new Map<Probe, ProbeOutcome>();
  const cache = fs.mkdtempSync(path.join(os.tmpdir(), 'specrill-prime-'));
  const env = { ...bench.env, ...QUIET, PYTHONPYCACHEPREFIX: cache };
  try {
    for (const probe of probes.filter(({ skip }) => !skip)) {
      // Only a start needs the build's output. Tests that then cannot be listed prove nothing.
      const isBlocked = probe.after !== undefined && outcomes.get(probe.after)?.status !== 'passed';
      const blocked: ProbeOutcome = { status: 'not-probed', detail: 'the build has not passed' };
      const outcome =
        isBlocked && probe.step === 'boot' ? blocked : await runWatched(probe, { ...bench, env });
      outcomes.set(probe, isBlocked && outcome.status === 'failed' ? blocked : outcome);
    }
  } finally {
    fs.rmSync(cache, { recursive: true, force: true });
  }
  return outcomes;
}

async function runWatched(probe: Probe, bench: ProbeContext): Promise<ProbeOutcome> {
  bench.progress?.(
    `Running ${renderWords(probe.words)}${probe.folder === '.' ? '' : ` in ${probe.folder}`}`,
  );
  const before = await stampFiles(bench);
  const outcome = await runProbe(probe, bench).catch((error: unknown): ProbeOutcome => ({
    status: 'not-probed',
    detail: `it could not be started: ${messageOf(error)}`,
  }));
  if (bench.signal?.aborted)
    throw new Refusal('cancelled', 'The assessment was cancelled.', 'Run it again for a report.');
  const after = await stampFiles(bench);
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (file) => before.get(file) !== after.get(file),
  );
  if (changed.length === 0) return outcome;
  const detail = `it changed ${listed(changed, 4)}`;
  return outcome.status === 'failed'
    ? { ...outcome, detail: `${outcome.detail}; ${detail}` }
    : { status: 'void', detail };
}

async function runProbe(
  probe: Probe,
  { survey, env, signal }: ProbeContext,
): Promise<ProbeOutcome> {
  const ready = new AbortController();
  let [tail, signalLine] = ['', ''];
  const { how, code, stdout } = await runProgram({
    command: probe.words,
    cwd: path.join(survey.root, probe.folder),
    env,
    timeoutMs: probe.seconds * 1000,
    signal: signal ? AbortSignal.any([signal, ready.signal]) : ready.signal,
    onOutput(text) {
      const recent = stripVTControlCharacters(tail + text);
      tail = recent.slice(-8000);
      if (!probe.isService || signalLine) return;
      signalLine =
        recent.split('\n').find((line) => READY.test(line) && !NOT_READY.test(line)) ?? '';
      if (signalLine) ready.abort();
    },
  });
  if (signalLine) return { status: 'passed', detail: `it printed "${excerpt(signalLine)}"` };
  if (how === 'missing') return { status: 'not-probed', detail: 'the program is not installed' };
  const lines = tail
    .split(/\r?\n/)
    .filter((line) => line.trim() && !/^(?:> |npm (?:error|ERR!))/.test(line));
  const output = lines.slice(-15).join('\n');
  if (probe.isService && (how === 'timeout' || code === 0))
    return {
      status: 'not-probed',
      detail: `it printed no recognised ready message ${how === 'timeout' ? `in ${probe.seconds} s` : 'before it ended'}`,
    };
  if (how === 'timeout')
    return { status: 'failed', detail: `not finished after ${probe.seconds} s`, output };
  if (code === 0)
    return !probe.expect || probe.expect.test(stripVTControlCharacters(stdout))
      ? { status: 'passed', detail: 'exit 0' }
      : {
          status: 'failed',
          detail: probe.step === 'tests' ? 'it found no tests' : 'it printed nothing',
          output,
        };
  const lacking = lines.find((line) => WRONG_HOST.test(line));
  if (lacking)
    return {
      status: 'not-probed',
      detail: `this machine is not set up for it: ${excerpt(lacking, 160)}`,
    };
  // Node prints the source line of a throw above its message.
  const error =
    lines.find((line) => /^\w*Error\b/.test(line)) ??
    lines.find((line) => ERROR.test(line)) ??
    lines.at(-1);
  const ending = code === null ? 'ended by a signal' : `exit ${code}`;
  return { status: 'failed', detail: error ? `${ending}: ${excerpt(error, 200)}` : ending, output };
}

/** `git status`, with file times: a second write to a changed file leaves its status as it was. */
async function stampFiles({ survey, git }: ProbeContext): Promise<Map<string, string>> {
  const top = (git && findGitFolders(survey.root)?.top) ?? survey.root;
  const entries = git
    ? (await git.text(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']))
        .split('\0')
        .filter(Boolean)
    : survey.files.map((file) => `   ${file}`);
  return new Map(
    entries.map((entry) => {
      const stats = findStats(path.join(top, entry.slice(3)));
      return [entry.slice(3), `${entry.slice(0, 2)} ${stats?.size ?? ''} ${stats?.mtimeMs ?? ''}`];
    }),
  );
}
