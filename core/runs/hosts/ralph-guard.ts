import fs from 'node:fs';
import path from 'node:path';
import type { ToolCall } from './hook-payload';
import { invocationsIn, type Invocation } from './shell-commands';

// What an agent may not do under Ralph. The hook runs this, so nothing here may load a library.
// It reads commands as an honest agent writes them: a guardrail, and no sandbox.

export function findRalphDenial({ targets, command }: ToolCall, cwd: string): string | undefined {
  if (targets?.length === 0)
    return 'Under Ralph, a write is denied when its target file cannot be determined.';
  const reason = findProtected(targets ?? [], cwd) ?? judgeAll(invocationsIn(command), cwd);
  return reason && `Under Ralph, ${reason}.`;
}

const PROTECTED = new RegExp(
  `/(?:${[
    String.raw`\.claude/settings(?:\.local)?\.json|\.codex/(?:hooks\.json|config\.toml)`,
    String.raw`\.cursor/hooks\.json|\.github/hooks|\.dsh/specrill-hooks\.json|cordis\.patch\.yml`,
    String.raw`\.flow/(?:config\.json|specrill\.json|bin|review-receipts|receipts|reviews)`,
    String.raw`flowctl(?:\.py|\.cmd)?$|specrill/cli\.js|\.git/specrill`,
    String.raw`scripts/ralph|\$\{?REVIEW_RECEIPT_PATH\}?`,
  ].join('|')})(?:/|$)`,
  'i',
);

function findProtected(files: readonly string[], cwd: string): string | undefined {
  const found = files.find((file) => {
    const absolute = path.resolve(cwd, file);
    return [absolute, realPlace(absolute)].some((each) =>
      PROTECTED.test(each.replaceAll('\\', '/')),
    );
  });
  return found && `${found} may not be changed: it is used to check the work`;
}

function realPlace(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync(file);
  const folder = path.dirname(file);
  return folder === file ? file : path.join(realPlace(folder), path.basename(file));
}

function judgeAll(invocations: readonly Invocation[], start: string): string | undefined {
  let cwd = start;
  for (const invocation of invocations) {
    const reason = findProtected(invocation.redirected, cwd) ?? judge(invocation, cwd);
    if (reason) return reason;
    if (invocation.program === 'cd') cwd = path.resolve(cwd, invocation.args[0] ?? '.');
  }
  return undefined;
}

function judge({ file, program, args, prefix }: Invocation, cwd: string): string | undefined {
  if (prefix.some((word) => word.startsWith('MAX_REVIEW_ITERATIONS='))) return ROUNDS;
  if (/^(?:codex|copilot|claude|claude-code|cursor-agent|rp-cli)$/.test(program))
    return `${program} may not be called directly: the loop starts every worker and reviewer`;
  if (/^(?:flowctl|specrill)$/.test(program) || /specrill.*cli\.js$/.test(file))
    return judgeFlow(args);
  return findProtected(writtenBy(program, args), cwd);
}

const ROUNDS = 'review rounds may not be reset, raised or forced';

function judgeFlow(args: readonly string[]): string | undefined {
  const has = (flag: RegExp) => args.some((arg) => flag.test(arg));
  const verbs = args.filter((arg) => !arg.startsWith('-')).join(' ');
  if (has(/^(?:--help|-h)$/)) return undefined;
  if (/^(?:\w+ )?(?:reset-review-rounds|review-rounds reset)\b/.test(verbs)) return ROUNDS;
  if (/^(?:review |(?:\w+ )?\w+-review\b)/.test(verbs) && has(/^--force$/)) return ROUNDS;
  if (/^(?:config set|setup)\b/.test(verbs)) return 'settings and hooks may not be changed';
  if (/^(?:\w+ set-\w+-review-status|review defer)\b/.test(verbs))
    return 'only a reviewer may set the result of a review';
  if (
    /^done\b/.test(verbs) &&
    !(has(/^--summary(?:-file)?(?:=|$)/) && has(/^--evidence(?:-json)?(?:=|$)/))
  )
    return 'a task cannot be marked done without a summary and evidence. Leave that to the loop';
  return undefined;
}

function writtenBy(program: string, args: readonly string[]): readonly string[] {
  if (/^(?:cp|install|ln)$/.test(program)) return args.slice(-1);
  const inPlace =
    /^(?:sed|perl)$/.test(program) && args.some((arg) => /^-(?:\w*i|-in-place)/.test(arg));
  return inPlace || /^(?:tee|rm|mv|touch|truncate|chmod|unlink)$/.test(program) ? args : [];
}
