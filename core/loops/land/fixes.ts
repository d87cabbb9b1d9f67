import { stripVTControlCharacters } from 'node:util';
import { unique } from '../../base/collections';
import { excerpt, shortCommit } from '../../base/prose';
import { chooseWorker } from '../../evidence/agents/backend';
import { failureOf } from '../../host/tools';
import { renderVerdictLine } from '../../loop-state/verdict-line';
import { notifyTrackerInLoop } from '../../trackers/sync/notify';
import { readAnswer } from '../shared/answers';
import type { Reply } from '../shared/denial';
import type { Tick } from '../shared/runner';
import { label, pushRecord, updateRecord, type Landing } from './actions';
import { checkOutHead, pushEdits } from './checkout';
import { isFailed } from './facts';
import { isOutage, readThreads, replyToThread, resolveThread } from './github';
import { ciFixPrompt, ciFixSchema, resolvePrompt, resolveSchema } from './prompts';
import { judgeThreads, needsAnswer, REPLY_MARK } from './threads';
import { MOVED, prNeedsHuman, type PrVerdict } from './verdict';

// The actions in which an agent edits the pull request's branch.

const MAX_LOG = 20_000;
const FIX_CYCLES = 2;

export const askWorker = ({ tick, project, specs }: Landing, prompt: string): Promise<Reply> =>
  tick.ask('worker', chooseWorker(specs[0] ?? { project }, undefined, tick.options.worker), prompt);

const stuck = ({ denial }: Reply, why: string) =>
  prNeedsHuman(denial ? `${why.replace(/\.$/, '')}. ${denial}` : why);

export async function fixCi(landing: Landing, why: string): Promise<PrVerdict> {
  const { tick, facts, settings } = landing;
  const { pr, record } = facts;
  if (!(await checkOutHead(tick, pr))) return MOVED;
  const failed = facts.checks.filter(isFailed);
  const runs = unique(failed.flatMap(({ link }) => /\/actions\/runs\/(\d+)/.exec(link)?.[1] ?? []));
  const logs: string[] = [];
  for (const run of runs) logs.push(await readLog(tick, run));
  const names = failed.map(({ name, link }) => `${name} ${link}`).join('\n');
  const reply = await askWorker(landing, ciFixPrompt(landing, names, logs));
  const answer = readAnswer(reply.text, ciFixSchema);
  if (typeof answer === 'string')
    return stuck(reply, `${why}, and the agent's diagnosis is not valid: ${answer}`);
  const summary = excerpt(answer.summary, 200);
  if (answer.diagnosis === 'unknown')
    return stuck(reply, `${why} and the agent found no cause: ${summary}`);

  const spent = (record.ci_fix_count ?? 0) + 1;
  const head = await pushEdits(tick, pr, pr.head, `fix(ci): ${excerpt(summary, 62)}`);
  if (head) {
    await updateRecord(landing, { ci_fix_count: spent, ...pushRecord(landing, head) });
    return { verdict: 'FIXING_CI', why: `pushed fix ${spent}/${settings.ciFixBudget}: ${summary}` };
  }
  if (answer.diagnosis === 'fixed')
    return stuck(reply, `${why}, and the agent's fix changed nothing`);
  if (runs.length === 0)
    return prNeedsHuman(`${why} outside GitHub Actions, so land cannot rerun it`);
  for (const run of runs) await tick.tools.gh('run', 'rerun', run, '--failed');
  const reruns = record.rerun_count ?? 0;
  await updateRecord(landing, {
    rerun_count: reruns + 1,
    ...(reruns > 0 && { ci_fix_count: spent }),
  });
  return { verdict: 'FIXING_CI', why: `reran a flaky check: ${summary}` };
}

/** A log may have expired, or its run may still be going. The agent is then told so. */
async function readLog({ tools }: Tick, run: string): Promise<string> {
  const command = ['gh', 'run', 'view', run, '--log-failed'];
  const ended = await tools.attempt(command);
  if (ended.code === 0) return stripVTControlCharacters(ended.stdout.slice(-MAX_LOG));
  if (isOutage(ended)) throw failureOf(command, ended);
  return failureOf(command, ended).message;
}

/** A thread is closed only behind a pushed change. One that is merely answered is its reviewer's to close. */
export async function resolve(landing: Landing): Promise<PrVerdict> {
  const { tick, specs, facts } = landing;
  const { tools } = tick;
  const { pr } = facts;
  if (!(await checkOutHead(tick, pr))) return MOVED;
  let { threads } = facts;
  let { head } = pr;
  const escalated = new Map<string, string>();
  for (let cycle = 0; cycle < FIX_CYCLES; cycle++) {
    const open = threads.filter((thread) => needsAnswer(thread) && !escalated.has(thread.id));
    if (open.length === 0) break;
    const turn = await askWorker(landing, resolvePrompt(landing, open));
    const answer = readAnswer(turn.text, resolveSchema);
    if (typeof answer === 'string')
      return stuck(turn, `the agent's answer to the review threads is not valid: ${answer}`);
    const pushed = await pushEdits(tick, pr, head, `fix: address the review of PR #${pr.number}`);
    if (pushed) await updateRecord(landing, pushRecord(landing, (head = pushed)));
    else if (turn.denial && answer.threads.some(({ outcome }) => outcome === 'fixed'))
      return stuck(turn, "the agent's fixes changed nothing");
    for (const { id } of open) {
      const said = answer.threads.find((each) => each.id === id);
      if (!said) continue;
      if (said.outcome === 'needs-human') escalated.set(id, excerpt(said.reply, 200));
      else if (said.outcome === 'answered')
        await replyToThread(tools, pr, id, `${said.reply}\n\n${REPLY_MARK}`);
      else if (pushed) {
        const reply = `${said.reply}\n\nChanged in ${shortCommit(pushed)}.\n\n${REPLY_MARK}`;
        await replyToThread(tools, pr, id, reply);
        await resolveThread(tools, pr, id);
      }
    }
    threads = await readThreads(tools, pr);
  }
  const judged = judgeThreads(facts.threads, threads);
  tick.say(renderVerdictLine(judged));
  const { fixed, threads: all, needs_human: left } = judged.fields;
  for (const { id } of specs)
    await notifyTrackerInLoop(tick, {
      name: 'resolvePr',
      id,
      text: `Resolved ${fixed} of ${all} review threads in ${pr.url}`,
      evidence: head,
    });
  return judged.verdict === 'NEEDS_HUMAN'
    ? label(landing, [`${left} of ${all} threads need a person`, ...escalated.values()].join(': '))
    : { verdict: 'RESOLVING', why: `resolved ${fixed} of ${all} threads` };
}
