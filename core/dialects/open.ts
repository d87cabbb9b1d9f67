import { groupBy, compareText } from '../base/collections';
import type { Baselines } from '../specs/changed/baselines';
import { Project, type Catalog, type Reader } from '../specs/project';
import type { Listing, Snapshot } from '../workspace/snapshot';
import { flow } from './flow/flow';
import type { FolderDialect, Home } from './folders/folder-spec';
import { kiro } from './kiro/kiro';
import { openSpec } from './openspec/openspec';
import { specKit } from './spec-kit/spec-kit';

/** Of two specs with one name, that of the earlier dialect keeps it. `.flow/` comes first. */
const FOLDER_DIALECTS: readonly FolderDialect[] = [kiro, specKit, openSpec];

export const openProject = (
  snapshot: Snapshot,
  unlanded?: ReadonlySet<string>,
  baselines?: Baselines,
): Project => new Project(snapshot, everyDialect, unlanded, baselines);

const everyDialect: Reader = {
  catalogOf,
  openSpec(project, id) {
    const home = project.snapshot.listing.derive(homesOf).get(id);
    return home ? home.dialect.openSpec(project, home) : flow.openSpec(project, id);
  },
};

function catalogOf(listing: Listing): Catalog {
  const own = listing.derive(flow.catalogOf);
  const homes = [...listing.derive(homesOf).values()];
  if (homes.length === 0) return own;
  const owners = new Map(homes.flatMap(({ id, paths }) => paths.map((path) => [path, id])));
  return {
    tasksBySpec: new Map([...own.tasksBySpec, ...homes.map(({ id }) => [id, []] as const)]),
    byHandle: own.byHandle,
    specIdOf: (path) => owners.get(path) ?? own.specIdOf(path),
  };
}

function homesOf(listing: Listing): Map<string, Home> {
  const { tasksBySpec } = listing.derive(flow.catalogOf);
  const candidates = listing.paths.filter((path) => !path.startsWith('.flow/'));
  const homes = new Map<string, Home>();
  for (const dialect of FOLDER_DIALECTS) {
    const found = candidates.flatMap((path) => {
      const home = dialect.homeOf(path);
      return home ? [{ ...home, path }] : [];
    });
    // In reverse, so that OpenSpec's `specs/` come before its `changes/`.
    found.sort((a, b) => compareText(a.name, b.name) || compareText(b.folder, a.folder));
    for (const [folder, files] of groupBy(found, (each) => each.folder)) {
      const name = files[0]?.name ?? folder;
      const id = homes.has(name) || tasksBySpec.has(name) ? folder : name;
      homes.set(id, { dialect, id, folder, paths: files.map(({ path }) => path).sort() });
    }
  }
  return homes;
}
