import { writeDependencies } from '../../dialects/flow/spec-fields';
import type { Caller } from '../../session/session';
import { refuseCycle } from '../../specs/dependencies';
import { requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { findSpec } from '../../specs/resolve';
import type { Input } from '../contracts';
import { changeSpec } from './change-spec';

export const addDependency = (input: Input<'spec.add-dep'>, caller: Caller) =>
  changeSpec(caller, input.spec, (spec, now) => {
    const on = requireSpec(spec.project, input.on);
    const before = spec.edges.map(({ written }) => written);
    if (!before.includes(on.id)) refuseCycle(spec, on);
    return withDependencies(
      spec,
      now,
      before.includes(on.id) ? before : [...before, on.id],
      `${spec.id} depends on ${on.id}.`,
    );
  });

export const removeDependency = (input: Input<'spec.rm-dep'>, caller: Caller) =>
  changeSpec(caller, input.spec, (spec, now) => {
    const before = spec.edges.map(({ written }) => written);
    // It may name a spec that is gone.
    const on = before.includes(input.on)
      ? input.on
      : (findSpec(spec.project, input.on)?.id ?? input.on);
    return withDependencies(
      spec,
      now,
      before.filter((id) => id !== on),
      `${spec.id} does not depend on ${on}.`,
    );
  });

function withDependencies(spec: Spec, now: string, ids: readonly string[], message: string) {
  const write = writeDependencies(spec, ids, now);
  return {
    writes: ids.length === spec.edges.length ? [] : [write],
    result: { depends_on_epics: ids, message },
  };
}
