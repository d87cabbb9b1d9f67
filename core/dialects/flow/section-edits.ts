import { applyEdits, insert, matchLineEndings, replace } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { slice } from '../../base/text';
import { requireBody } from '../../specs/lookup';
import type { Task } from '../../specs/project';
import { findTaskSection, TASK_SECTION_NAMES, type TaskSection } from '../../specs/task-body';
import { wholeText, writeText, type Write } from '../../store/write';
import { SourceFile } from '../../workspace/source-file';

/** Replaces the content of some sections of a task, spaced as flowctl spaces them. */
export function writeSections(
  task: Task,
  contents: Partial<Record<TaskSection, string>>,
): Write & { after: string } {
  const body = requireBody(task);
  wholeText(body);
  const edits = TASK_SECTION_NAMES.flatMap((name) => {
    const content = contents[name];
    if (content === undefined) return [];
    const section = requireSection(body, name);
    const text = `\n${asSectionContent(name, content)}${section.end < body.text.length ? '\n' : ''}`;
    return [replace(section, matchLineEndings(body.text, text))];
  });
  return writeText(body.path, body, applyEdits(body.text, edits));
}

export function requireSection(body: SourceFile, name: TaskSection) {
  const section = findTaskSection(body, name);
  if (section?.heading.level !== 2)
    throw new Refusal(
      'section-missing',
      `${body.path} has no "## ${name}".`,
      'Run "specrill check --fix" to add it.',
    );
  if (isDoubled(body, name))
    throw new Refusal(
      'section-doubled',
      `${body.path} has "## ${name}" twice.`,
      'Merge the two sections.',
    );
  return section;
}

export const isDoubled = (body: SourceFile, name: TaskSection): boolean =>
  body.sections.filter(({ heading }) => slice(body.text, heading).trimEnd() === `## ${name}`)
    .length > 1;

/** Text that stays inside its section: a repeat of the heading goes, and other top headings sink to H3. */
export function asSectionContent(name: string, content: string): string {
  const text = content
    .replace(/\r\n?/g, '\n')
    .replace(new RegExp(`^\\s*## +${name} *(?:\\n+|$)`, 'i'), '')
    .trimEnd();
  // Under a heading, so that a leading `---` is not taken for frontmatter.
  const probe = betweenHeadings(text);
  if (!probe)
    throw new Refusal(
      'text-unclosed',
      `The text for "${name}" has an unclosed fence or comment, or conflict markers, which would hide what follows it.`,
      'Correct it, then try again.',
    );
  const headings = probe.sections.slice(1, -1).map(({ heading }) => heading);
  const sunk = headings
    .filter(({ level }) => level < 3)
    .map((heading) =>
      probe.text[heading.start] === '#'
        ? insert(heading.start, '#'.repeat(3 - heading.level))
        : replace(heading, `### ${slice(probe.text, heading.title).replaceAll('\n', ' ')}`),
    );
  return applyEdits(probe.text, sunk).slice('# \n'.length, -'\n\n# End'.length);
}

/** The text with a heading before and after it. Nothing if it would hide what follows it. */
export function betweenHeadings(text: string): SourceFile | undefined {
  const probe = SourceFile.of('section.md', `# \n${text}\n\n# End`);
  return probe.isReadable && probe.sections.at(-1)?.heading.end === probe.text.length
    ? probe
    : undefined;
}
