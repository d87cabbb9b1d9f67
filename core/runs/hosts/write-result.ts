import { matchLineEndings } from '../../base/edits';
import { isRecord } from '../../base/collections';

/** A file's text, null for no file, or undefined where it cannot be known. */
type Content = string | null | undefined;

/** By target, what a tool call would leave there. `read` gives a target's content before it. */
export function predictWrite(
  tool: string,
  input: unknown,
  targets: readonly string[],
  read: (target: string) => Content,
): Map<string, Content> {
  const fields = isRecord(input) ? input : {};
  const patch = [input, fields.command, fields.input, fields.patch]
    .flat()
    .find((each): each is string => typeof each === 'string' && each.includes('*** Begin Patch'));
  if (patch !== undefined && fields.file_path === undefined) return applyPatch(patch, read);
  const whole = [fields.content, fields.contents, fields.file_text].find(isText);
  const edits = [fields.edits ?? fields.replacements ?? fields].flat().filter(isRecord);
  const resultAt = (target: string) =>
    whole ??
    edits
      .filter(({ filePath = target }) => filePath === target)
      .reduce<Content>(applyEdit, read(target));
  return new Map(targets.map((each) => [each, /^delete$/i.test(tool) ? null : resultAt(each)]));
}

const isText = (value: unknown) => typeof value === 'string';

function applyEdit(text: Content, edit: Readonly<Record<string, unknown>>): Content {
  const from = [edit.old_string, edit.oldString, edit.old_str].find(isText);
  const to = [edit.new_string, edit.newString, edit.new_str].find(isText);
  if (from === undefined || to === undefined) return undefined;
  if (text === null && from === '') return to;
  if (typeof text !== 'string') return undefined;
  const [old, fresh] = [matchLineEndings(text, from), () => matchLineEndings(text, to)];
  if (!text.includes(old)) return undefined;
  return edit.replace_all === true ? text.replaceAll(old, fresh) : text.replace(old, fresh);
}

function applyPatch(patch: string, read: (target: string) => Content): Map<string, Content> {
  const results = new Map<string, Content>();
  for (const section of patch.split(/^[ \t]*\*\*\* (?=(?:Add|Update|Delete) File:)/m).slice(1)) {
    const [header = '', ...rest] = section.split(/\r?\n/);
    const file = header.replace(/^\w+ File:/, '').trim();
    const destination = /^\*\*\* Move to:(.+)/.exec(rest[0] ?? '')?.[1]?.trim() ?? file;
    const lines = rest.filter((line) => /^(?:[-+ ]|@@)/.test(line));
    const result = header.startsWith('Add')
      ? lines.map((line) => `${line.slice(1)}\n`).join('')
      : header.startsWith('Update')
        ? applyHunks(read(file), lines)
        : null;
    results.set(file, null).set(destination, result);
  }
  return results;
}

function applyHunks(before: Content, lines: readonly string[]): Content {
  if (typeof before !== 'string') return undefined;
  // Between line breaks, so that only whole lines match.
  let text = `\n${before.replace(/\n?$/, '\n')}`;
  let at = 0;
  for (const hunk of lines.join('\n').split(/^(?=@@)/m)) {
    const side = (marks: RegExp) =>
      `\n${[...hunk.matchAll(marks)].map(([, line = '']) => `${line}\n`).join('')}`;
    const [old, fresh] = [side(/^[- ](.*)/gm), side(/^[+ ](.*)/gm)];
    const heading = /^@@ (.+)/.exec(hunk)?.[1] ?? '';
    at =
      old === '\n' ? text.length - 1 : text.indexOf(old, Math.max(at, text.indexOf(heading, at)));
    if (at < 0) return undefined;
    text = text.slice(0, at) + fresh + text.slice(at + old.length);
    at += fresh.length - 1;
  }
  return text.slice(1);
}
