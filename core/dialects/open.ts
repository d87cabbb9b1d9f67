import type { Baselines } from '../specs/changed/baselines';
import { Project } from '../specs/project';
import type { Snapshot } from '../workspace/snapshot';
import { flow } from './flow/flow';

export const openProject = (
  snapshot: Snapshot,
  unlanded?: ReadonlySet<string>,
  baselines?: Baselines,
): Project => new Project(snapshot, flow, unlanded, baselines);
