import fs from 'node:fs';
import path from 'node:path';
import { compareText } from '../base/collections';
import { findStats, readContent, staysInside } from '../host/files';
import { ifGitFails, type Git } from '../host/git';

/** The files of the folder under assessment. Paths are relative to it. */
export interface Survey {
  readonly root: string;
  /** The project's own: no tool folders, vendored or generated code, or fixtures. */
  readonly files: readonly string[];
  readonly excluded: number;
  /** False if the listing was cut short. */
  readonly complete: boolean;
  /** Git's id for the content of a tracked file. */
  readonly blobs: ReadonlyMap<string, string>;
  readonly has: (file: string) => boolean;
  /** With LF line ends. Empty if it is absent, unreadable or outside the folder. */
  readonly read: (file: string) => string;
}

export const MAX_FILES = 50_000;

const EXCLUDED_FOLDER =
  /(?:^|\/)(?:\.(?!(?:github|ci|circleci|buildkite|husky|githooks|devcontainer)\/)[^/]+|node_modules|vendor|third[_-]party|venv|dist|target|coverage|generated|__pycache__|__snapshots__|(?:__)?fixtures(?:__)?|testdata)\//;
const GENERATED_FILE = /\.min\.(?:js|css)$|\.pb\.go$|_pb2\.py$|\.generated\.\w+$/;

export async function loadSurvey(root: string, git: Git | undefined): Promise<Survey> {
  const blobs = new Map<string, string>();
  const { all, complete } = (git && (await listByGit(git, blobs))) ?? walk(root);
  const own = all.filter((file) => !EXCLUDED_FOLDER.test(file) && !GENERATED_FILE.test(file));
  // Shallow files first, so that a cut keeps the manifests.
  const files = own
    .map((file) => ({ file, depth: file.split('/').length }))
    .sort((a, b) => a.depth - b.depth || compareText(a.file, b.file))
    .slice(0, MAX_FILES)
    .map(({ file }) => file);
  const texts = new Map<string, string>();
  const read = (file: string) => {
    const absolute = path.resolve(root, file);
    const text =
      texts.get(file) ??
      (staysInside(root, absolute) ? readContent(absolute).text.replaceAll('\r\n', '\n') : '');
    texts.set(file, text);
    return text;
  };
  return {
    root,
    files,
    excluded: all.length - own.length,
    complete: complete && own.length <= MAX_FILES,
    blobs,
    has: (file) => findStats(path.resolve(root, file)) !== undefined,
    read,
  };
}

export const within = (folder: string, file: string): string => path.posix.join(folder, file);

/** The files below a folder, relative to it. */
export const filesIn = ({ files }: Survey, folder: string): readonly string[] =>
  folder === '.'
    ? files
    : files
        .filter((file) => file.startsWith(`${folder}/`))
        .map((file) => file.slice(folder.length + 1));

/** Nothing if git fails or ignores the whole folder. */
async function listByGit(git: Git, blobs: Map<string, string>) {
  const list = async (...flags: string[]) =>
    (await git.text(['ls-files', '-z', ...flags])).split('\0').filter(Boolean);
  const lists = await Promise.all([
    list('--stage'),
    list('--others', '--exclude-standard'),
    list('--deleted'),
  ]).catch(ifGitFails(undefined));
  if (!lists) return undefined;
  const [staged, others, deleted] = lists;
  for (const entry of staged)
    blobs.set(entry.slice(entry.indexOf('\t') + 1), entry.split(' ')[1] ?? '');
  for (const file of deleted) blobs.delete(file);
  const all = [...blobs.keys(), ...others.filter((file) => !file.endsWith('/'))];
  return all.length > 0 ? { all, complete: true } : undefined;
}

/** Breadth first. It follows no link, and enters no other repository. */
function walk(root: string) {
  const all: string[] = [];
  const folders = ['.'];
  for (const folder of folders) {
    if (all.length + folders.length > MAX_FILES) return { all, complete: false };
    const entries = entriesOf(path.join(root, folder));
    if (folder !== '.' && entries.some(({ name }) => name === '.git')) continue;
    for (const entry of entries) {
      const file = within(folder, entry.name);
      if (entry.isFile() && entry.name !== '.git') all.push(file);
      else if (entry.isDirectory() && !EXCLUDED_FOLDER.test(`${file}/`)) folders.push(file);
    }
  }
  return { all, complete: true };
}

/** A folder that may not be read is empty: neighbours often belong to someone else. */
export function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
