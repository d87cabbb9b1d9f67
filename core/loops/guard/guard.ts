import path from 'node:path';
import { sha256 } from '../../base/digest';
import { Refusal } from '../../base/errors';
import { findEvidenceRoot } from '../../dialects/flow/evidence/folder';
import { openProject } from '../../dialects/open';
import { resolveCommits } from '../../history/refs';
import { commitPaths, unstagePaths } from '../../host/commit';
import { isFolder, isSamePlace, listFolder } from '../../host/files';
import { branchOf } from '../../host/git-folders';
import { openTools } from '../../host/tools';
import { describeUndone, saveUndone, type Undone } from '../../loop-state/undone';
import { findLiveRun } from '../../runs/record';
import { placeRun, storedFormOf } from '../../runs/stored/place';
import { storedSchema } from '../../runs/stored/schema';
import { runWrites } from '../../runs/stored/writes';
import { requireGit } from '../../session/guards';
import { readProject, sessionAt, type Session } from '../../session/session';
import { withStore, type Commit } from '../../store/store';
import { loadNotedWrites, planTurnNotes, TURN_VARIABLE } from '../../store/turn-writes';
import { turnsFolder, type Environment } from '../../workspace/layout';
import { loadSnapshot } from '../../workspace/scan';
import { planCorrections, type Allowance } from './allowed';
import { loadCommits, type Commits } from './commits';
import { RecordPlaces, SETTINGS, type Records } from './records';
import { loadTurns, newTurnId, removeTurn, saveTurn, turnFolder, type Turn } from './turn';

export interface GuardedStep extends Allowance {
  readonly spec: string;
  /** The root of the loop's own work tree. */
  readonly loop: string;
}

type Report = (undone: Undone) => void;

/** Lets an agent have its turn, and then undoes what it may not do to the records, however the turn ended. */
export async function guardTurn<Answer>(
  session: Session,
  step: GuardedStep,
  report: Report,
  ask: (env: Environment) => Promise<Answer>,
): Promise<Answer> {
  const turn = await beginTurn(session, step);
  const [ended] = await Promise.allSettled([
    ask({ [TURN_VARIABLE]: `${turn.id}:${turn.task ?? ''}` }),
  ]);
  const undone = await settle(session, turn);
  if (undone) report(undone);
  if (ended.status === 'rejected') throw ended.reason;
  // Either a person wants other gates or reviewers from now on, or the work relies on them.
  if (undone?.files.some((file) => SETTINGS.includes(file)))
    throw new Refusal(
      'records-changed',
      `The settings changed while an agent ran. ${describeUndone(undone)}`,
      'Make that change again if you want it, then run the loop again.',
    );
  return ended.value;
}

/** Does the same for the turns that a killed loop of this work tree left open. The caller holds its lease. */
export async function settleOpenTurns(session: Session, report: Report): Promise<void> {
  const { layout } = session;
  if (listFolder(turnsFolder(layout)).length === 0) return;
  for (const turn of await withStore(layout, () => loadTurns(layout))) {
    if (![turn.root, turn.loop].some((root) => isSamePlace(root, layout.root))) continue;
    const isHere = isSamePlace(turn.root, layout.root);
    const undone =
      isHere || isFolder(turn.root)
        ? await settle(isHere ? session : sessionIn(turn.root, session), turn)
        : await settle(session, onlyStateOf(turn, session));
    if (undone) report(undone);
  }
}

/** A relative state folder would be another one there. */
function sessionIn(root: string, session: Session): Session {
  const { env, layout } = session;
  const state = env.FLOW_STATE_DIR && path.resolve(layout.root, layout.state);
  return sessionAt(root, { ...session, cwd: root, env: { ...env, FLOW_STATE_DIR: state } });
}

/** Its work tree is gone, and the state that it shared is not. */
const onlyStateOf = (turn: Turn, { layout }: Session): Turn => ({
  ...turn,
  head: undefined,
  branch: undefined,
  run: undefined,
  records: {
    ...encode(new RecordPlaces(layout, turn.evidence).load(), layout.state, false),
    ...Object.fromEntries(Object.entries(turn.records).filter(([key]) => key.startsWith(STATE))),
  },
});

/** Stands for the state folder, whose path depends on the work tree. */
const STATE = '<state>';

const encode = (records: Records, state: string, withState = true) =>
  Object.fromEntries(
    [...records]
      .filter(([file]) => withState || !file.startsWith(`${state}/`))
      .map(([file, content]) => [file.replace(`${state}/`, STATE), content.toString('base64')]),
  );

const decode = ({ records }: Turn, state: string) =>
  new Map(
    Object.entries(records).map(([key, content]): [string, Buffer] => [
      key.replace(STATE, () => `${state}/`),
      Buffer.from(content, 'base64'),
    ]),
  );

async function beginTurn(session: Session, step: GuardedStep): Promise<Turn> {
  const { layout } = session;
  const [head] = await resolveCommits(requireGit(session), ['HEAD']);
  const evidence = findEvidenceRoot(await readProject(session));
  return withStore(layout, () => {
    const run = step.task === undefined ? undefined : findLiveRun(layout, step.task);
    const turn: Turn = {
      ...step,
      id: newTurnId(),
      root: layout.root,
      head,
      branch: layout.git && branchOf(layout.git),
      evidence,
      run: run && storedFormOf(run),
      records: encode(new RecordPlaces(layout, evidence).load(), layout.state),
    };
    saveTurn(layout, turn);
    return turn;
  });
}

/** Each step can be repeated, and the turn is forgotten last. */
async function settle(session: Session, turn: Turn): Promise<Undone | undefined> {
  const { layout } = session;
  const isAway = turn.branch !== undefined && turn.branch !== (layout.git && branchOf(layout.git));
  if (isAway && turn.isLeft) return undefined;
  const places = new RecordPlaces(layout, turn.evidence);
  const commits = await loadCommits(requireGit(session), turn, places);
  const { undone, files } = await withStore(layout, (commit) =>
    correct(session, { turn, places, commits, isAway }, commit),
  );
  // Without the loop's signal, since an interrupt must not leave this half done.
  const tools = openTools(layout.root, session.env);
  await unstagePaths(tools, files);
  if (!isAway)
    await commitPaths(
      tools,
      commits.own.filter((file) => files.includes(file)),
      "chore(flow): undo an agent's changes to the records",
    );
  await withStore(layout, () =>
    isAway && commits.own.length > 0
      ? saveTurn(layout, { ...turn, isLeft: true })
      : removeTurn(layout, turn.id),
  );
  return undone;
}

interface Settling {
  readonly turn: Turn;
  readonly places: RecordPlaces;
  readonly commits: Commits;
  /** Another branch is checked out than the turn's. */
  readonly isAway: boolean;
}

/** Returns the work tree's files that were wrong, there or in a commit. */
function correct({ layout }: Session, settling: Settling, commit: Commit) {
  const { turn, places, commits, isAway } = settling;
  const found = places.load();
  const expected = expectedRecords(layout, settling);
  const corrections = planCorrections(expected, found, turn).filter(
    ({ file }) => !turn.isLeft || commits.own.includes(file),
  );
  const inCommits = isAway
    ? []
    : planCorrections(expected, overlaid(expected, commits.committed), turn);
  const copies = new Map([
    ...inCommits.flatMap(({ file, isUndo }) =>
      isUndo ? [[file, commits.committed.get(file)] as const] : [],
    ),
    ...corrections.flatMap(({ file, isUndo }) =>
      isUndo ? [[file, found.get(file)] as const] : [],
    ),
  ]);
  const { id, spec, task } = turn;
  const undone = copies.size > 0 ? saveUndone(layout, id, { spec, task }, copies) : undefined;
  // The turns in other work trees may have begun with the wrong state.
  const shared = corrections
    .filter(({ file }) => places.isState(file))
    .map(({ file, content }) => ({ path: file, before: null, after: content?.toString() ?? null }));
  commit([...planTurnNotes(layout, {}, shared), ...planRunRevival(layout, turn, shared)]);
  for (const { file, content } of corrections) places.restore(file, content);
  const files = [...corrections, ...inCommits].map(({ file }) => file);
  return { undone, files: files.filter((file) => !places.isState(file)) };
}

/** As the turn found them, with what git and other writers have brought since. */
function expectedRecords(layout: Session['layout'], { turn, places, commits }: Settling): Records {
  const records = overlaid(decode(turn, layout.state), commits.brought);
  for (const note of loadNotedWrites(layout, turnFolder(layout, turn.id))) {
    const { file, before, after, agent } = note;
    const old = records.get(file);
    // An edit on top of the agent's would carry that along.
    const isClean = before === (old ? sha256(old.toString()) : null);
    const mayBeOwn = agent !== undefined && isSamePlace(agent, layout.root);
    if (mayBeOwn || !places.has(file) || !(isClean || places.isState(file))) continue;
    if (after === null) records.delete(file);
    else records.set(file, Buffer.from(after));
  }
  return records;
}

function overlaid(records: Records, changes: ReadonlyMap<string, Buffer | undefined>) {
  const result = new Map(records);
  for (const [file, content] of changes)
    if (content) result.set(file, content);
    else result.delete(file);
  return result;
}

/** A worker that finishes its own task ends its run as well. */
function planRunRevival(
  layout: Session['layout'],
  { run, task }: Turn,
  undone: readonly { path: string }[],
) {
  const { data } = storedSchema.safeParse(run);
  const isOwn = undone.some((write) => write.path.endsWith(`/${task ?? ''}.state.json`));
  if (!data || !layout.git || !task || !isOwn || findLiveRun(layout, task)) return [];
  const status = openProject(loadSnapshot(layout)).task(task)?.progress.status;
  return status === 'done' ? runWrites(layout, placeRun(data, layout.root, layout.git)) : [];
}
