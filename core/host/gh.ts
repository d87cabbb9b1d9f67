import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { Refusal } from '../base/errors';
import { quote } from '../base/prose';
import type { Tools } from './tools';

export const MAX_LISTED = 100;

const listedSchema = z.object({
  url: z.string(),
  number: z.int(),
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  headRefOid: z.string(),
  mergedAt: z.string().nullable(),
  isCrossRepository: z.boolean(),
});
export type ListedPr = z.infer<typeof listedSchema>;

/** In any state. A stranger's fork may use the same branch name, and is left out. */
export async function listPrs(tools: Tools, branch: string): Promise<ListedPr[]> {
  const fields = Object.keys(listedSchema.shape).join();
  const all = await tools.ghJson(
    z.array(listedSchema),
    'pr',
    'list',
    `--head=${branch}`,
    '--state',
    'all',
    '--json',
    fields,
    '--limit',
    String(MAX_LISTED),
  );
  return all.length === MAX_LISTED
    ? all
    : all.filter(({ isCrossRepository }) => !isCrossRepository);
}

/** A name from a repository's file must not pass for an option or a refspec. */
export const isBranchName = (name: string): boolean =>
  /^(?![-+/.])(?!.*(?:\.\.|\/\/|@\{|[/.]$))[^\s~^:?*[\\\p{Cc}]+$/u.test(name);

export function requireBranchName(name: string): string {
  if (isBranchName(name)) return name;
  throw new Refusal(
    'branch-invalid',
    `${quote(name)} is not a valid branch name.`,
    'Set another with "specrill spec set-branch".',
  );
}

/** Runs a command with `--body-file`, and returns the last address that it printed. */
export async function sendBody(
  tools: Tools,
  command: readonly string[],
  body: string,
): Promise<string> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'specrill-pr-'));
  try {
    fs.writeFileSync(path.join(folder, 'body.md'), body);
    const printed = await tools.run([...command, '--body-file', path.join(folder, 'body.md')]);
    return printed.match(/https?:\/\/\S+/g)?.at(-1) ?? printed;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
