import { appendBlock, applyEdits, matchLineEndings, replace } from '../../base/edits';
import { slice } from '../../base/text';
import { asSectionContent, betweenHeadings } from '../../dialects/flow/section-edits';
import type { Section } from '../../formats/sections';
import { findQuestionsSection } from '../../specs/questions/questions';
import { findTaskContent, findTaskSection } from '../../specs/task-body';
import type { SourceFile } from '../../workspace/source-file';

// What a worker may add to a spec or a task, taken out of whatever else it did to the file.

export interface Kept {
  readonly text: string;
  /** Nothing but what is allowed was changed. */
  readonly isWhole: boolean;
}

/** The spec as it was, with the questions that were added to it. */
export function keepQuestions(old: SourceFile, now: SourceFile): Kept {
  const [was, is] = [old, now].map(findQuestionsSection);
  const asked = is && slice(now.text, is);
  const isAdded =
    asked !== undefined &&
    betweenHeadings(asked) !== undefined &&
    findAdded(was ? slice(old.text, was) : '', asked) !== undefined;
  if (!is || !isAdded) return { text: old.text, isWhole: isAlike(old.text, now.text) };
  if (isAlike(without(old, was), without(now, is))) return { text: now.text, isWhole: true };
  const edit = was
    ? replace(was, asked)
    : appendBlock(old.text, `## Open Questions\n\n${asked.trim()}\n`);
  return { text: edited(old, edit), isWhole: false };
}

/**
 * The task as it was, with the notes that were added to it. They go under a heading at its end, where
 * they change nothing that was asked for and `done` does not replace them.
 */
export function keepNotes(old: SourceFile, now: SourceFile, isBlocked: boolean): Kept {
  const [was, is] = [partsOf(old, isBlocked), partsOf(now, isBlocked)];
  if (isAlike(was.fixed, is.fixed) && findAdded(was.tail, is.tail))
    return { text: now.text, isWhole: true };
  const added = was.open.map((text, index) => findAdded(text, is.open[index] ?? ''));
  const notes = added
    .flatMap((lines) => lines ?? [])
    .filter((line) => !/^## +notes\s*$/i.test(line));
  const kept = notes.filter((line) => !/^\W*(?:Touches|Files):/i.test(line));
  const isWhole =
    isAlike(was.closed, is.closed) && !added.includes(undefined) && kept.length === notes.length;
  if (kept.length === 0) return { text: old.text, isWhole };
  if (!betweenHeadings(kept.join('\n'))) return { text: old.text, isWhole: false };
  const heading = old.sections.findLast((each) => each.heading.level === 2)?.name === 'notes';
  const block = `${heading ? '' : '## Notes\n\n'}${asSectionContent('Notes', kept.join('\n'))}\n`;
  return { text: edited(old, appendBlock(old.text, block)), isWhole };
}

function partsOf(body: SourceFile, isBlocked: boolean) {
  const { text } = body;
  const [description, acceptance, summary, evidence] = (
    ['Description', 'Acceptance', 'Done summary', 'Evidence'] as const
  ).map((name) => findTaskSection(body, name));
  const own = (section: Section | undefined) => (section ? slice(text, section) : '');
  const after = (name: 'Description' | 'Acceptance' | 'Done summary', section?: Section) =>
    section ? text.slice(section.end, findTaskContent(body, name)?.end) : '';
  const end = (evidence ?? summary ?? acceptance)?.end ?? text.length;
  const tail = text.slice(end);
  return {
    /** All but what follows the last required section, and the reason that `block` wrote. */
    fixed:
      isBlocked && summary
        ? text.slice(0, summary.start) + text.slice(summary.end, end)
        : text.slice(0, end),
    tail,
    /** No line may be added to these. */
    closed: text.slice(0, (description ?? acceptance)?.start) + own(acceptance),
    open: [
      own(description) + after('Description', description),
      after('Acceptance', acceptance),
      own(summary) + after('Done summary', summary),
      own(evidence),
      tail,
    ],
  };
}

const without = ({ text }: SourceFile, section: Section | undefined) =>
  section ? text.slice(0, section.heading.start) + text.slice(section.end) : text;

const edited = ({ text }: SourceFile, edit: ReturnType<typeof replace>) =>
  applyEdits(text, [{ ...edit, text: matchLineEndings(text, edit.text) }]);

const linesOf = (text: string) => text.split(/\r\n?|\n/).filter((line) => line.trim() !== '');

/** Ticking a box asks for nothing else. */
const plain = (line: string) => line.trimEnd().replace(/(?<=^\s*[-*+] )\[[xX]\]/, '[ ]');

const isAlike = (one: string, other: string) =>
  linesOf(one).map(plain).join('\n') === linesOf(other).map(plain).join('\n');

/** The new lines, if every old one but a placeholder is still there, in its order. */
function findAdded(old: string, now: string): string[] | undefined {
  const [wanted, found] = [old, now].map((text) =>
    linesOf(text).filter((line) => !/^(?:- )?(?:TBD|None)\.?$/i.test(line.trim())),
  );
  let matched = 0;
  const added = (found ?? []).filter((line) => {
    const isOld = plain(line) === plain(wanted?.[matched] ?? '');
    matched += Number(isOld);
    return !isOld;
  });
  return matched === wanted?.length ? added : undefined;
}
