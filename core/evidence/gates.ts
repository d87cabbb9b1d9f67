import path from 'node:path';
import { unique } from '../base/collections';
import { UsageError } from '../base/errors';
import { relativePath } from '../base/paths';
import { findMergeBase, requireCommit } from '../history/refs';
import { loadWorkTree } from '../history/work-tree';
import { runProgram } from '../host/program';
import { change } from '../session/change';
import { isAutonomous, requireGit, requirePerson, requireTrust } from '../session/guards';
import { readProject, type Session } from '../session/session';
import type { Write } from '../store/write';
import { withTestsRecorded } from '../trace/proof/watch-command';
import { planFailure, planPass } from './failed-gates';
import { findReasonToRun, planGreenReceipt, requireGateId } from './green-receipts';
import { gateClassOf } from './path-classes';
import { describeUncommitted, loadTreeState, pathsBetween } from './tree-state';

export interface GateRequest {
  readonly gate: string;
  /** Replaces the configured command. */
  readonly command?: string;
}

async function openGate(session: Session, { gate, command: typed }: GateRequest) {
  requireGateId(gate);
  requireTrust(session);
  const { gates } = (await readProject(session)).settings;
  const command = typed ?? (Object.hasOwn(gates, gate) ? gates[gate] : undefined);
  if (!command?.trim())
    throw new UsageError(
      `The gate "${gate}" has no command. Pass --command, or add it under "gates" in .flow/specrill.json.`,
    );
  const tree = await loadTreeState(session.layout, session.git);
  // A receipt does not say who wrote it, and a loop's worker can write any file.
  const reasonToRun = isAutonomous(session)
    ? 'green receipts are never used in a loop'
    : findReasonToRun({
        root: session.layout.root,
        gate,
        command,
        tree,
        env: session.env,
        now: Date.now(),
      });
  return { gate, command, tree, reasonToRun, sha8: tree.head?.slice(0, 8) ?? null };
}

export async function checkGate(session: Session, request: GateRequest) {
  const { gate, reasonToRun, sha8 } = await openGate(session, request);
  return {
    honored: reasonToRun === undefined,
    gate_id: gate,
    reason: reasonToRun ?? 'it passed on this commit with this command',
    sha8,
  };
}

/** Takes a person's word that the command passed, as flowctl does. `runGate` does not. */
export async function recordGate(session: Session, request: GateRequest) {
  requirePerson(session, 'Use "specrill gate run", which runs the gate and records the result.');
  const { gate, command, tree, sha8 } = await openGate(session, request);
  if (!tree.head)
    throw new UsageError(
      'Cannot write a green receipt: the repository has no commits. Commit first.',
    );
  const reason = describeUncommitted(tree);
  return reason
    ? { written: false as const, reason }
    : {
        written: true as const,
        sha8,
        ...(await writeGreenReceipt(session, gate, command, tree.head)),
      };
}

const writeGreenReceipt = (session: Session, gate: string, command: string, head: string) =>
  change(session, ({ root }, now) => {
    const { record, path: file, writes } = planGreenReceipt(root, gate, command, head, now);
    return {
      writes: [...writes, ...planPass(session.layout, gate, command)],
      result: { ...record, path: file },
    };
  });

export async function runGate(session: Session, request: GateRequest) {
  const { gate, command, tree, reasonToRun, sha8 } = await openGate(session, request);
  const result = { gate_id: gate, sha8, skipped: false, passed: true, written: false };
  if (reasonToRun === undefined)
    return {
      ...result,
      skipped: true,
      message: `GATE_SKIPPED:${gate}:green-receipt ${sha8 ?? ''} passed on this commit with this command`,
    };

  const { layout, git, env, signal, output = () => undefined } = session;
  const { how, code } = await withTestsRecorded(session, { source: 'gate', command }, () =>
    runProgram({ command, cwd: layout.root, env, signal, onOutput: output }),
  );
  const after = await loadTreeState(layout, git);
  const record = (plan: () => Write[]) => change(session, () => ({ writes: plan(), result: {} }));
  const { head } = tree;
  if (how === 'exit' && code !== 0 && head && head === after.head && tree.dirty.length === 0)
    await record(() => planFailure(layout, gate, command, head));
  if (how !== 'exit' || code !== 0)
    return {
      ...result,
      passed: false,
      exit_code: code,
      message: `GATE_FAILED:${gate} ${code === null ? 'was stopped' : `exited with ${code}`}`,
    };
  const whyNoReceipt = !tree.head
    ? 'there is no commit'
    : (describeUncommitted(tree) ??
      (after.head !== tree.head || after.dirty.length > 0
        ? 'the tree changed while it ran'
        : undefined));
  if (tree.head && !whyNoReceipt) await writeGreenReceipt(session, gate, command, tree.head);
  else if (planPass(layout, gate, command).length > 0)
    await record(() => planPass(layout, gate, command));
  return {
    ...result,
    written: !whyNoReceipt,
    exit_code: 0,
    message: `GATE_PASSED:${gate}${whyNoReceipt ? `, with no receipt: ${whyNoReceipt}` : ` ${sha8 ?? ''}`}`,
  };
}

/** `tier-b` if nothing since the base, committed or not, needs the full gates. */
export async function classifyChanges(session: Session, base: string) {
  const git = requireGit(session);
  const from = await findMergeBase(git, await requireCommit(git, base));
  if (!from) throw new UsageError(`${base} and HEAD have no commit in common.`);
  const { root, git: folders } = session.layout;
  const changed = unique([
    ...(await pathsBetween(git, from, 'HEAD')),
    ...(await loadWorkTree(git, { untracked: true })).changed,
  ]);
  const paths = changed
    .map((file) => relativePath(root, path.join(folders?.top ?? root, file)))
    .map((file) => ({ path: file, class: gateClassOf(file) }));
  const decisive = paths.find((each) => each.class !== 'safe');
  const safe = paths.length > 0 && !decisive;
  return {
    tier: safe ? 'tier-b' : 'full',
    reason: safe
      ? 'only documents changed'
      : decisive
        ? `${decisive.path} changed`
        : 'nothing changed',
    paths,
  };
}
