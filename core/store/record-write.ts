import { matchLineEndings } from '../base/edits';
import { Refusal } from '../base/errors';
import { parseForRewrite, renderFlowJson } from '../formats/flow-json';
import type { JsonRecord } from '../formats/json';
import type { SourceFile } from '../workspace/source-file';
import { wholeText, writeText, type Write } from './write';

export type Fields = Readonly<Record<string, unknown>>;

/** Every key of a JSON file, to build its next version from. Refuses one that cannot be read. */
export function fieldsOf(
  file: SourceFile | undefined,
  read: (file: SourceFile) => JsonRecord<unknown>,
): Fields {
  if (!file) return {};
  wholeText(file);
  const [problem] = read(file).problems;
  if (problem) {
    const { line } = file.lines.positionAt(problem.span.start);
    throw new Refusal(
      'record-invalid',
      `${file.path}:${line + 1}: ${problem.message}.`,
      'Fix the file, then try again.',
    );
  }
  return parseForRewrite(file.text);
}

/** In flowctl's format, with the line endings of the file that it replaces. An undefined field is left out. */
export function writeRecord(path: string, before: SourceFile | undefined, fields: Fields): Write {
  return writeText(path, before, matchLineEndings(before?.text ?? '', renderFlowJson(fields)));
}
