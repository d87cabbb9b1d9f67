import { unique } from '../base/collections';
import { listed } from '../base/prose';
import type { Git } from '../host/git';
import { triageClassOf } from './path-classes';
import { pathsBetween } from './tree-state';

export interface Triage {
  readonly skip: boolean;
  readonly reason: string;
  readonly changed_file_count: number;
}

/** Each in name order. */
const SKIPPABLE = [
  'lockfile',
  'docs',
  'generated',
  'chore',
  'chore docs',
  'chore lockfile',
  'generated lockfile',
];

/** Whether the change from `base` to `head` is too trivial to review. No model has a say. */
export async function triage(git: Git, base: string, head: string): Promise<Triage> {
  const files = await pathsBetween(git, base, head);
  const result = (skip: boolean, reason: string) => ({
    skip,
    reason,
    changed_file_count: files.length,
  });
  const classes = unique(files.map(triageClassOf)).sort();
  const substantial = files.filter((file) => /code|artifact|other/.test(triageClassOf(file)));
  if (files.length === 0) return result(false, 'nothing changed');
  if (substantial.length > 0) return result(false, `${listed(substantial, 3)} must be reviewed`);
  if (!SKIPPABLE.includes(classes.join(' ')))
    return result(false, `it mixes ${listed(classes)} files`);
  for (const file of files.filter((each) => triageClassOf(each) === 'chore')) {
    if (!(await isReleaseChore(git, base, head, file)))
      return result(false, `${file} has changes beyond a version bump or changelog entry`);
  }
  return result(true, `only ${listed(classes)} files changed`);
}

/** A changelog may gain lines. A manifest may change its own version, and nothing else. */
async function isReleaseChore(
  git: Git,
  base: string,
  head: string,
  file: string,
): Promise<boolean> {
  const diff = await git.text([
    'diff',
    '-U0',
    '--no-color',
    '--no-ext-diff',
    '--no-textconv',
    '--no-relative',
    base,
    head,
    '--',
    `:(top,literal)${file}`,
  ]);
  const lines = diff.split(/\r?\n/);
  const changed = lines
    .slice(lines.findIndex((line) => line.startsWith('@@')))
    .filter((line) => /^[-+]/.test(line));
  if (file.endsWith('CHANGELOG.md'))
    return changed.length > 0 && changed.every((line) => line.startsWith('+'));
  // One pair only, and no range: a dependency's table has a `version` line too.
  return (
    changed.length === 2 &&
    changed.every((line) => /^[-+]\s*"?version"?\s*[:=]\s*["']v?\d[\w.+-]*["'],?\s*$/.test(line))
  );
}

export const triageFields = (
  { reason, changed_file_count }: Triage,
  base: string,
  head: string,
  timestamp: string,
) => ({
  mode: 'triage_skip',
  verdict: 'SHIP',
  source: 'deterministic',
  reason,
  changed_file_count,
  base,
  head,
  timestamp,
});
