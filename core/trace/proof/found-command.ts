import path from 'node:path';
import { Refusal } from '../../base/errors';
import { relativePath } from '../../base/paths';
import { isFolder } from '../../host/files';
import { change } from '../../session/change';
import { findAgentMarker } from '../../session/guards';
import type { Session } from '../../session/session';
import type { Project } from '../../specs/project';
import { IGNORE_FILE, ownFolder, SETTINGS_FILE } from '../../workspace/layout';
import { findRunner, type Runner } from './runners';

/** The runner that `prove` uses where no command is set. Refuses if it cannot run one. */
export async function requireRunner(session: Session, project: Project): Promise<Runner> {
  const report = privateReport(session, project);
  const runner = findRunner(project.snapshot.otherFiles, report);
  if (!runner || runner.needs) {
    const why = runner
      ? `${runner.name} needs ${runner.needs ?? ''} to write JUnit XML`
      : 'no test runner was found';
    throw new Refusal(
      'prove-unset',
      `No test command is set, and ${why}.`,
      `Run "specrill config set prove.command <command>" with one that writes JUnit XML.`,
      { next: `Put one that writes JUnit XML under "prove" in ${SETTINGS_FILE}.` },
    );
  }
  // An agent that may only call tools must not get a shell by editing a manifest.
  if (findAgentMarker(session.env))
    throw new Refusal(
      'prove-unset',
      `No test command is set, and an agent may run only one that is set. ${runner.name} was found.`,
      'Ask the user to add the lines that "specrill doctor" proposes.',
    );
  const folder = path.posix.dirname(runner.report);
  if (runner.report === report && !isFolder(path.resolve(project.root, folder)))
    await change(session, () => ({ writes: [], folders: [folder], result: {} }));
  return runner;
}

/** Where git would not ignore `.flow/tmp`, the report goes under the git directory. */
function privateReport({ layout }: Session, { root, snapshot }: Project): string | undefined {
  if (!layout.git || snapshot.file(IGNORE_FILE)) return undefined;
  const report = relativePath(
    root,
    path.join(ownFolder(layout, 'work-tree'), 'reports', 'junit.xml'),
  );
  // It becomes a word of a shell command.
  return /^[\w./-]+$/.test(report) ? report : 'junit.xml';
}
