import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../core/base/errors';
import type { judgeWrite } from '../core/runs/guard';
import { findEnclosingClaim as findClaim } from '../core/runs/claim';
import { parseToolCall, renderReply, HOSTS, type ToolCall } from '../core/runs/hosts/hook-payload';
import { isHostsOwnFile } from '../core/runs/hosts/own-files';
import { findPersonDenial } from '../core/runs/hosts/person-commands';
import { findRalphDenial } from '../core/runs/hosts/ralph-guard';
import { isPlanned, isProcessFile, writeTargetsOf } from '../core/runs/scope';
import { print } from './output';

// The pre-write hook, in a small bundle of its own. It passes a planned write by itself, and loads
// the rest of Specrill only for one that it may have to deny. It also keeps an agent's shell
// from a person's commands, and under Ralph from more.

async function findDenial(payload: string): Promise<string | undefined> {
  const isRalph = process.env.FLOW_RALPH === '1';
  let call: ToolCall;
  try {
    call = parseToolCall(payload);
  } catch (error) {
    if (isRalph || findClaim(process.cwd())) throw error;
    return undefined;
  }
  const { targets, command } = call;
  const cwd = call.cwd ?? process.cwd();
  const isGuarded = () => isRalph || process.env.SPECRILL_AGENT === '1' || !!findClaim(cwd);
  const denial =
    (isRalph ? findRalphDenial(call, cwd) : undefined) ?? findPersonDenial(command, isGuarded);
  if (denial !== undefined || !targets) return denial;
  const claim = [cwd, ...targets.map((target) => path.dirname(path.resolve(cwd, target)))].reduce<
    ReturnType<typeof findClaim>
  >((found, folder) => found ?? findClaim(folder), undefined);
  if (!claim) return undefined;

  const { run } = claim;
  if (!run) throw new Error('the run is damaged, or from a newer Specrill');
  if (targets.length === 0) throw new Error('the tool call names no file');
  const isFree = (file: string | undefined) =>
    file !== undefined && (isProcessFile(file) || (!run.blocker && isPlanned(run, file)));
  const guarded = [claim.file, ...run.repositories.map(({ top }) => top)];
  const judged = targets.filter(
    (target) =>
      writeTargetsOf(run, cwd, target).some((file) => file !== undefined) ||
      !isHostsOwnFile(guarded, cwd, target, process.env),
  );
  if (judged.every((target) => writeTargetsOf(run, cwd, target).every(isFree))) return undefined;
  const guard = process.getBuiltinModule('node:module').createRequire(__filename)('./guard.js') as {
    judgeWrite: typeof judgeWrite;
  };
  return guard.judgeWrite(claim, { ...call, targets: judged }, cwd, process.env);
}

// A host lets a write through if its hook crashes, so every failure becomes a denial.
void (async () => findDenial(fs.readFileSync(0, 'utf8')))()
  .catch((error: unknown) => `Specrill's guard failed, so the write is denied: ${messageOf(error)}`)
  .then((denial) =>
    print(renderReply(HOSTS.find((host) => process.argv.includes(host)) ?? 'claude', denial)),
  );
