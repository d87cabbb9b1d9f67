import path from 'node:path';
import { rootErrors, validateProject } from '../../rules/engine/validate';
import { openSession, readProject, type Caller } from '../../session/session';
import { findRoot } from '../../workspace/layout';
import type { Input } from '../contracts';

export async function validate({ spec }: Input<'validate'>, caller: Caller) {
  const session = openSession(caller);
  return validateProject(await readProject(session), session.git, spec);
}

export async function detect(_input: Input<'detect'>, caller: Caller) {
  const root = findRoot(path.resolve(caller.cwd));
  const issues = root ? rootErrors(await readProject(openSession(caller))) : [];
  return {
    exists: root !== undefined,
    valid: root !== undefined && issues.length === 0,
    path: root ? path.join(root, '.flow') : null,
    issues,
  };
}
