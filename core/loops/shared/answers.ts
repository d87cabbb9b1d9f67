import type * as z from 'zod';
import { slice } from '../../base/text';
import { parseJsonRecord } from '../../formats/json';
import { parseOutline } from '../../formats/outline';

/** The JSON object in an agent's last code block, or its whole answer. Text says what is wrong with it. */
export function readAnswer<T extends object>(text: string, schema: z.ZodType<T>): T | string {
  const json = parseOutline(text)
    .blocks.filter(({ kind }) => kind === 'fence')
    .map((block) => slice(text, block).replace(/^.*\n|\n\s*[`~]+\s*$/g, ''))
    .findLast((content) => content.trimStart().startsWith('{'));
  const { value, problems } = parseJsonRecord(json ?? text, schema);
  return value && problems.length === 0 ? value : (problems[0]?.message ?? 'It has no JSON block');
}
