import { slice } from '../base/text';
import type { Place } from '../workspace/source-file';
import type { Spec, Task } from './project';

// Tasks that are entries in a list, and whose whole state is a box.

/** The one in progress, else the first open one that is needed, has no subtasks and waits for no other. */
export function nextListedTask({ tasks }: Spec): Task | undefined {
  const work = tasks.filter(({ entry, isParent }) => entry?.box && !isParent);
  const open = work.filter(
    ({ progress, entry }) => progress.status === 'todo' && !entry?.isOptional,
  );
  return (
    work.find(({ progress }) => progress.status === 'in_progress') ??
    open.find(({ edges }) => !edges.some(({ target }) => target && open.includes(target))) ??
    open[0]
  );
}

/** Why Specrill leaves its box alone, to follow its id. Nothing if it may be ticked and unticked. */
export function findTickObstacle({ entry, spec, isParent, progress }: Task): string | undefined {
  if (!entry?.box) return 'has no box';
  if (spec.done && spec.dialect.archiveWith) return 'is archived';
  if (entry.key === undefined) return 'has no id in its list';
  if (spec.tasks.some((other) => other.entry !== entry && other.entry?.key === entry.key))
    return `shares the id ${entry.key} with another task`;
  if (isParent) return 'has its work in its subtasks';
  if (progress.status !== 'todo' && progress.status !== 'done')
    return `is marked [${slice(entry.file.text, entry.box)}]`;
  return undefined;
}

/** Lines count from 1. */
export const lineOf = ({ file, span }: Place): { file: string; line: number } => ({
  file: file.path,
  line: file.lines.positionAt(span.start).line + 1,
});

/** Such as `tasks.md:12`, from the root. */
export function describePlace(place: Place): string {
  const { file, line } = lineOf(place);
  return `${file}:${line}`;
}

/** As it is written, with the lines below it. */
export const writtenAt = ({ file, span }: Place): string => {
  const indent = /[ \t]*$/.exec(file.text.slice(Math.max(0, span.start - 40), span.start))?.[0];
  const text = `${indent ?? ''}${slice(file.text, span)}`.replace(/\r\n?/g, '\n').trimEnd();
  return text.replace(new RegExp(`^${/^[ \t]*/.exec(text)?.[0] ?? ''}`, 'gm'), '');
};
