import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../base/errors';
import { excerpt } from '../../base/prose';
import { chooseWorker } from '../../evidence/agents/backend';
import { planDigest } from '../../evidence/review/subject';
import { renderFlowJson } from '../../formats/flow-json';
import { markdownText } from '../../formats/markdown-text';
import { findStats, makeFolder, staysInside } from '../../host/files';
import { loadMemory } from '../../knowledge/memory/memory';
import { add } from '../../operations/knowledge/memory';
import { change } from '../../session/change';
import type { Spec } from '../../specs/project';
import { writeText } from '../../store/write';
import { notifyTrackerInLoop } from '../../trackers/sync/notify';
import { readAnswer } from '../shared/answers';
import { requireNoDenial } from '../shared/denial';
import { qaPrompt, qaSchema, type QaReport } from '../shared/prompts';
import { requireCleanTree, type Tick } from '../shared/runner';
import { liveCriteria, qaReceiptPath } from '../../steps/progress';
import { commitRecords, currentBranch, readSpec } from '../shared/spec-steps';
import { judgeQa } from './qa-verdict';

export async function qa(tick: Tick, id: string): Promise<string> {
  const { session, tools } = tick;
  await commitRecords(tick, id, `record ${id}`);
  const spec = await readSpec(tick, id);
  const start = await tools.git('rev-parse', 'HEAD');
  const folder = `.flow/tmp/qa-${id}`;
  const absolute = path.join(session.layout.root, folder);
  if (!staysInside(session.layout.root, absolute))
    throw new Refusal(
      'path-outside',
      `${folder} points outside the project.`,
      'Replace the symbolic link with a real folder.',
    );
  // What an earlier pass captured says nothing about this commit.
  fs.rmSync(absolute, { recursive: true, force: true });
  makeFolder(absolute);
  const backend = chooseWorker(spec, undefined, tick.options.worker);
  const reply = await tick.ask('worker', backend, qaPrompt(spec, folder));
  const report = readAnswer(reply.text, qaSchema);
  if (typeof report === 'string') requireNoDenial(reply, 'It gave no valid QA report');
  if (typeof report === 'string') return `the agent's QA report is not valid: ${report}`;
  await requireCleanTree(tick);
  // Commits of records alone, such as an agent's and its undo, leave the code that was tried.
  const isSameCode =
    (await tools.git('diff', '--name-only', start, 'HEAD', '--', ':/', ':!.flow')) === '';
  const head = isSameCode ? await tools.git('rev-parse', 'HEAD') : start;
  const captured = fs.readdirSync(absolute, { recursive: true, encoding: 'utf8' }).some((file) => {
    const stats = findStats(path.join(absolute, file));
    return stats?.isFile() && stats.size > 0;
  });
  const judged = judgeQa(
    spec.project.config.pipeline.qa === 'auto' ? whereItApplies(report) : report,
    liveCriteria(spec),
    captured,
  );
  if (judged.qa_outcome === 'BLOCKED') requireNoDenial(reply, 'QA could not be done');
  await change(session, ({ snapshot }, timestamp) => {
    const receipt = {
      type: 'qa_verdict',
      id,
      mode: backend.name,
      timestamp,
      head_sha: head,
      plan_sha256: planDigest(spec),
      branch: currentBranch(tick),
      ...judged,
    };
    return {
      writes: [
        writeText(qaReceiptPath(id), snapshot.file(qaReceiptPath(id)), renderFlowJson(receipt)),
      ],
      result: {},
    };
  });
  await recordBugs(tick, spec, judged.open_p0p1);
  await notifyTrackerInLoop(tick, {
    name: 'qa',
    id,
    text: `QA says ${judged.qa_outcome}.`,
    evidence: head,
  });
  await commitRecords(tick, id, `qa verdict ${id}`);
  return `QA says ${judged.qa_outcome}`;
}

/** With `auto`, QA is owed only where there is an interface and an app that starts. The agent finds out both. */
const whereItApplies = (report: QaReport): QaReport =>
  report.blocked && report.findings.length === 0
    ? { ...report, blocked: null, notApplicable: report.blocked }
    : report;

/** A serious finding outlives its pull request in the bug track, once. */
async function recordBugs(
  { session }: Tick,
  { id, project }: Spec,
  findings: QaReport['findings'],
): Promise<void> {
  if (!project.config.memory.enabled) return;
  for (const { severity, reason, file } of findings) {
    const title = excerpt(reason, 80);
    if (loadMemory(project.root).some((entry) => entry.title === title)) continue;
    const body = `Live QA of ${id} found this ${severity}: ${markdownText(reason)}`;
    await add(
      {
        track: 'bug',
        category: 'runtime-errors',
        title,
        body,
        module: file ?? undefined,
        tags: ['qa'],
      },
      session,
    );
  }
}
