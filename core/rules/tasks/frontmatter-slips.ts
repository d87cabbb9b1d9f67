import { quote } from '../../base/prose';
import { slice } from '../../base/text';
import { linksOf } from '../../specs/task-body';
import type { Slip } from '../../specs/task-links';
import type { SourceFile } from '../../workspace/source-file';
import type { Report } from '../engine/rule';

/** The part of `satisfies-malformed` that is about the frontmatter around the lists. */
export function* reportSlips(file: SourceFile, isClosed: boolean): Iterable<Report> {
  const { slips = [] } = linksOf(file);
  const repeated = new Set(slips.flatMap(({ kind, name }) => (kind === 'repeat' ? name : [])));
  for (const slip of slips) {
    const { kind, name, span, edits } = slip;
    if (kind === 'lead' && isClosed) continue;
    const [message, title] = describe(slip, slice(file.text, span));
    // Under a section it may be an example, and a corrected key must not double another.
    const isDoubtful =
      kind === 'place' ? /^## /m.test(file.text.slice(0, span.start)) : repeated.has(name);
    yield {
      file,
      span,
      message,
      ...(kind === 'lead' && { severity: 'warning' }),
      fixes: () => (title ? [{ title, safe: !isDoubtful, changes: [file.edit(edits)] }] : []),
    };
  }
}

function describe({ kind, name }: Slip, written: string): [message: string, fix?: string] {
  switch (kind) {
    case 'key':
      return [`${quote(written)} is not a key of a task. Write "${name}".`, `Change to ${name}`];
    case 'colon':
      return [`"${name}" lacks its colon. Write "${name}:".`, 'Add the colon'];
    case 'repeat':
      return [`"${name}" is given twice, and only the first list is read. Join the two.`];
    case 'fence':
      return [
        `"${name}" is not inside frontmatter, so flowctl does not read it. Put a line of "---" above the fields and one below.`,
        'Correct the "---" lines',
      ];
    case 'place':
    case 'lead':
      return [
        'flowctl reads frontmatter only on the first line of the file. Move it there.',
        'Move it to the top',
      ];
  }
}
