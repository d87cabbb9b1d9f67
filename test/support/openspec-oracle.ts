import { spawnSync } from 'node:child_process';
import path from 'node:path';
import * as z from 'zod';
import { scratch } from './isolate';
import { PACKAGE, type Repo } from './repo';

// OpenSpec's own command line, with telemetry and update checks off.

const PROGRAM = path.join(PACKAGE, 'node_modules/@fission-ai/openspec/bin/openspec.js');

function ask({ root }: Repo, ...args: string[]): unknown {
  const home = scratch();
  const { stdout } = spawnSync(process.execPath, [PROGRAM, ...args, '--json'], {
    cwd: root,
    encoding: 'utf8',
    env: {
      ...process.env,
      OPENSPEC_TELEMETRY: '0',
      DO_NOT_TRACK: '1',
      OPENSPEC_NO_UPDATE_CHECK: '1',
      XDG_CONFIG_HOME: home,
      XDG_DATA_HOME: home,
    },
  });
  return JSON.parse(stdout);
}

const Specs = z.object({
  specs: z.array(z.object({ id: z.string(), requirementCount: z.number() })),
});
const Changes = z.object({
  changes: z.array(
    z.object({ name: z.string(), completedTasks: z.number(), totalTasks: z.number() }),
  ),
});
const Issue = z.object({ level: z.string(), path: z.string(), message: z.string() });
const Validation = z.object({
  items: z.array(z.object({ id: z.string(), issues: z.array(Issue) })),
});

export const nativeRequirementCounts = (repo: Repo): Record<string, number> =>
  Object.fromEntries(
    Specs.parse(ask(repo, 'list', '--specs')).specs.map((each) => [each.id, each.requirementCount]),
  );

/** Of each active change, as `done/total`. */
export const nativeProgress = (repo: Repo): Record<string, string> =>
  Object.fromEntries(
    Changes.parse(ask(repo, 'list')).changes.map((each) => [
      each.name,
      `${each.completedTasks}/${each.totalTasks}`,
    ]),
  );

/** Its errors, and its notes that archiving would fail. The rest is advice on style. */
export const nativeFaults = (repo: Repo): (z.infer<typeof Issue> & { id: string })[] =>
  Validation.parse(ask(repo, 'validate', '--all')).items.flatMap(({ id, issues }) =>
    issues
      .filter(
        ({ level, message }) => level === 'ERROR' || message.startsWith('Archive would refuse'),
      )
      .map((issue) => ({ ...issue, id })),
  );
