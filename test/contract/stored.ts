import { test } from 'vitest';
import { RECORDING } from './facts';
import { LAMP } from './lamp';
import { Project } from './project';
import { releasesWith, restoreSnapshot, saveSnapshot } from './snapshots';

interface Stored<World> {
  /** What both sides need, and no file can hold. */
  readonly prepare?: (project: Project) => Promise<World>;
  /** By placeholder, a text that differs from run to run. */
  readonly marks?: (world: World) => Record<string, string>;
  /** Makes the package leave its records. It runs only when a release is recorded. */
  readonly write: (project: Project, world: World) => Promise<unknown>;
  /** Shows that they are understood. */
  readonly open: (project: Project, world: World) => Promise<void>;
}

/** Adds a test for each release's snapshot `records/<release>/<name>.txt`. */
export function testStored<World>(name: string, title: string, stored: Stored<World>): void {
  const start = async () => {
    const project = Project.of(LAMP);
    const world = (await stored.prepare?.(project)) as World;
    return { project, world, marks: stored.marks?.(world) ?? {} };
  };
  const releases = releasesWith(name);
  const release = RECORDING;
  if (release && !releases.includes(release)) {
    releases.push(release);
    test(`${name} is recorded`, async ({ expect }) => {
      const { project, world, marks } = await start();
      await stored.write(project, world);
      saveSnapshot(release, name, project, marks);
      expect(releasesWith(name)).toContain(release);
    });
  }
  if (releases.length === 0) throw new Error(`No release has left ${name}. Record one.`);
  test.each(releases)(`%s: ${title}`, async (each) => {
    const { project, world, marks } = await start();
    restoreSnapshot(each, name, project, marks);
    await stored.open(project, world);
  });
}
