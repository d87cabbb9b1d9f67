import * as z from 'zod';
import { once } from '../base/memo';
import { parseJsonRecord, type JsonRecord } from '../formats/json';
import type { SourceFile } from './source-file';

/**
 * Makes a reader for one kind of JSON file, which parses each version once. A file that is absent,
 * unreadable or in conflict has no value and no problems here: other rules report those.
 * Building a schema takes time at each start, so that of a rare file is wrapped in `z.lazy`.
 */
export function recordReader<T>(
  schema: z.ZodType<T>,
): (file: SourceFile | undefined) => JsonRecord<T> {
  // Compiling the schema pays only over many files.
  const compiled = once(() => z.compile(schema));
  let uses = 0;
  const parse = (file: SourceFile): JsonRecord<T> =>
    file.isReadable ? parseJsonRecord(file.text, ++uses > 20 ? compiled() : schema) : NOTHING;
  return (file) => file?.derive(parse) ?? NOTHING;
}

const NOTHING = { problems: [] };
