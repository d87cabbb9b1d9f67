import { checkSaved, type CheckResult } from '../../rules/engine/check-saved';
import { openSession, readProject, type Caller } from '../../session/session';
import { loadCitations } from '../../trace/citations/citation-index';
import type { Input } from '../contracts';

export async function check(input: Input<'check'>, caller: Caller): Promise<CheckResult> {
  const session = openSession(caller);
  const fixes = input.fix
    ? await (await import('../../rules/engine/fix-saved')).fixSaved(session, input)
    : { fixed: [] };
  const citations = loadCitations(session.layout, session.git);
  const project = await readProject(session);
  const { checked, ...found } = await checkSaved(project, session.git, input, citations);
  return { ...found, ...fixes, checked };
}
