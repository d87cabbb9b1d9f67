import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { LAMP } from './lamp';
import type { Project } from './project';

const RECORDS = path.join(__dirname, 'records');

/** Git's own files, and what is safe to delete. */
const UNSTORED = /^\.git\/(?!specrill\/|flow-)|(?:^|\/)(?:cache|\.?locks)\/|\.(?:lock|tmp)$/;

/** The releases that have left this snapshot. */
export const releasesWith = (name: string): string[] =>
  fs.existsSync(RECORDS)
    ? fs.readdirSync(RECORDS).filter((release) => fs.existsSync(fileOf(release, name)))
    : [];

const fileOf = (release: string, name: string) => path.join(RECORDS, release, `${name}.txt`);

/** What differs between machines. `more` adds to it. */
const placeholders = ({ root, config }: Project, more: Record<string, string>) =>
  Object.entries({
    '<root>': root,
    '<config>': config,
    '"host":"<host>"': `"host":${JSON.stringify(os.hostname())}`,
    ...more,
  });

/** Keeps each file that differs from the lamp's: `=== path`, its exact text, and a line break. */
export function saveSnapshot(
  release: string,
  name: string,
  project: Project,
  more: Record<string, string>,
): void {
  const below = (folder: string) => fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = [
    ...below(project.root).filter((file) => !UNSTORED.test(file)),
    ...below(project.config).map((file) => path.join(project.config, file)),
  ].filter((file) => fs.statSync(project.path(file)).isFile() && project.read(file) !== LAMP[file]);
  let text = files
    .sort()
    .map((file) => `=== ${file}\n${project.read(file)}\n`)
    .join('');
  for (const [mark, value] of placeholders(project, more)) text = text.replaceAll(value, mark);
  text = text.replace(/(?<="pids":\[)\d+/g, '<ended process>');
  fs.mkdirSync(path.join(RECORDS, release), { recursive: true });
  fs.writeFileSync(fileOf(release, name), text, { flag: 'wx' });
}

export function restoreSnapshot(
  release: string,
  name: string,
  project: Project,
  more: Record<string, string>,
): void {
  let text = fs.readFileSync(fileOf(release, name), 'utf8');
  for (const [mark, value] of placeholders(project, more)) text = text.replaceAll(mark, value);
  text = text.replaceAll('<ended process>', () => String(spawnSync('sh', ['-c', ':']).pid));
  for (const part of text.split(/^=== /m).slice(1)) {
    const end = part.indexOf('\n');
    project.write({ [part.slice(0, end)]: part.slice(end + 1, -1) });
  }
}
