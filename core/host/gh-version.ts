import { ToolFailure, type Tools } from './tools';

/** The first with `gh pr checks --json`. */
const OLDEST = [2, 50] as const;

/** Throws if land cannot work with this gh. A build that names no version is given a try. */
export async function requireGhVersion(tools: Tools): Promise<string | undefined> {
  const [version, major, minor] =
    /(?<=^gh version v?)(\d+)\.(\d+)[.\d]*/.exec(await tools.gh('--version')) ?? [];
  if (version && (Number(major) - OLDEST[0] || Number(minor) - OLDEST[1]) < 0)
    throw new ToolFailure(
      `Found gh ${version}, but land needs ${OLDEST.join('.')} or later. Update gh.`,
    );
  return version;
}
