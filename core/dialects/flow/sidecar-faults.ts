import { quote } from '../../base/prose';
import { locateValue, type JsonRecord } from '../../formats/json';
import type { Spec } from '../../specs/project';
import type { Place, SourceFile } from '../../workspace/source-file';
import {
  readSpecSidecar,
  readStateFile,
  readTaskSidecar,
  specRecordOf,
  taskRecordOf,
} from './sidecars';

/** A place in a sidecar or state file that is not JSON, has the wrong shape, or names another owner. */
export interface SidecarFault extends Place {
  readonly kind: 'sidecar' | 'state';
  readonly message: string;
  /** The id that the file's name calls for here. */
  readonly expected?: string;
}

export function* sidecarFaultsOf(spec: Spec): Generator<SidecarFault> {
  if (spec.exists) {
    yield* problems('sidecar', spec.sidecar, readSpecSidecar);
    yield* mismatch(spec.sidecar, 'id', specRecordOf(spec)?.id, spec.id);
  }
  for (const task of spec.tasks) {
    const { id, sidecar, state } = task;
    const record = taskRecordOf(task);
    yield* problems('sidecar', sidecar, readTaskSidecar);
    yield* problems('state', state, readStateFile);
    yield* mismatch(sidecar, 'id', record?.id, id);
    yield* mismatch(sidecar, record?.spec ? 'spec' : 'epic', record?.spec ?? record?.epic, spec.id);
  }
}

const problems = (
  kind: SidecarFault['kind'],
  file: SourceFile | undefined,
  read: (file: SourceFile) => JsonRecord<unknown>,
): SidecarFault[] =>
  file ? read(file).problems.map((problem) => ({ kind, file, ...problem })) : [];

function mismatch(
  file: SourceFile | undefined,
  key: string,
  found: string | null | undefined,
  expected: string,
): SidecarFault[] {
  if (!file || typeof found !== 'string' || found === expected) return [];
  const message = `"${key}" is ${quote(found)}, and the file's name says ${expected}`;
  return [{ kind: 'sidecar', file, span: locateValue(file.text, [key]), message, expected }];
}
