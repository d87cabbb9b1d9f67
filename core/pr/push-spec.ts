import fs from 'node:fs';
import path from 'node:path';
import { withoutClosing } from '../base/closing-words';
import { Refusal } from '../base/errors';
import { makeFolder } from '../host/files';
import type { ListedPr } from '../host/gh';
import { outputOf, type Tools } from '../host/tools';
import { ownFolder } from '../workspace/layout';
import { titleOf } from './body';
import type { PrFacts } from './facts';

/** The commit is made in an index of its own, so the user's branch and files stay as they are. */
export async function pushSpecAlone(
  tools: Tools,
  { spec, base }: PrFacts,
  branch: string,
  prs: readonly ListedPr[],
): Promise<void> {
  const folder = ownFolder(spec.project.snapshot.layout, 'work-tree');
  makeFolder(folder);
  const env = { GIT_INDEX_FILE: path.join(folder, `index-${process.pid}`) };
  const git = async (...args: string[]) =>
    outputOf(['git', ...args], await tools.tryGit(args, env));
  try {
    const remote =
      prs.find(({ state }) => state === 'OPEN')?.headRefOid ??
      (await tools.git('ls-remote', 'origin', `refs/heads/${branch}`)).split('\t')[0];
    // A branch that was squashed into the base would conflict with it, so that one starts afresh.
    const isSpent = prs.some(
      ({ state, headRefOid }) => state === 'MERGED' && headRefOid === remote,
    );
    const tip = isSpent ? undefined : remote;
    if (tip) await tools.git('fetch', '--quiet', 'origin', `refs/heads/${branch}`);
    const parent = tip || base;
    await git('read-tree', parent);
    await git(
      'add',
      '--force',
      '--',
      ...[spec.body, spec.sidecar].flatMap((file) => file?.path ?? []),
    );
    const tree = await git('write-tree');
    const isSame = tree === (await git('rev-parse', `${parent}^{tree}`));
    if (isSame && tip) return;
    if (isSame)
      throw new Refusal(
        'pr-empty',
        `This spec is already on ${base}, unchanged.`,
        'Edit the spec first.',
      );
    const commit = await git(
      'commit-tree',
      tree,
      '-p',
      parent,
      '-m',
      `Spec ${spec.id}: ${withoutClosing(titleOf(spec))}`,
    );
    const lease = isSpent ? [`--force-with-lease=refs/heads/${branch}:${remote ?? ''}`] : [];
    await tools.git('push', '--quiet', ...lease, 'origin', `${commit}:refs/heads/${branch}`);
  } finally {
    fs.rmSync(env.GIT_INDEX_FILE, { force: true });
  }
}
