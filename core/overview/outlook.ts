import { setImmediate } from 'node:timers/promises';
import { Refusal } from '../base/errors';
import type { Facts } from '../evidence/established/facts';
import { ifGitFails } from '../host/git';
import type { RunReport } from '../runs/report';
import { findActor, type Session } from '../session/session';
import type { Project, Spec } from '../specs/project';
import { loadStep } from '../steps/load-step';
import { loadPosition } from '../steps/position';
import type { Step } from '../steps/step';
import { findIdle } from './idle';
import type { Outlook } from './facts';

/** How many specs may wait for git at one time. */
const AT_ONCE = 8;

/** Each open spec's step is the one that `next <spec>` gives. They share `facts` and `runs`, which take most of the git calls. */
export async function loadOutlook(
  session: Session,
  project: Project,
  facts: Facts | undefined,
  runs: readonly RunReport[],
): Promise<Outlook> {
  const open = project.specs.filter(({ done, isCurrent }) => !done && !isCurrent);
  const [actor, position, idle] = await Promise.all([
    findActor(session),
    loadPosition(session.layout, session.git).catch(ifGitFails(undefined)),
    findIdle(open, session.git, runs, Date.now()),
  ]);
  const steps = new Map<string, Step>();
  const known = { facts, runs };
  async function add(from: Spec): Promise<void> {
    try {
      steps.set(from.id, await loadStep(session, project, { actor, position, from, known }));
    } catch (error) {
      // Its card has no step then, and `next` on that spec says why.
      if (!(error instanceof Refusal)) ifGitFails(undefined)(error);
    }
  }
  // Without git most steps would be wrong, and none could be taken.
  for (let start = 0; session.trusted && start < open.length; start += AT_ONCE) {
    await Promise.all(open.slice(start, start + AT_ONCE).map(add));
    await setImmediate();
  }
  return { steps, idle };
}
