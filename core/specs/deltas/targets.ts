import { groupBy } from '../../base/collections';
import { slice, type Span } from '../../base/text';
import type { Place, SourceFile } from '../../workspace/source-file';
import type { Criterion } from '../criteria/criterion';
import type { Delta, Link, Project, Spec } from '../project';

/** A requirement as it stands, in a current spec or in the change that brings it. */
export interface DeltaTarget extends Place {
  readonly spec: Spec;
  readonly criterion: Criterion;
}

/**
 * The requirement that a delta names. That may be under a name which a rename is still to give it,
 * or in another open change that adds it. An addition has one only if the name is in use already.
 */
export function findTarget(delta: Delta): DeltaTarget | undefined {
  const { kind, spec, base, name, renamedTo } = delta;
  if (spec.done) return undefined;
  const current = (id: string | undefined) =>
    base && id !== undefined ? targetIn(base, base.criteria.byId.get(id)) : undefined;
  if (kind === 'added') return current(name);

  const arrivals = deltasNaming(delta, name).filter(
    (each) => each !== delta && (each.kind === 'added' || each.renamedTo?.name === name),
  );
  const ownRename = arrivals.find((each) => each.spec === spec && each.renamedTo);
  // A rename may have been applied already, and its old name given to something new.
  const standing = current(name) ?? current(ownRename?.name) ?? current(renamedTo?.name);
  return (
    standing ??
    arrivals
      .map((each) => (each.renamedTo ? current(each.name) : targetIn(each.spec, each.criterion)))
      .find((target) => target !== undefined)
  );
}

/** The deltas of every open change that use this name in the same capability, as an old or a new one. */
export const deltasNaming = ({ spec, capability }: Delta, name: string): readonly Delta[] =>
  spec.project
    .derive(openDeltasByName)
    .get(keyOf(capability, name))
    ?.map(({ delta }) => delta) ?? [];

const keyOf = (capability: string, name: string) => `${capability}\n${name}`;

const openDeltasByName = (project: Project) =>
  groupBy(
    openChangesOf(project)
      .flatMap(({ deltas }) => deltas)
      .flatMap((delta) =>
        [...new Set([delta.name, delta.renamedTo?.name ?? delta.name])].map((name) => ({
          key: keyOf(delta.capability, name),
          delta,
        })),
      ),
    ({ key }) => key,
  );

export const openChangesOf = ({ specs }: Project): Spec[] =>
  specs.filter((spec) => spec.supports('deltas') && spec.isOpen);

/** A link from each delta to its requirement. All are loose, since what is a fault depends on the delta's kind. */
export function linksOfDeltas({ deltas }: Spec): Link[] {
  return deltas.flatMap((delta) => {
    const { file, nameSpan: span, base, kind, name } = delta;
    const target = findTarget(delta);
    const spec = target?.spec ?? (kind === 'added' ? undefined : base);
    const id = target?.criterion.id ?? name;
    return spec ? [{ file, span, id, spec, task: undefined, isLoose: true, delta }] : [];
  });
}

function targetIn(spec: Spec, criterion: Criterion | undefined): DeltaTarget | undefined {
  const place = criterion && spec.placeOf(criterion);
  return criterion && place && { ...place, spec, criterion };
}

/** Names match exactly. Two that are the same after this are a slip. */
export const foldName = (name: string): string => name.toLowerCase().replace(/\s+/g, ' ');

/** Whether two requirements, each with its heading, have the same text. */
export const saysTheSame = (a: Place, b: Place): boolean =>
  linesUnderHeading(a.file, a.span).join('\n') === linesUnderHeading(b.file, b.span).join('\n');

/** Without blank lines and trailing spaces, which mean nothing. */
export const linesUnderHeading = (file: SourceFile, span: Span): string[] =>
  slice(file.text, span)
    .split(/\r\n?|\n/)
    .slice(1)
    .map((line) => line.trimEnd())
    .filter((line) => line !== '');
