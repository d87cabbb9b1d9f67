import * as z from 'zod';
import { Refusal, UsageError } from '../../base/errors';
import { listPrs, requireBranchName, type ListedPr } from '../../host/gh';
import type { Tools } from '../../host/tools';
import type { Spec } from '../../specs/project';
import { evidenceOf, type PrEvidence } from './status-step';

/** What the pull requests from a spec's branch say of its work. */
export async function findPrEvidence(tools: Tools, spec: Spec): Promise<PrEvidence> {
  try {
    const states: ListedPr['state'][] = [];
    for (const { state, number } of await listPrs(tools, requireBranchName(spec.branch)))
      if (state !== 'MERGED' || !(await isPlanOnly(tools, number))) states.push(state);
    return evidenceOf(states);
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof UsageError)) throw error;
    // Reported as a status conflict if the answer matters.
    return 'unknown';
  }
}

const Changes = z.object({ files: z.array(z.object({ path: z.string() })) });
/** `gh` lists no more. */
const MAX_FILES = 100;

/** Merging a spec and its tasks delivers nothing. */
async function isPlanOnly(tools: Tools, number: number): Promise<boolean> {
  const { files } = await tools.ghJson(Changes, 'pr', 'view', String(number), '--json', 'files');
  return (
    files.length > 0 &&
    files.length < MAX_FILES &&
    files.every(({ path }) => /(?:^|\/)\.flow\/(?:specs|tasks)\//.test(path))
  );
}
