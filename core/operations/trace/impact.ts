import { requireGit } from '../../session/guards';
import { openSession, type Caller } from '../../session/session';
import { readStatus } from '../../trace/citations/git-files';
import { loadChangedFiles } from '../../trace/impact/changed-files';
import { findImpact } from '../../trace/impact/impact';
import type { Input } from '../contracts';
import { requireProjectPath } from './project-path';

const ENOUGH = 20;

export function impact({ paths: typed = [], base, all = false }: Input<'impact'>, caller: Caller) {
  const session = openSession(caller);
  const git = requireGit(session);
  const paths =
    typed.length > 0 ? typed.map((path) => requireProjectPath(session, path)) : undefined;
  const status = base !== undefined || !paths ? readStatus(session.layout, git) : undefined;
  const changed = status && loadChangedFiles(git, status, base);
  return findImpact(session, { paths, changed, status, enough: all ? undefined : ENOUGH });
}
