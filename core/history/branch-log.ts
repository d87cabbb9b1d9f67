import type { Git } from '../host/git';
import { DEFAULT_BRANCHES } from './refs';

const LOG = ['log', '--oneline', '--no-decorate', '--no-color', '--no-show-signature'];

/** One line for each commit since the branch left the default one. On the default branch, the last five. */
export function loadBranchLog(git: Git, branch: string | undefined): Promise<string> {
  const range =
    branch && DEFAULT_BRANCHES.includes(branch)
      ? ['-5']
      : ['--ignore-missing', 'HEAD', '--not', ...DEFAULT_BRANCHES];
  return git.text([...LOG, ...range, '--']);
}
