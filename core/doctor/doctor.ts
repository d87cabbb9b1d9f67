import which from 'which';
import { counted, listed, quote } from '../base/prose';
import { requireApprovalMode } from '../config/approval-mode';
import { storedConfig } from '../config/flow-config';
import { readSettingsFile } from '../config/settings';
import { choose, PROGRAMS } from '../evidence/agents/backend';
import { literalText } from '../formats/markdown-text';
import { requireGhVersion } from '../host/gh-version';
import { openTools } from '../host/tools';
import { knowledgeOf } from '../knowledge/knowledge';
import {
  openSession,
  readProject,
  sessionToSetUp,
  type Caller,
  type Session,
} from '../session/session';
import type { Project } from '../specs/project';
import { reviewerOf } from '../specs/review-policy';
import { fieldsOf } from '../store/record-write';
import { findRunner } from '../trace/proof/runners';
import { requireSite } from '../trackers/connect';
import { findCredentials, missingToken } from '../trackers/credentials';
import { requireConfirmed } from '../trackers/hosts';
import { destinationOf, isActive, requireTrackerSettings } from '../trackers/settings';
import { sourcesOf } from '../trackers/sync/sync';
import { TRACKER_NAMES } from '../trackers/tracker';
import { findAnyRoot, findRoot, MANIFEST_FILE, SETTINGS_FILE } from '../workspace/layout';
import { ok, orProblem, problem, unset, type Finding } from './finding';
import { checkHooks, checkServers } from './hosts';

/** Says what is set up and what is missing. It starts no agent, and makes no request. */
export async function diagnose(caller: Caller, addedToTerminal: boolean) {
  const hasProject = findRoot(caller.cwd) !== undefined;
  const isOtherFormat = !hasProject && findAnyRoot(caller.cwd) !== undefined;
  const session =
    hasProject || isOtherFormat
      ? openSession({ ...caller, everyFormat: isOtherFormat })
      : sessionToSetUp(caller);
  const project = await readProject(session);
  const { snapshot, settings } = project;
  const has = (program: string) =>
    which.sync(program, { path: caller.env.PATH ?? caller.env.Path, nothrow: true }) !== null;
  const program = (name: string, without: string) =>
    has(name) ? ok('On the PATH.') : unset(`Not on the PATH. ${without}`);

  function agent(written: string | undefined, role: string, how: string): Finding {
    if (written === undefined || /^(?:|none|host|ask)$/i.test(written.trim())) return unset(how);
    const { name, command } = choose({ project }, written, role, how.replace(/\.$/, ''));
    if (typeof command === 'string') return ok(written);
    const programs =
      command?.slice(0, 1) ?? Object.entries(PROGRAMS).find(([each]) => each === name)?.[1] ?? [];
    return programs.some(has)
      ? ok(written)
      : problem(`Set to ${written}, but ${programs[0] ?? name} is not on the PATH.`);
  }

  const checks: Record<string, () => Finding | Promise<Finding>> = {
    Project: () =>
      hasProject || isOtherFormat
        ? ok(`${project.root}, with ${counted(project.specs.length, 'spec')}.`)
        : problem('There is no .flow or .Knowledge folder here or above. Run "specrill init".'),
    Git: () => gitOf(session),
    Settings() {
      storedConfig(snapshot);
      requireApprovalMode(snapshot);
      fieldsOf(snapshot.file(SETTINGS_FILE), readSettingsFile);
      return ok(snapshot.file(SETTINGS_FILE) ? SETTINGS_FILE : 'Using the defaults.');
    },
    specrill: () =>
      addedToTerminal
        ? ok("On the PATH of the editor's terminals.")
        : program(
            'specrill',
            'Agents need it. In VS Code, run "Specrill: Add CLI to Terminal PATH".',
          ),
    flock: () => program('flock', "Without it, Specrill cannot respect flowctl's locks."),
    async gh() {
      if (!session.trusted || !has('gh')) return program('gh', 'Pull requests and loops need it.');
      return ok((await requireGhVersion(openTools(project.root, caller.env))) ?? 'On the PATH.');
    },
    Gates: () =>
      Object.keys(settings.gates).length > 0
        ? ok(listed(Object.keys(settings.gates)))
        : unset(
            `No gate is configured, and loops need one. Add "gates": {"test": "<command>"} to ${SETTINGS_FILE}.`,
          ),
    Proof: () => proofIn(project),
    Reviewer: () =>
      agent(
        reviewerOf({ spec: { project }, env: caller.env }),
        'reviewer',
        'For reviews, run "specrill config set review.backend <name>".',
      ),
    Worker: () =>
      agent(settings.worker, 'worker', `For loops, set loops.worker in ${SETTINGS_FILE}.`),
    Hooks: () => checkHooks(session),
    MCP: () => checkServers(session),
    Knowledge: () => knowledgeIn(project),
    Tracker: () => trackerOf(session, project),
    Lenses: () =>
      project.config.artifacts.html.enabled
        ? ok('Written with each plan and pull request.')
        : unset('Written when you ask, with "specrill lens".'),
  };
  const findings = [];
  for (const [name, check] of Object.entries(checks))
    if (hasProject || /^(?:Project|Git)$/.test(name) || (isOtherFormat && name === 'Proof'))
      findings.push({ name, ...(await orProblem(check)) });
  return {
    ok: findings.every(({ state }) => state !== 'problem'),
    findings,
    markdown: [
      '| | | |',
      '| --- | --- | --- |',
      ...findings.map(({ state, name, text }) => `| ${state} | ${name} | ${literalText(text)} |`),
    ].join('\n'),
  };
}

const OLDEST_GIT = [2, 31] as const;

async function gitOf({ git, trusted }: Session): Promise<Finding> {
  if (!trusted)
    return unset(
      'Git is not run in an untrusted workspace, so R-ID renumbering is not fully checked.',
    );
  if (!git)
    return unset(
      'This is not a git repository, so R-ID renumbering is not fully checked. Run "git init".',
    );
  const printed = await git.text(['version']);
  const version = /(\d+)\.(\d+)[.\d]*\d/.exec(printed);
  if (!version) return problem(`Cannot find a version in ${quote(printed.trim())}.`);
  if ((Number(version[1]) - OLDEST_GIT[0] || Number(version[2]) - OLDEST_GIT[1]) < 0)
    return problem(
      `Found version ${version[0]}, but ${OLDEST_GIT.join('.')} or later is required. Update git.`,
    );
  const { code, stdout, stderr } = await git.run(['rev-parse', '--is-shallow-repository']);
  if (code !== 0) return problem(stderr.trim().split('\n')[0] || `git exited with ${code}.`);
  return stdout.toString().trim() === 'true'
    ? problem(
        'The clone is shallow, so R-ID renumbering is not fully checked. Run "git fetch --unshallow".',
      )
    : ok(version[0]);
}

function proofIn({ settings: { prove }, snapshot }: Project): Finding {
  if (prove.command !== undefined) return ok(prove.command);
  const runner = findRunner(snapshot.otherFiles);
  const { command = '<command>', report = '<its JUnit XML>' } = runner ?? {};
  const lines = `"prove": {"command": ${JSON.stringify(command)}, "report": "${report}"}`;
  if (runner && !runner.needs)
    return unset(
      `Found ${runner.name}, which "specrill prove" will run. For agents to run it too, add ${lines} to ${SETTINGS_FILE}.`,
    );
  const first = runner?.needs ? `install ${runner.needs} and ` : '';
  const found = runner ? `Found ${runner.name}.` : 'Found no test runner.';
  return unset(`${found} To see which criteria hold, ${first}add ${lines} to ${SETTINGS_FILE}.`);
}

function knowledgeIn(project: Project): Finding {
  if (!project.snapshot.file(MANIFEST_FILE))
    return unset('To route topics into tasks, run "specrill knowledge init".');
  const { manifest, topics } = knowledgeOf(project);
  return manifest.readable
    ? ok(`${counted(topics.size, 'topic')}.`)
    : problem(`${MANIFEST_FILE} cannot be read. Run "specrill check".`);
}

async function trackerOf(session: Session, { snapshot }: Project): Promise<Finding> {
  if (!isActive(snapshot)) return unset('To mirror specs to issues, run "specrill tracker setup".');
  const tracker = requireTrackerSettings(snapshot);
  const site = requireSite(tracker, session.env);
  const named = `${TRACKER_NAMES[tracker.type]}, ${destinationOf(tracker).project} at ${site}.`;
  requireConfirmed(session.layout, session.env, tracker.type, site);
  if (!session.trusted) return unset(`${named} It is not used in an untrusted workspace.`);
  return (await findCredentials(tracker.type, site, sourcesOf(session)))
    ? ok(named)
    : problem(`There is no token for ${site}. ${missingToken(tracker.type, session.env)}`);
}
