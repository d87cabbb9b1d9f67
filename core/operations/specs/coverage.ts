import { setImmediate as breathe } from 'node:timers/promises';
import type { Span } from '../../base/text';
import { readProjectWithBaselines } from '../../session/baselines';
import { openSession, type Caller } from '../../session/session';
import { coverageOf, type CoverageState } from '../../specs/coverage';
import { unnumberedOf } from '../../specs/criteria/unnumbered';
import type { Format } from '../../specs/dialect';
import { requireSpec } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { loadCitations } from '../../trace/citations/citation-index';
import { citingLines, type CitingLine } from '../../trace/citations/cited';
import { withNamedCitations } from '../../trace/citations/named-index';
import { loadProofFacts } from '../../trace/proof/load-facts';
import { proofOf, type Proof, type ProofFacts } from '../../trace/proof/proof';
import type { Input } from '../contracts';

export interface SpecCoverage {
  readonly id: string;
  readonly title: string;
  readonly format: Format;
  /** Its format does not ask tasks to cite criteria, so `unplanned` is no gap. */
  readonly citingIsOptional?: true;
  /** Why the spec's files cannot be relied on, if so. */
  readonly broken?: string;
  readonly criteria: readonly {
    readonly id: string;
    /** From the root. Absent for a `.flow/` spec, which has one file. */
    readonly file?: string;
    readonly line: number;
    readonly text: string;
    readonly state: CoverageState;
    readonly tasks: readonly string[];
    /** Its words are not those that a finished task was done against, and nobody has decided on that. */
    readonly changed: boolean;
    /** The lines outside `.flow/` that cite it. */
    readonly citations: readonly CitingLine[];
    readonly proof: Proof['proof'];
    /** Why it has that proof. */
    readonly reason: string;
    readonly tests: Proof['tests'];
  }[];
  /** The criteria that have no R-ID. */
  readonly unnumbered: readonly { readonly line: number; readonly text: string }[];
  /** The tasks that count as done on the word of committed files, with no runtime state. */
  readonly inferredDone: readonly string[];
}

export async function coverage(
  input: Input<'coverage'>,
  caller: Caller,
): Promise<{ specs: SpecCoverage[] }> {
  const session = openSession(caller);
  const loading = loadCitations(session.layout, session.git);
  const project = await readProjectWithBaselines(session, input.spec);
  const specs = input.spec === undefined ? project.specs : [requireSpec(project, input.spec)];
  // The specs are parsed while git is at work.
  await breathe();
  specs.forEach(coverageOf);
  const citing = citingLines(
    project,
    await withNamedCitations(project, session.git, await loading),
  );
  const proofs = await loadProofFacts(project, session.git, specs);
  return { specs: specs.map((spec) => describe(spec, citing.get(spec), proofs)) };
}

function describe(
  spec: Spec,
  citing: ReadonlyMap<string, readonly CitingLine[]> | undefined,
  proofs: ProofFacts,
): SpecCoverage {
  const { body } = spec;
  const hasRecords = spec.supports('records');
  const lineOf = ({ start }: Span, file = body) => (file?.lines.positionAt(start).line ?? 0) + 1;
  return {
    id: spec.id,
    title: spec.title,
    format: spec.format,
    ...(!spec.supports('coverage') && { citingIsOptional: true }),
    broken: spec.broken
      ? 'its sidecar is missing or cannot be read'
      : (body?.isReadable ?? !hasRecords)
        ? undefined
        : 'its body is missing or cannot be read',
    criteria: coverageOf(spec).map(({ criterion, state, tasks, changes }) => ({
      id: criterion.id,
      ...(!hasRecords && { file: spec.placeOf(criterion)?.file.path }),
      line: lineOf(criterion.idSpan, spec.placeOf(criterion)?.file),
      text: criterion.text,
      state,
      tasks: tasks.map((task) => task.id),
      changed: changes.length > 0,
      citations: citing?.get(criterion.id) ?? [],
      ...proofOf(spec, criterion, proofs),
    })),
    unnumbered: unnumberedOf(hasRecords ? body : undefined).map(({ span, text }) => ({
      line: lineOf(span),
      text,
    })),
    inferredDone: spec.tasks
      .filter((task) => task.progress.source === 'inferred' && task.progress.status === 'done')
      .map(({ id }) => id),
  };
}
