import { diffArrays } from 'diff';
import { codeSpan, fenced } from '../../formats/markdown-text';
import type { Delta } from '../project';
import { findTarget, linesUnderHeading } from './targets';

const MAX_LINES = 60;
/** Comparing takes time with the square of this. */
const MAX_CHANGED_LINES = 1000;

/** What a delta does to its requirement, as Markdown in which the user's words stay text. Absent if it names none. */
export function renderDifference(delta: Delta): string | undefined {
  const target = findTarget(delta);
  if (!target) return undefined;
  const { name, kind, renamedTo, criterion } = delta;
  const subject = `${codeSpan(name)} in ${codeSpan(target.spec.id)}`;
  if (renamedTo) return `Renames ${subject} to ${codeSpan(renamedTo.name)}.`;

  const before = linesUnderHeading(target.file, target.criterion.span);
  const after = criterion ? linesUnderHeading(delta.file, criterion.span) : [];
  const lines = compare(before, after);
  if (kind !== 'removed' && !lines.some(isChanged)) return `The same as ${subject}.`;
  const shown = aroundChanges(lines);
  const rest = shown.length > MAX_LINES ? ['  …'] : [];
  const block = fenced([...shown.slice(0, MAX_LINES), ...rest].join('\n'));
  const verb = kind === 'removed' ? 'Removes' : kind === 'added' ? 'Differs from' : 'Changes';
  return `${verb} ${subject}:\n\n${block.replace('\n', 'diff\n')}`;
}

function compare(before: string[], after: string[]): string[] {
  const parts = diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return [...before.map((line) => `- ${line}`), ...after.map((line) => `+ ${line}`)];
  return parts.flatMap(({ added, removed, value }) =>
    value.map((line) => `${added ? '+' : removed ? '-' : ' '} ${line}`),
  );
}

const isChanged = (line: string) => !line.startsWith(' ');

/** The changed lines, their neighbours and the headings. */
const aroundChanges = (lines: readonly string[]) =>
  lines
    .map((line, at) =>
      line.startsWith('  #') || lines.slice(Math.max(0, at - 1), at + 2).some(isChanged)
        ? line
        : '  …',
    )
    .filter((line, at, all) => line !== '  …' || all[at - 1] !== line);
