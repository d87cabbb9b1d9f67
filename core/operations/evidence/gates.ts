import path from 'node:path';
import { UsageError } from '../../base/errors';
import { checkGate, classifyChanges, recordGate, runGate } from '../../evidence/gates';
import { triage, triageFields } from '../../evidence/triage';
import { renderFlowJson, renderTimestamp } from '../../formats/flow-json';
import { requireCommit, resolveCommits } from '../../history/refs';
import { replaceFile } from '../../host/replace-file';
import { requireGit } from '../../session/guards';
import { openSession, readProject, type Caller } from '../../session/session';
import { requireTask } from '../../specs/lookup';
import type { Input } from '../contracts';

export const check = (input: Input<'gate.check'>, caller: Caller) =>
  checkGate(openSession(caller), input);

export const receipt = (input: Input<'gate.receipt'>, caller: Caller) =>
  recordGate(openSession(caller), input);

export const run = (input: Input<'gate.run'>, caller: Caller) =>
  runGate(openSession(caller), input);

export const classify = ({ base }: Input<'gate.classify'>, caller: Caller) =>
  classifyChanges(openSession(caller), base);

export async function triageSkip(input: Input<'triage-skip'>, caller: Caller) {
  const session = openSession(caller);
  const git = requireGit(session);
  const base = input.base
    ? await requireCommit(git, input.base)
    : (await resolveCommits(git, ['main', 'master'])).find(Boolean);
  if (!base) throw new UsageError('There is no main or master branch. Pass --base.');
  const id = input.task ? requireTask(await readProject(session), input.task).id : 'branch';
  const head = await requireCommit(git, 'HEAD');
  const result = await triage(git, base, head);
  if (result.skip && input.receipt) {
    const file = path.resolve(caller.cwd, input.receipt);
    replaceFile(
      file,
      renderFlowJson({
        type: 'impl_review',
        id,
        ...triageFields(result, base, head, renderTimestamp(new Date())),
      }),
    );
  }
  return { ...result, verdict: result.skip ? 'SHIP' : 'REVIEW', source: 'deterministic', base };
}
