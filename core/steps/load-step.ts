import { findUnlanded } from '../dialects/flow/branches/unlanded';
import { openProject } from '../dialects/open';
import { isSamePlace } from '../host/files';
import { isOvertaken, loadLiveRuns } from '../runs/record';
import type { Session } from '../session/session';
import type { Project, Spec } from '../specs/project';
import { findRoot, META_FILE } from '../workspace/layout';
import { findStep } from './find-step';
import { loadListedStep, nothingLeft } from './listed-steps';
import { firstAwaited, pickListedSpec, pickSpec } from './pick';
import type { Position } from './position';
import { CREATE_SPEC, GIT_INIT, INIT } from './spec-steps';
import { loadStanding, type Known } from './standing';
import type { Step } from './step';

export interface StepRequest {
  readonly actor: string;
  readonly position: Position | undefined;
  /** The one spec that was asked about, or those to pick from. */
  readonly from: Spec | readonly Spec[];
  readonly known?: Known;
}

/** The specs in `.flow/` come first, and those of other formats once they need nothing. */
export async function loadStep(
  session: Session,
  project: Project,
  request: StepRequest,
): Promise<Step> {
  const { from } = request;
  if ('id' in from)
    return from.supports('records')
      ? loadFlowStep(session, project, request)
      : loadListedStep(from);
  const own = from.filter((spec) => spec.supports('records'));
  if (own.length === from.length && findRoot(project.root) === project.root)
    return loadFlowStep(session, project, request);
  const hasFlow = own.length > 0 || project.snapshot.file(META_FILE) !== undefined;
  const step = hasFlow
    ? await loadFlowStep(session, project, { ...request, from: own })
    : undefined;
  if (step && step.name !== 'create-spec') return step;
  const listed = pickListedSpec(from.filter((spec) => !spec.supports('records')));
  return listed ? loadListedStep(listed) : (step ?? nothingLeft(project));
}

/** Picks a spec from the files, and loads the facts of that one alone. */
async function loadFlowStep(
  session: Session,
  project: Project,
  { actor, position, from, known }: StepRequest,
): Promise<Step> {
  const { layout } = session;
  if (project.specs.length === 0 && !project.snapshot.file(META_FILE)) return INIT;
  // Only git can say where a run stands, and an untrusted workspace has none.
  const runs = (session.git ? loadLiveRuns(layout) : []).filter(
    (run) => !isOvertaken(project, run),
  );
  const running = runs.find(({ root }) => isSamePlace(root, layout.root))?.task;
  const here = {
    actor,
    position,
    running: running !== undefined && project.task(running) ? running : undefined,
    runsElsewhere: new Map(
      runs.flatMap(({ task, root }) => (task === running ? [] : [[task, root]])),
    ),
  };
  const picked = 'id' in from ? from : pickSpec(from, here);
  if (!picked)
    return project.specs.length > 0
      ? CREATE_SPEC
      : { ...CREATE_SPEC, reason: 'There are no specs yet.' };
  const spec = here.running?.startsWith(`${picked.id}.`) ? picked : firstAwaited(picked);
  const standing = await loadStanding(session, await withLanding(session, spec), here, known);
  const step = findStep(standing);
  if (step.name === 'done' && !('id' in from))
    return loadFlowStep(session, project, {
      actor,
      position,
      from: from.filter((each) => each !== picked),
    });
  if (!layout.git && /^(?:review|work|gate)/.test(step.name)) return { ...GIT_INIT, spec: spec.id };
  return spec === picked
    ? step
    : { ...step, reason: `${picked.id} waits for ${spec.id}. ${step.reason}` };
}

/** A project knows whether a close has landed only where another spec depends on it. */
async function withLanding({ git }: Session, spec: Spec): Promise<Spec> {
  if (!spec.done) return spec;
  const { project } = spec;
  return (
    openProject(project.snapshot, await findUnlanded(project, git, [spec])).spec(spec.id) ?? spec
  );
}
