import { GitError, type Git } from '../../host/git';

/** The lines of a file that one commit wrote. */
export interface Blamed {
  /** Absent for lines that are not committed. */
  readonly commit: string | undefined;
  readonly subject: string;
  /** The file's name in that commit, from the top of the repository. */
  readonly path: string;
  /** Where the first of them stood in that commit, from 1. */
  readonly line: number;
  readonly lines: number;
}

/**
 * Who wrote a line, or a whole file, the largest share first. A change of spacing counts for
 * nothing. `text` stands in for the saved file. Nothing if git does not track the file.
 */
export async function loadBlame(
  git: Git,
  file: string,
  line: number | undefined,
  text: string | undefined,
): Promise<Blamed[] | undefined> {
  const { code, stdout, stderr } = await git.run(
    [
      ...['blame', '--incremental', '-w', '--no-textconv'],
      ...(line === undefined ? [] : [`-L${line},${line}`]),
      ...(text === undefined ? [] : ['--contents', '-']),
      ...['--', file],
    ],
    text,
  );
  if (code === 0) return parseBlame(stdout.toString());
  const committed = await git.run(['rev-parse', '--quiet', '--verify', `HEAD:./${file}`]);
  if (committed.code !== 0) return undefined;
  throw new GitError(`git blame failed: ${stderr.trim().split('\n')[0] ?? ''}`);
}

function parseBlame(output: string): Blamed[] {
  const byId = new Map<string, Blamed>();
  const entries = /^([0-9a-f]{40,64}) (\d+) \d+ (\d+)\n([^]*?)^filename (.*)/gm;
  for (const [, id = '', line, count, headers = '', path = ''] of output.matchAll(entries)) {
    const known = byId.get(id) ?? {
      commit: /^0+$/.test(id) ? undefined : id,
      subject: /^summary (.*)/m.exec(headers)?.[1] ?? '',
      path,
      line: Number(line),
      lines: 0,
    };
    byId.set(id, { ...known, lines: known.lines + Number(count) });
  }
  return [...byId.values()].sort((a, b) => b.lines - a.lines);
}

/** By line, from 1, the commit that wrote it. Lines that are not committed are left out. */
export async function loadLineCommits(git: Git, file: string): Promise<Map<number, string>> {
  const { stdout } = await git.run(['blame', '--porcelain', '-w', '--no-textconv', '--', file]);
  const lines = stdout.toString().matchAll(/^(?!0{40})([0-9a-f]{40,64}) \d+ (\d+)/gm);
  return new Map([...lines].map(([, commit = '', line]) => [Number(line), commit]));
}

const MAX_EARLIER = 10;

/** The commits that changed a line before the one that is blamed, newest first. `path` is from the project root. */
export async function loadEarlier(
  git: Git,
  commit: string,
  path: string,
  line: number,
): Promise<string[]> {
  const { stdout } = await git.run([
    ...['log', `-${MAX_EARLIER + 1}`, '--no-patch', '--no-follow', '--no-show-signature'],
    ...['--format=%H', `-L${line},${line}:${path}`, commit],
  ]);
  return (stdout.toString().match(/^[0-9a-f]{40,64}$/gm) ?? []).filter((id) => id !== commit);
}
