import { ifGitFails, type Git } from '../host/git';

export interface LoggedCommit {
  readonly id: string;
  readonly subject: string;
  /** Subject and body. */
  readonly message: string;
}

const MAX_COMMITS = 500;

/** The commits behind `head` whose message holds one of these ids, newest first. None if git fails. */
export async function searchLog(
  git: Git,
  head: string,
  ids: readonly string[],
): Promise<LoggedCommit[]> {
  const pattern = `--grep=(${ids.join('|')})([^0-9]|$)`;
  const log = await git
    .text([
      'log',
      `-${MAX_COMMITS}`,
      '-z',
      '-i',
      '-E',
      pattern,
      '--no-show-signature',
      '--format=%H%n%B',
      head,
      '--',
    ])
    .catch(ifGitFails(''));
  return log
    .split('\0')
    .filter(Boolean)
    .map((record) => {
      const [id = '', ...lines] = record.split('\n');
      return { id, subject: lines[0] ?? '', message: lines.join('\n') };
    });
}
