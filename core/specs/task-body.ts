import { unique } from '../base/collections';
import { slice, type Span } from '../base/text';
import type { Section } from '../formats/sections';
import type { SourceFile } from '../workspace/source-file';
import { withoutComments } from './criteria/criterion-label';
import { parseLinks, type TaskLinks } from './task-links';

/** Reads only the frontmatter, so most task bodies are never scanned. */
export const linksOf = (file: SourceFile | undefined): TaskLinks => file?.derive(readLinks) ?? {};

const readLinks = ({ text, isReadable }: SourceFile) => (isReadable ? parseLinks(text) : {});

/** The sections that flowctl requires, in order, with what it puts in an empty one. */
export const TASK_SECTIONS = {
  Description: 'TBD',
  Acceptance: '- [ ] TBD',
  'Done summary': 'TBD',
  Evidence: '- Commits:\n- Tests:\n- PRs:',
} as const;

export type TaskSection = keyof typeof TASK_SECTIONS;

export const TASK_SECTION_NAMES = Object.keys(TASK_SECTIONS) as TaskSection[];

/** In any letter case and at any level; a heading written as flowctl wants it comes first. */
export function findTaskSection(file: SourceFile, name: TaskSection): Section | undefined {
  const alike = file.sections.filter(
    (section) =>
      section.name === name.toLowerCase() ||
      (name === 'Acceptance' && section.name === 'acceptance criteria'),
  );
  return (
    alike.find((section) => isExactHeading(file, section, name)) ??
    alike.find(({ heading }) => heading.level === 2) ??
    alike[0]
  );
}

export const isExactHeading = (file: SourceFile, section: Section, name: TaskSection): boolean =>
  slice(file.text, section.heading).trimEnd() === `## ${name}`;

/** Agents paste their own H2s into a section, so it runs on to the next required one. */
export function findTaskContent(file: SourceFile, name: TaskSection): Span | undefined {
  const section = findTaskSection(file, name);
  if (!section) return undefined;
  const later = TASK_SECTION_NAMES.map(
    (other) => findTaskSection(file, other)?.heading.start ?? -1,
  ).filter((start) => start >= section.start);
  return { start: section.start, end: Math.min(file.text.length, ...later) };
}

export function sectionText(file: SourceFile | undefined, name: TaskSection): string {
  const content = file && findTaskContent(file, name);
  return content ? slice(file.text, content).replace(/\r\n?/g, '\n').trim() : '';
}

/** The Done summary, or nothing while it is a placeholder. */
export function doneSummary(file: SourceFile | undefined): string {
  // The untouched template is the usual case, and needs no parsing.
  const [, after, again] = file?.text.split(/done summary/i) ?? [];
  if (again === undefined && /^\s+TBD\s+## Evidence/.test(after ?? '')) return '';
  const summary = sectionText(file, 'Done summary');
  return isPlaceholder(summary) ? '' : summary;
}

export const isPlaceholder = (text: string): boolean =>
  /^[-*_(\s]*(?:tbd|todo|pending|n\/a)?[.*_)\s]*$/i.test(withoutComments(text).slice(0, 200));

export interface Evidence {
  readonly commits: readonly string[];
  readonly tests: readonly string[];
  readonly prs: readonly string[];
}

/** The three lines of the Evidence section. Tests stay one entry: a command may hold commas. */
export function writtenEvidence(file: SourceFile | undefined): Evidence {
  const section = sectionText(file, 'Evidence');
  const line = (name: string) =>
    new RegExp(`^[-*] +${name}:(.*)`, 'im').exec(section)?.[1]?.trim() ?? '';
  const entries = (name: string) =>
    line(name)
      .split(',')
      .map((entry) => entry.trim())
      .filter(Boolean);
  return {
    commits: entries('Commits'),
    tests: [line('Tests')].filter(Boolean),
    prs: entries('PRs'),
  };
}

/** The commit hashes among some evidence entries. Other tokens are left out. */
export const hashesIn = (entries: readonly string[]): string[] =>
  unique(entries.flatMap((entry) => /^`?([0-9a-f]{7,64})(?![\w-])/i.exec(entry)?.[1] ?? []));

export const writtenCommits = (file: SourceFile | undefined): string[] =>
  /^[-*] +commits:.*[0-9a-f]{7}/im.test(file?.text ?? '')
    ? hashesIn(writtenEvidence(file).commits)
    : [];
