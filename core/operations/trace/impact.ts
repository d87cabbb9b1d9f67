import { openSession, type Caller } from '../../session/session';
import { loadChangedFiles } from '../../trace/impact/changed-files';
import { findImpact } from '../../trace/impact/impact';
import type { Input } from '../contracts';
import { requireHistory, requireProjectPath } from './project-path';

export function impact({ paths: typed = [], base, all = false }: Input<'impact'>, caller: Caller) {
  const session = openSession(caller);
  const git = requireHistory(session);
  const paths =
    typed.length > 0 ? typed.map((path) => requireProjectPath(session, path)) : undefined;
  const changed =
    base !== undefined || !paths ? loadChangedFiles(session.layout, git, base) : undefined;
  return findImpact(session, { paths, changed }, all);
}
