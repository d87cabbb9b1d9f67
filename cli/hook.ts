import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../core/base/errors';
import type { judgeWrite } from '../core/runs/guard';
import { findClaim, RUN_VERSION, type Claim } from '../core/runs/claim';
import { parseToolCall, renderReply, HOSTS, type ToolCall } from '../core/runs/hosts/hook-payload';
import { findRalphDenial } from '../core/runs/hosts/ralph-guard';
import type { Run } from '../core/runs/record';
import { isInScope, isProcessFile, writeTargetsOf } from '../core/runs/scope';
import { print } from './output';

// The pre-write hook, in a small bundle of its own. It passes a planned write by itself, and loads
// the rest of Specrill only for one that it may have to deny. Under Ralph it judges shell commands too.

async function findDenial(payload: string): Promise<string | undefined> {
  const isRalph = process.env.FLOW_RALPH === '1';
  let call: ToolCall;
  try {
    call = parseToolCall(payload);
  } catch (error) {
    if (isRalph || findClaim(process.cwd())) throw error;
    return undefined;
  }
  const { targets, input } = call;
  const cwd = call.cwd ?? process.cwd();
  const denial = isRalph ? findRalphDenial(call, cwd) : undefined;
  if (denial !== undefined || !targets) return denial;
  const claim = [cwd, ...targets.map((target) => path.dirname(path.resolve(cwd, target)))].reduce<
    Claim | undefined
  >((found, folder) => found ?? findClaim(folder), undefined);
  if (!claim) return undefined;

  const run = JSON.parse(fs.readFileSync(claim.file, 'utf8')) as Run;
  if ((run.version as number) !== RUN_VERSION) throw new Error('the run is from a newer Specrill');
  if (targets.length === 0) throw new Error('the tool call names no file');
  const landings = targets.flatMap((target) => writeTargetsOf(run, cwd, target));
  const paths = landings.filter((file) => file !== undefined);
  if (paths.length < landings.length)
    return `That write would land outside the work trees of the run of ${claim.task}.`;
  const code = paths.filter((file) => !isProcessFile(file));
  if (code.length === 0 || (!run.blocker && code.every((file) => isInScope(run, file))))
    return undefined;
  const guard = process.getBuiltinModule('node:module').createRequire(__filename)('./guard.js') as {
    judgeWrite: typeof judgeWrite;
  };
  return guard.judgeWrite(claim, code, input, process.env);
}

// A host lets a write through if its hook crashes, so every failure becomes a denial.
void (async () => findDenial(fs.readFileSync(0, 'utf8')))()
  .catch((error: unknown) => `Specrill's guard failed, so the write is denied: ${messageOf(error)}`)
  .then((denial) =>
    print(renderReply(HOSTS.find((host) => process.argv.includes(host)) ?? 'claude', denial)),
  );
