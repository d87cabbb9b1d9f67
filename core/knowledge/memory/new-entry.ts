import path from 'node:path';
import { Refusal } from '../../base/errors';
import { listed, quote, requireLine } from '../../base/prose';
import type { Project } from '../../specs/project';
import { slugOf } from '../../specs/slug';
import { writeText } from '../../store/write';
import { MEMORY } from '../../workspace/layout';
import { loadFile } from '../../workspace/loose-files';
import { CATEGORIES, renderEntry } from './memory';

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
}

export async function planMemoryEntry({ root, config }: Project, input: NewEntry, now: string) {
  if (!config.memory.enabled)
    throw new Refusal(
      'memory-off',
      'Memory is turned off.',
      'Run "specrill config set memory.enabled true".',
    );
  const { track, category, module, tags } = input;
  requireOneOf('category', category, CATEGORIES[track] ?? []);
  const title = requireLine('title', input.title);
  const date = now.slice(0, 10);
  const slug = await slugOf(title);
  const stem = (copy: number) =>
    `${track}/${category}/${slug}${copy > 1 ? `-${copy}` : ''}-${date}`;
  let copy = 1;
  while (loadFile(root, `${MEMORY}/${stem(copy)}.md`)) copy++;
  const file = `${MEMORY}/${stem(copy)}.md`;
  const text = renderEntry(
    { title, date, track, category, module, tags, ...trackFields(input, title) },
    input.body ?? '',
  );
  return {
    writes: [writeText(file, undefined, text)],
    result: {
      entry_id: stem(copy),
      path: path.join(root, file),
      action: 'created',
      message: `Added ${stem(copy)}.`,
    },
  };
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
