import * as z from 'zod';
import { slice } from '../../base/text';
import { parseJsonRecord } from '../../formats/json';
import { parseOutline } from '../../formats/outline';
import { AgentFailure } from '../agents/ask';
import { confidenceSchema, SEVERITIES, VERDICTS, type ReviewVerdict } from '../receipts';

const truncated = (limit: number) =>
  z
    .string()
    .trim()
    .min(1)
    .transform((text) => Array.from(text).slice(0, limit).join(''));

const findingSchema = z.object({
  severity: z.enum(SEVERITIES),
  confidence: confidenceSchema,
  classification: z.enum(['introduced', 'pre_existing']),
  title: truncated(240),
  body: truncated(4000),
  suggestion: truncated(4000).nullish().catch(undefined),
  path: z.string().nullish(),
  line: z.int().positive().nullish().catch(undefined),
  rIds: z.array(z.string()).nullish(),
});
export type NewFinding = z.infer<typeof findingSchema>;

const reportSchema = z.object({
  findings: z.array(findingSchema).max(100),
  unaddressed: z.array(z.string()).default([]),
  earlier: z
    .array(z.object({ ordinal: z.int(), status: z.enum(['fixed', 'not_fixed', 'withdrawn']) }))
    .default([]),
  criteria: z
    .array(
      z.object({
        id: z.string(),
        status: z.enum(['met', 'violated', 'n/a']),
        note: z.string().optional(),
      }),
    )
    .default([]),
});

/** What the reviewer said, before any of it is judged. */
export type Report = z.infer<typeof reportSchema> & { readonly verdict: ReviewVerdict };

/** Throws if the answer cannot be trusted to mean anything. `globals` are the G-IDs that it had to judge. */
export function readReport(text: string, globals: readonly string[]): Report {
  const garbage = (reason: string): never => {
    throw new AgentFailure('garbage', `The reviewer's answer cannot be used: ${reason}.`);
  };
  if (text.length > 1_000_000) garbage('it is over a million characters long');
  const blocks = parseOutline(text).blocks.filter(({ kind }) => kind === 'fence');
  // A tag in a fence is something that the reviewer quotes.
  const tags = [...text.matchAll(/<verdict>\s*(\w+)\s*<\/verdict>/g)].filter(
    ({ index }) => !blocks.some(({ start, end }) => start <= index && index < end),
  );
  const verdict =
    VERDICTS.find((each) => each === tags.at(-1)?.[1]) ?? garbage('it has no verdict');

  const json = blocks
    .map((block) => slice(text, block).replace(/^.*\n|\n[ \t]*[`~]+\s*$/g, ''))
    .findLast((content) => /"findings"\s*:/.test(content));
  // A bare verdict is taken at its word, unless the prose names findings that we could not count.
  if (json === undefined && /\bP[0-3]\b|severity|unaddressed|"findings"/i.test(text))
    garbage('its findings are not in a JSON block');
  const { value, problems } = parseJsonRecord(json ?? '{"findings": []}', reportSchema);
  const report =
    value && problems.length === 0 ? value : garbage(problems[0]?.message ?? 'its JSON is wrong');
  const criteria = globals.map(
    (id) => report.criteria.find((each) => each.id === id) ?? garbage(`it has no result for ${id}`),
  );
  return { ...report, criteria, verdict };
}
