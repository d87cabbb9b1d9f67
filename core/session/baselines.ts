import { findBaselines } from '../dialects/flow/changed/load-baselines';
import { requireSpec } from '../specs/lookup';
import type { Project } from '../specs/project';
import { readProject, type Session } from './session';

/** For showing coverage: it knows what the tasks of this spec, or of all, were done against. */
export async function readProjectWithBaselines(session: Session, typed?: string): Promise<Project> {
  const project = await readProject(session);
  const specs = typed === undefined ? project.specs : [requireSpec(project, typed)];
  return project.withBaselines(await findBaselines(project, session.git, specs));
}
