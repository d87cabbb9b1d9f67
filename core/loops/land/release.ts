import path from 'node:path';
import { excerpt } from '../../base/prose';
import { loadTreeState } from '../../evidence/tree-state';
import { findStats, readContent, staysInside } from '../../host/files';
import { readAnswer } from '../shared/answers';
import { releasePrompt, releaseSchema } from './prompts';
import { updateRecord, type Landing } from './actions';
import { requireBranch } from './checkout';
import { askWorker } from './fixes';
import type { Tick } from '../shared/runner';

/** What following the release guide left in git. */
export interface Release {
  readonly head: string;
  readonly tags: readonly string[];
}

const GUIDES = ['docs/RELEASING.md', 'RELEASING.md', 'agent_docs/releasing.md'];
const INSTRUCTIONS = ['CLAUDE.md', 'AGENTS.md'];

/** A release that an earlier tick made. Its tag counts even if that tick died before recording it. */
export async function releaseSoFar(
  { tick, facts: { record } }: Landing,
  mergeCommit: string,
): Promise<Release | undefined> {
  const { known_tags: known, released_sha: recorded } = record;
  if (!known) return undefined;
  const tags = (await tagsHolding(tick, mergeCommit)).filter((tag) => !known.includes(tag));
  const head = recorded ?? (tags[0] && `refs/tags/${tags[0]}`);
  return head ? { head, tags } : undefined;
}

/** Nothing if no release is called for. Text says why it failed. */
export async function followRelease(
  landing: Landing,
  base: string,
  mergeCommit: string,
): Promise<Release | string | undefined> {
  const { tick } = landing;
  const { tools, session, git } = tick;
  const guide = guideFor(landing);
  if (!guide) return undefined;
  const allTags = async () =>
    lines(await tools.git('tag', '--format=%(refname:strip=2) %(objectname)'));
  const [before, known] = [await allTags(), await tagsHolding(tick, mergeCommit)];
  const start = await tools.git('rev-parse', 'HEAD');
  await updateRecord(landing, { known_tags: known });

  const { text } = await askWorker(landing, releasePrompt(landing, guide));
  const answer = readAnswer(text, releaseSchema);
  requireBranch(tick, base);
  const after = new Set(await allTags());
  const moved = before.find((tag) => !after.has(tag));
  const { head = start, dirty } = await loadTreeState(session.layout, git);
  const tags = (await tagsHolding(tick, mergeCommit)).filter((tag) => !known.includes(tag));
  const findFault = () => {
    if (moved) return `the release moved or deleted the tag ${moved}`;
    if (typeof answer === 'string') return `the agent's release report is not valid: ${answer}`;
    if (answer.blocked) return `the release is blocked: ${excerpt(answer.blocked, 200)}`;
    if (dirty.some((file) => !file.startsWith('.flow/')))
      return 'the release left changes uncommitted';
    const isIdle = tags.length === 0 && head === start;
    return isIdle && !answer.notNeeded ? 'the release made no commit and no tag' : undefined;
  };
  const fault = findFault();
  // The tags of a failed release must not pass for a finished one on the next tick.
  await updateRecord(landing, fault ? { known_tags: undefined } : { released_sha: head });
  return fault ?? { head, tags };
}

/** The guide in the work tree, if the settings call for a release. */
export const guideFor = ({ tick, settings }: Landing): string | undefined =>
  settings.release ? findGuide(tick.session.layout.root) : undefined;

const lines = (text: string) => text.split('\n').filter(Boolean);

const tagsHolding = async ({ tools }: Tick, commit: string) =>
  lines(
    await tools.git(
      ...['tag', '--no-column', '--sort=-creatordate', '--contains', commit, '--merged', 'HEAD'],
    ),
  );

function findGuide(root: string): string | undefined {
  const exists = (file: string) =>
    staysInside(root, path.join(root, file)) && findStats(path.join(root, file))?.isFile();
  const cited = INSTRUCTIONS.filter(exists)
    .flatMap((file) => readContent(path.join(root, file)).text.split(/[^\w./-]+/))
    .map((word) => word.replace(/\.$/, ''))
    .filter((word) => /^releas(?:e|ing)(?:[-_](?:process|guide))?\.md$/i.test(path.basename(word)));
  return [...GUIDES, ...cited].find(exists);
}
