import { Refusal } from '../../base/errors';
import { excerpt, shortCommit } from '../../base/prose';
import { failureOf } from '../../host/tools';
import { readProject } from '../../session/session';
import type { Environment } from '../../workspace/layout';
import { updateRecord, type Landing } from './actions';
import { finishAfterMerge } from './after-merge';
import { checkOut, fetchBranch } from './checkout';
import { isOutage, readPr } from './github';
import { requireLandSettings } from './settings';
import { prNeedsHuman, type PrVerdict } from './verdict';

const VERDICT_TIMEOUT_MS = 600_000;

/** Merges the head that was checked, or nothing. What happened is read again, whatever gh's exit code. */
export async function merge(landing: Landing): Promise<PrVerdict> {
  const { tools, session } = landing.tick;
  const { pr } = landing.facts;
  // Without --delete-branch: a merge queue refuses it, and it would drop local commits.
  const pinned = [`${pr.number}`, '--squash', '--match-head-commit', pr.head];
  const command = [...mergeCommand(session.env), ...pinned];
  const objection = await askVerdictCommand(landing);
  if (objection) return objection;
  if (pr.isDraft) await tools.gh('pr', 'ready', `${pr.number}`);
  // Its spec may be closed already, so only this record would bring a later tick back to it.
  const [spec] = landing.facts.specs;
  if (spec) await updateRecord(landing, { tail_spec: spec });
  const ended = await tools.attempt(command);
  const after = await readPr(tools, pr.number);
  if (after.state === 'MERGED') return finishAfterMerge(landing, after, true);
  if (after.head !== pr.head)
    return {
      verdict: 'RESOLVING',
      why: `it has new commits since ${shortCommit(pr.head)} was checked, so it was not merged`,
    };
  if (ended.code === 0)
    return {
      verdict: 'QUEUED',
      why: 'it is in the merge queue: run land again once it has merged',
    };
  const { message } = failureOf(command, ended);
  return isOutage(ended) ? prNeedsHuman(message) : { verdict: 'BLOCKED', why: message };
}

function mergeCommand(env: Environment): string[] {
  const words = (env.FLOW_PR_MERGE_CMD?.trim() || 'gh pr merge').split(/\s+/);
  if (words.some((word) => /^--auto(?:=|$)/.test(word)))
    throw new Refusal(
      'merge-auto',
      'FLOW_PR_MERGE_CMD has --auto, which could merge commits that land has not checked.',
      'Remove --auto from it.',
    );
  return words;
}

/** The command is read and run on the base, so that a pull request cannot rewrite the command that approves it. */
async function askVerdictCommand({
  tick,
  facts,
  settings,
}: Landing): Promise<PrVerdict | undefined> {
  const { pr, specs } = facts;
  const base = await checkOut(tick, pr.base);
  const { snapshot } = await readProject(tick.session);
  const verdictCommand = requireLandSettings(snapshot).mergeVerdictCommand;
  if (!verdictCommand)
    return settings.mergeVerdictCommand
      ? prNeedsHuman(
          `land.mergeVerdictCommand is not set on ${pr.base}, the only place where it runs`,
        )
      : undefined;
  if ((await tick.tools.git('rev-parse', 'HEAD')) !== base)
    return prNeedsHuman(
      `land.mergeVerdictCommand cannot run while ${pr.base} differs from origin/${pr.base}`,
    );
  await fetchBranch(tick, pr.branch);
  const { code, stdout, stderr } = await tick.tools.attempt(['bash', '-c', verdictCommand], {
    timeoutMs: VERDICT_TIMEOUT_MS,
    onOutput: (text) => tick.session.output?.(text),
    env: {
      FLOW_HEAD_SHA: pr.head,
      FLOW_BASE_REF: pr.base,
      FLOW_PR_NUMBER: `${pr.number}`,
      FLOW_SPEC_ID: specs[0] ?? '',
    },
  });
  if (code !== 0) {
    const said = excerpt((stderr.trim() || stdout).slice(-200), 200);
    return prNeedsHuman(
      `land.mergeVerdictCommand failed: ${said || (code === null ? 'it was killed' : `exit ${code}`)}`,
    );
  }
  return (await fetchBranch(tick, pr.base)) === base
    ? undefined
    : { verdict: 'RESOLVING', why: `${pr.base} moved while land.mergeVerdictCommand ran` };
}
