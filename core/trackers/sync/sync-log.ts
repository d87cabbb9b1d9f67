import { appendBlock, insert, type TextEdit } from '../../base/edits';
import { trimSpan } from '../../base/text';
import { markdownText } from '../../formats/markdown-text';
import type { Section } from '../../formats/sections';
import type { SourceFile } from '../../workspace/source-file';

export const findSyncLog = (file: SourceFile): Section | undefined =>
  file.sections.find(({ name, heading }) => name === 'sync log' && heading.level === 2);

/** One line, in which nothing is markup. */
export const renderEntry = (time: string, who: string, where: string, text: string): string =>
  `- ${markdownText(time)} — **${markdownText(who)} (${where})**: ${markdownText(text)}`;

/** Leaves out the entries that the spec has, however they have been wrapped or escaped since. */
export function addToSyncLog(file: SourceFile, entries: readonly string[]): TextEdit[] {
  const known = comparable(file.text);
  const lines = entries.filter((entry) => !known.includes(comparable(entry))).join('\n');
  if (lines === '') return [];
  const log = findSyncLog(file);
  if (!log) return [appendBlock(file.text, `## Sync Log\n\n${lines}\n`)];
  const { start, end } = trimSpan(file.text, log);
  return [start === end ? insert(log.start, `\n\n${lines}`) : insert(end, `\n${lines}`)];
}

export const comparable = (text: string): string =>
  text.replace(/[\s\\\p{Cc}]+/gu, '').toLowerCase();
