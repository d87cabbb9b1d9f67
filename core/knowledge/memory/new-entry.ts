import path from 'node:path';
import { unique } from '../../base/collections';
import { matchLineEndings } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { listed, quote, requireLine } from '../../base/prose';
import type { Project } from '../../specs/project';
import { slugOf } from '../../specs/slug';
import { writeText } from '../../store/write';
import { MEMORY } from '../../workspace/layout';
import { loadFile } from '../../workspace/loose-files';
import { withFields } from '../topic-file';
import { requireEntry } from './find';
import { CATEGORIES, loadMemory, renderEntry, type MemoryEntry } from './memory';
import { findOverlapping } from './overlap';

export interface NewEntry {
  readonly track: 'bug' | 'knowledge';
  readonly category: string;
  readonly title: string;
  readonly body?: string;
  readonly module?: string;
  readonly problemType?: string;
  readonly symptoms?: string;
  readonly rootCause?: string;
  readonly resolutionType?: string;
  readonly appliesWhen?: string;
  readonly decisionStatus?: string;
  readonly supersededBy?: string;
  readonly tags?: string[];
  readonly alternativesConsidered?: string[];
  /** The entry to add this to, instead of making a new one. */
  readonly update?: string;
  readonly overlapCheck?: boolean;
}

export async function planMemoryEntry(project: Project, input: NewEntry, now: string) {
  requireMemoryOn(project);
  const { root } = project;
  const { track, category } = input;
  requireOneOf('category', category, CATEGORIES[track] ?? []);
  const added = { ...input, title: requireLine('title', input.title) };
  const date = now.slice(0, 10);
  const all = loadMemory(root);
  const siblings = all.filter((entry) => entry.track === track && entry.category === category);
  const { level, matches } = findOverlapping(input.overlapCheck === false ? [] : siblings, added);
  const updated = input.update === undefined ? undefined : requireEntry(all, input.update);
  const related = level === 'moderate' && !updated ? matches.map(({ entry }) => entry.id) : [];
  const { id, write } = updated
    ? planUpdate(root, updated, added, date)
    : await planFile(root, added, date, related);
  const repeated = level === 'high' && !updated ? matches[0]?.entry.id : undefined;
  return {
    writes: [write],
    result: {
      entry_id: id,
      path: path.join(root, write.path),
      action: updated ? 'updated' : 'created',
      overlap_level: level,
      related_to: related,
      matches: matches.map(({ entry, score }) => ({ id: entry.id, path: entry.path, score })),
      message: `${updated ? 'Updated' : 'Added'} ${id}.${repeated ? ` It is much like ${repeated}. To add to an entry instead, pass --update.` : ''}`,
    },
  };
}

export function requireMemoryOn({ config }: Project): void {
  if (!config.memory.enabled)
    throw new Refusal(
      'memory-off',
      'Memory is turned off.',
      'Run "specrill config set memory.enabled true".',
    );
}

async function planFile(root: string, input: NewEntry, date: string, related: readonly string[]) {
  const { title, track, category, module, tags } = input;
  const slug = await slugOf(title);
  const stem = (copy: number) =>
    `${track}/${category}/${slug}${copy > 1 ? `-${copy}` : ''}-${date}`;
  let copy = 1;
  while (loadFile(root, `${MEMORY}/${stem(copy)}.md`)) copy++;
  const text = renderEntry(
    {
      ...{ title, date, track, category, module, tags },
      ...trackFields(input, title),
      related_to: related.length > 0 ? related : undefined,
    },
    input.body ?? '',
  );
  return { id: stem(copy), write: writeText(`${MEMORY}/${stem(copy)}.md`, undefined, text) };
}

/** The entry gains the tags, and the text under a dated heading. All that it said stays. */
function planUpdate(root: string, entry: MemoryEntry, input: NewEntry, date: string) {
  const file = loadFile(root, entry.path);
  if (!file || entry.track !== input.track || entry.category !== input.category)
    throw new Refusal(
      'memory-invalid',
      `${entry.id} is not an entry of ${input.track}/${input.category}.`,
      'Pass its own track and category, or leave out --update.',
    );
  const tags = unique([...entry.tags, ...(input.tags ?? [])]);
  const text = withFields(file.text, {
    tags: tags.length > entry.tags.length ? tags : undefined,
    last_updated: date,
  });
  const body = input.body?.trim();
  const after = body
    ? text.trimEnd() + matchLineEndings(text, `\n\n## Update ${date}\n\n${body}\n`)
    : text;
  return { id: entry.id, write: writeText(file.path, file, after) };
}

/** The fields that flowctl requires. One that is not given follows from the category or the title. */
function trackFields(input: NewEntry, title: string) {
  if (input.track === 'knowledge')
    return {
      applies_when: input.appliesWhen ?? title,
      decision_status: input.decisionStatus,
      superseded_by: input.supersededBy,
      alternatives_considered: input.alternativesConsidered,
    };
  const singular = (category: string) => category.replace(/(?<=-\w+)s$/, '');
  const problemType = input.problemType ?? singular(input.category);
  requireOneOf('problem type', problemType, (CATEGORIES.bug ?? []).map(singular));
  return {
    problem_type: problemType,
    symptoms: input.symptoms ?? title,
    root_cause: input.rootCause ?? 'not recorded',
    resolution_type: input.resolutionType ?? 'fix',
  };
}

function requireOneOf(what: string, value: string, known: readonly string[]): void {
  if (!known.includes(value))
    throw new Refusal(
      'memory-invalid',
      `${quote(value)} is not a ${what} of this track.`,
      `Use one of ${listed(known, 10)}.`,
    );
}
