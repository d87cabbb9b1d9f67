import { findUnlanded } from '../dialects/flow/branches/unlanded';
import { openProject } from '../dialects/open';
import type { Project } from '../specs/project';
import { readProject, type Session } from './session';

/** The saved files, and which closes have not landed. Whoever asks what is ready needs both. */
export async function readProjectForWork(session: Session): Promise<Project> {
  const project = await readProject(session);
  const unlanded = await findUnlanded(project, session.git);
  return unlanded.size > 0 ? openProject(project.snapshot, unlanded) : project;
}
