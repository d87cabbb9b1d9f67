import type { Criteria } from '../../specs/criteria/criteria';
import type { Criterion } from '../../specs/criteria/criterion';
import type { Stray } from '../../specs/deltas/delta';
import { linksOfDeltas } from '../../specs/deltas/targets';
import {
  CURRENT,
  type Link,
  type NamedCriterion,
  type Project,
  type Delta,
} from '../../specs/project';
import type { TaskEntry } from '../../specs/task-entry';
import type { Place, SourceFile } from '../../workspace/source-file';
import { criteriaFrom, FolderSpec, type FolderDialect } from '../folders/folder-spec';
import { parseDeltas } from './deltas';
import { criterionFrom, partsOf } from './requirements';
import { straysInDeltas, straysInMainSpec } from './strays';
import { findSlot } from './slot';
import { entriesOf } from './tasks';

const MAIN_SPECS = 'openspec/specs/';
const ARCHIVE = 'openspec/changes/archive/';

const MAIN_FILE = /^(openspec\/specs\/(.+))\/spec\.md$/i;
const CHANGE_FILE =
  /^(openspec\/changes\/((?:archive\/|(?!archive\/))[^/]+))\/(?:(?:proposal|design|tasks)|specs\/(.+)\/spec)\.md$/i;

/** OpenSpec's main specs, active changes and archived changes. Each is a spec of the model. */
export const openSpec: FolderDialect = {
  format: 'openspec',
  name: 'OpenSpec',
  firstFile: 'proposal.md',
  archiveWith: 'openspec archive',
  features: ['deltas', 'names'],
  findSlot,
  homeOf(path) {
    const [, folder, name] = MAIN_FILE.exec(path) ?? CHANGE_FILE.exec(path) ?? [];
    return folder && name && !path.includes('/.') ? { folder, name } : undefined;
  },
  openSpec: (project, home) =>
    home.folder.startsWith(MAIN_SPECS) ? new MainSpec(project, home) : new Change(project, home),
};

class MainSpec extends FolderSpec {
  readonly body: SourceFile | undefined = this.file('spec.md');
  readonly entries = [];
  readonly links = [];

  override get status(): string {
    return CURRENT;
  }

  override get strays(): readonly Stray[] {
    return this.files.flatMap(straysInMainSpec);
  }

  override get namedCriteria(): readonly NamedCriterion[] {
    const owner = this.folder.slice(MAIN_SPECS.length);
    return this.criteria.all.map((criterion) => ({ owner, name: criterion.id, criterion }));
  }

  get criteria(): Criteria {
    return this.body?.derive(requirementsIn) ?? criteriaFrom([]);
  }
}

/** In any section. One that OpenSpec would not see there is a finding, and no reason for more. */
const requirementsIn = (file: SourceFile) =>
  criteriaFrom(
    partsOf(file).flatMap(({ blocks }) =>
      blocks.map((block) => criterionFrom(file, block, block.name)),
    ),
  );

class Change extends FolderSpec {
  readonly body: SourceFile | undefined = this.file('proposal.md');

  /** Until it is archived the main specs lack it, though every task be ticked. */
  override get status(): string {
    return this.folder.startsWith(ARCHIVE) ? 'done' : 'open';
  }

  get entries(): readonly TaskEntry[] {
    return entriesOf(this.file('tasks.md'));
  }

  override get deltas(): readonly Delta[] {
    return this.derive(readDeltas);
  }

  override get strays(): readonly Stray[] {
    return this.done
      ? []
      : this.files.filter(({ path }) => capabilityOf(path)).flatMap(straysInDeltas);
  }

  get criteria(): Criteria {
    return this.derive(proposedCriteria);
  }

  get links(): readonly Link[] {
    return this.derive(linksOfDeltas);
  }

  /** An archived change is history, and code cites the main spec. */
  override get namedCriteria(): readonly NamedCriterion[] {
    return (this.done ? [] : this.deltas).flatMap(({ capability: owner, name, criterion }) =>
      criterion ? [{ owner, name, criterion }] : [],
    );
  }

  override placeOf(criterion: Criterion): Place | undefined {
    const file = this.derive(filesByCriterion).get(criterion);
    return file && { file, span: criterion.idSpan };
  }
}

const capabilityOf = (path: string) => CHANGE_FILE.exec(path)?.[3];

const readDeltas = (spec: Change): Delta[] =>
  spec.files.flatMap((file) => {
    const capability = capabilityOf(file.path);
    if (capability === undefined) return [];
    const base = spec.done ? undefined : spec.project.derive(mainSpecs).get(capability);
    return parseDeltas(file, capability).map((delta) => ({ ...delta, spec, base }));
  });

const proposedCriteria = ({ deltas }: Change) =>
  criteriaFrom(deltas.flatMap(({ criterion }) => criterion ?? []));

const filesByCriterion = ({ deltas }: Change) =>
  new Map(deltas.map(({ criterion, file }) => [criterion, file]));

/** By capability, which is not the id where a spec of another format has that name. */
const mainSpecs = ({ specs }: Project) =>
  new Map(
    specs
      .filter((spec) => spec instanceof MainSpec)
      .map((spec) => [spec.folder.slice(MAIN_SPECS.length), spec]),
  );
