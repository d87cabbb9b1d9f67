import { excerpt, listed } from '../base/prose';
import { runProgram, type Ended, type Launch } from '../host/program';
import { DEEPSEEK_STEP, findWhyOff } from '../runs/hosts/guard-off';
import { HOSTS, type Host } from '../runs/hosts/hook-payload';
import { hookEntry, serverEntries, type ServerEntry } from '../runs/hosts/host-entries';
import { findInstalledHook, findInstalledServer, hasHook } from '../runs/hosts/installed';
import type { Session } from '../session/session';
import { ok, orProblem, problem, unset, type Finding } from './finding';

/** Runs each host's hook as it is configured, and reads whether the host would. */
export const checkHooks = (session: Session) =>
  forEachHost(session, 'To guard an agent\'s writes, run "specrill setup <host>".', (host) =>
    checkHook(session, host),
  );

/** Starts each host's MCP server as it is configured. */
export const checkServers = (session: Session) =>
  forEachHost(session, 'To give an agent its tools, run "specrill setup <host>".', async (host) => {
    for (const entry of serverEntries(host)) {
      const finding = await checkServer(session, host, entry);
      if (finding.state !== 'ok') return finding;
    }
    return ok('');
  });

/** The worst state of the hosts that are set up. Those with nothing to add are only named. */
async function forEachHost(
  { layout: { root } }: Session,
  ifNone: string,
  check: (host: Host) => Promise<Finding>,
): Promise<Finding> {
  const findings = [];
  for (const host of HOSTS.filter((each) => hasHook(root, each)))
    findings.push({ host, ...(await orProblem(() => check(host))) });
  if (findings.length === 0) return unset(ifNone);
  const plain = findings.filter(({ text }) => text === '').map(({ host }) => host);
  const notes = findings.filter(({ text }) => text).map(({ host, text }) => `${host}: ${text}`);
  if (notes.length === 0) return ok(listed(plain));
  const states = findings.map(({ state }) => state);
  return {
    state: (['problem', 'unset'] as const).find((state) => states.includes(state)) ?? 'ok',
    text: [...notes, ...(plain.length > 0 ? [`It works for ${listed(plain)}.`] : [])].join(' '),
  };
}

const NOT_RUN = 'Set up, but not tried in an untrusted workspace.';
const setUpAgain = (host: Host) => `Run "specrill setup ${host}".`;

/** Under Ralph, every release of the hook denies this, with or without a run, and records nothing. */
const DENIED_CALL = { tool_name: 'Bash', tool_input: { command: 'flowctl done fn-1.1' } };

async function checkHook(session: Session, host: Host): Promise<Finding> {
  const { root } = session.layout;
  const off = (why: string) => problem(`The guard is off. ${why}`);
  const hook = findInstalledHook(root, host);
  const wanted = hookEntry(host);
  if (!hook)
    return unset(`${wanted.file} has a hook that setup did not write, which is not tried.`);
  const whyOff = findWhyOff(root, host, hook, session.env);
  if (whyOff) return off(whyOff);
  const missed = toolsOf(wanted.matcher ?? wanted.handler.matcher).filter(
    (tool) => !matches(hook.group.matcher, tool),
  );
  if (missed.length > 0)
    return problem(`The matcher in ${hook.file} leaves out ${listed(missed)}. ${setUpAgain(host)}`);
  if (!session.trusted) return unset(NOT_RUN);

  const ended = await ask(session, hook.command, { FLOW_RALPH: '1' }, [
    { ...DENIED_CALL, cwd: root },
  ]);
  if (!/"deny".*Ralph/.test(ended.stdout))
    return off(`The hook in ${hook.file} did not answer${causeOf(ended)} ${setUpAgain(host)}`);
  if (host === 'deepseek') return unset(`The hook answers. ${DEEPSEEK_STEP}`);
  return ok(
    hook.command.startsWith('node "')
      ? `It works, but ${hook.file} holds a path of this machine. For entries that can be committed, run "specrill setup ${host}".`
      : '',
  );
}

const toolsOf = (matcher: unknown) => (typeof matcher === 'string' ? matcher.split('|') : []);

function matches(matcher: unknown, tool: string): boolean {
  if (typeof matcher !== 'string' || matcher === '' || matcher === '*') return true;
  try {
    return new RegExp(`^(?:${matcher})$`).test(tool);
  } catch {
    return false;
  }
}

const LIST_TOOLS = [
  {
    id: 1,
    method: 'initialize',
    params: {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'specrill-doctor', version: '1' },
    },
  },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
].map((message) => ({ jsonrpc: '2.0', ...message }));

async function checkServer(session: Session, host: Host, entry: ServerEntry): Promise<Finding> {
  const server = findInstalledServer(session.layout.root, entry);
  if (!server) return unset(`Found no entry for Specrill in ${entry.file}. ${setUpAgain(host)}`);
  if (!session.trusted) return unset(NOT_RUN);
  const ended = await ask(session, server.command, server.env, LIST_TOOLS);
  return /"name":\s*"run_open"/.test(ended.stdout)
    ? ok('')
    : problem(`The server in ${entry.file} did not answer${causeOf(ended)} ${setUpAgain(host)}`);
}

const TIMEOUT_SECONDS = 30;

const ask = (
  { layout, env, signal }: Session,
  command: Launch['command'],
  added: Launch['env'],
  messages: readonly object[],
) =>
  runProgram({
    command,
    cwd: layout.root,
    env: { ...env, ...added },
    input: messages.map((message) => `${JSON.stringify(message)}\n`).join(''),
    timeoutMs: TIMEOUT_SECONDS * 1000,
    signal,
  });

function causeOf({ how, stderr }: Ended): string {
  if (how === 'timeout') return ` in ${TIMEOUT_SECONDS} seconds.`;
  if (how === 'missing') return ': its program is not on the PATH.';
  const line = /^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr.trim().split('\n')[0];
  return line ? `: ${excerpt(line, 200).replace(/\.$/, '')}.` : '.';
}
