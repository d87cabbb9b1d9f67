import { appendBlock, insert, replace } from '../../base/edits';
import { quote } from '../../base/prose';
import { lineAround, slice, type Span } from '../../base/text';
import {
  findTaskSection,
  isExactHeading,
  TASK_SECTION_NAMES,
  TASK_SECTIONS,
  type TaskSection,
} from '../../specs/task-body';
import type { SourceFile } from '../../workspace/source-file';
import { headOf } from '../engine/files';
import type { Report, Rule } from '../engine/rule';

export const sectionMissing: Rule = {
  id: 'section-missing',
  severity: 'warning',
  summary: 'A task lacks one of the four headings that flowctl requires.',
  check: ({ spec }) =>
    spec.tasks.flatMap(({ body }) =>
      body?.isReadable ? TASK_SECTION_NAMES.flatMap((name) => checkSection(body, name)) : [],
    ),
};

function checkSection(file: SourceFile, name: TaskSection): Report[] {
  const section = findTaskSection(file, name);
  if (section && isExactHeading(file, section, name)) return [];
  if (section?.heading.level === 2) {
    return [
      {
        file,
        span: section.heading,
        message: `flowctl does not recognise ${quote(slice(file.text, section.heading))}. Write it exactly as "## ${name}".`,
        fixes: () => [
          {
            title: `Change to "## ${name}"`,
            safe: true,
            changes: [file.edit([replace(section.heading, `## ${name}`)])],
          },
        ],
      },
    ];
  }
  const opening = findUnclosedAbove(file, name);
  if (opening)
    return [
      {
        file,
        span: opening,
        message: `This is never closed, so it swallows "## ${name}". Close it.`,
      },
    ];
  return [
    {
      file,
      span: headOf(file),
      message: `This task has no "## ${name}", which flowctl requires. Add the section.`,
      fixes: () => [
        { title: `Add "## ${name}"`, safe: true, changes: [file.edit([addSection(file, name)])] },
      ],
    },
  ];
}

/** The first line of a fence or comment that holds the heading and runs to the end of the file. */
function findUnclosedAbove({ text, outline }: SourceFile, name: TaskSection): Span | undefined {
  const last = outline.blocks.at(-1);
  if (last?.kind !== 'fence' && last?.kind !== 'html') return undefined;
  const content = slice(text, last);
  const swallowed =
    content.includes(`\n## ${name}`) && !/(?:```|~~~|-->)\s*$/.test(content.slice(-100));
  return swallowed ? lineAround(text, last.start) : undefined;
}

/** In front of the next required section, to keep their usual order. */
function addSection(file: SourceFile, name: TaskSection) {
  const block = `## ${name}\n${TASK_SECTIONS[name]}\n`;
  const later = TASK_SECTION_NAMES.slice(TASK_SECTION_NAMES.indexOf(name) + 1).map((other) =>
    findTaskSection(file, other),
  );
  const next = later.find((section) => section?.heading.level === 2);
  return next ? insert(next.heading.start, `${block}\n`) : appendBlock(file.text, block);
}
