import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { excerpt } from '../base/prose';
import { parseJsonRecord } from '../formats/json';

/** How one tick of a loop ended. */
export interface Verdict {
  readonly loop: string;
  readonly verdict: string;
  /** `spec`, `stage`, `reason`, `pr` and the like. A `-` is left out. */
  readonly fields: Readonly<Record<string, string>>;
}

/** Any word may be their verdict: flow-next adds new ones. */
const LOOPS = ['PILOT', 'LAND', 'WORK', 'RALPH', 'RESOLVE_PR'];

const KEYS: Readonly<Record<string, readonly string[]>> = {
  land: ['prs', 'pr', 'reason'],
  'resolve-pr': ['threads', 'fixed', 'needs_human'],
  ralph: ['run', 'reason'],
};

/** No escaping is defined, so a value loses whatever could end it, or pass for another verdict. */
export function renderVerdictLine({ loop, verdict, fields }: Verdict): string {
  const pairs = (KEYS[loop] ?? ['spec', 'stage', 'reason']).map((key) => {
    const value = excerpt(fields[key] ?? '', 600)
      .replaceAll('"', "'")
      .replaceAll('_VERDICT=', '_VERDICT ');
    return key === 'reason' ? `${key}="${value}"` : `${key}=${value.replaceAll(' ', '_') || '-'}`;
  });
  return [`${loop.toUpperCase().replace('-', '_')}_VERDICT=${verdict}`, ...pairs].join(' ');
}

/** The last verdict line of a transcript. One quoted in a sentence, or a template of one, is not a verdict. */
export function findLastVerdict(transcript: string): Verdict | undefined {
  const lines = transcript.split(/[\r\n]+/).filter((line) => line.includes('_VERDICT'));
  return lines.flatMap(ownWords).map(parseVerdictLine).findLast(Boolean);
}

const eventSchema = z.union([
  z.object({ type: z.literal('result'), result: z.string() }).transform(({ result }) => result),
  z
    .object({ item: z.object({ type: z.literal('agent_message'), text: z.string() }) })
    .transform(({ item }) => item.text),
]);

/** Claude Code and Codex can log one JSON event per line. Only the agent's answer counts, not what its tools printed. */
const ownWords = (line: string) =>
  (line.startsWith('{') ? (parseJsonRecord(line, eventSchema).value ?? '') : line).split('\n');

export function parseVerdictLine(line: string): Verdict | undefined {
  const bare = stripVTControlCharacters(line.slice(0, 4000))
    .replace(/^[\s>*`•⏺-]+/, '')
    .replace(/[\s*`]{1,20}$/, '');
  const [, name = '', verdict = '', rest = ''] =
    /^([A-Z_]+)_VERDICT ?= ?([A-Z_]+)(?:\s+(.*))?$/.exec(bare) ?? [];
  // A reason is free text, and may itself quote a placeholder.
  const isTemplate = /(?:^|\b(?:spec|pr|prs|threads)=)<\w/.test(rest.replace(/reason=".*"/, ''));
  if (!LOOPS.includes(name) || isTemplate) return undefined;
  // No escaping is defined, so a quoted value runs to the last quote that ends a field.
  const pairs = [...rest.matchAll(/(\w+)=(?:"(.*)"(?=(?:\s+\w+=\S*)*$)|(\S*))/g)].map(
    ([, key = '', quoted, plain = '']) => [key, quoted ?? plain] as const,
  );
  const fields = {
    ...shorthand(verdict, rest),
    ...Object.fromEntries(pairs.filter(([, value]) => value !== '-' && value !== '')),
  };
  return { loop: name.toLowerCase().replace('_', '-'), verdict, fields };
}

/** `ASKED fn-1 (2)`, `BLOCKED fn-2 by fn-1`, `TRIAGED fn-1 needs-spec`. */
function shorthand(verdict: string, rest: string): Record<string, string> {
  const [, spec, detail = ''] = /^([^\s=]+)(?:\s+([^=]*))?$/.exec(rest) ?? [];
  if (!spec) return {};
  const count = /^\((\d+)\)$/.exec(detail)?.[1];
  const reason = count ? `${count} open` : detail.replace(/^by /, 'blocked by ');
  const stage = verdict === 'ASKED' ? 'ask' : verdict === 'TRIAGED' ? 'triage' : '';
  return { spec, ...(stage && { stage }), ...(reason && { reason }) };
}
