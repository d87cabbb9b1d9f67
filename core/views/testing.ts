import { excerpt } from '../base/prose';
import { coverageOf } from '../specs/coverage';
import { handleOf } from '../specs/ids';
import type { Project, Spec } from '../specs/project';
import { proofOf, type ProofFacts, type ProofState } from '../trace/proof/proof';
import { resultsOf } from '../trace/proof/results';
import { tallyOf } from './criteria';
import { facts } from './node';

/** A spec in the Testing view. Paths are relative to `root`, and lines start at 0. */
export interface SpecItem {
  readonly root: string;
  readonly id: string;
  readonly label: string;
  readonly description: string;
  readonly file: string;
  readonly criteria: readonly CriterionItem[];
}

export interface CriterionItem {
  readonly id: string;
  readonly label: string;
  readonly description: string;
  /** Where that is not the spec's file. */
  readonly file?: string;
  readonly line: number;
  readonly proof: ProofState;
  readonly reason: string;
  /** When its tests last ran. Absent if none has. */
  readonly at: string | undefined;
  /** Of a stale criterion, those that failed when they last ran. */
  readonly failures: readonly { message: string; file?: string; line: number }[];
}

/** A closed spec is listed once its tests have run here, and while it is in an editor. */
export const specsToTest = ({ specs, snapshot }: Project): Spec[] =>
  specs.filter(
    (spec) =>
      !spec.done || resultsOf(spec).length > 0 || snapshot.buffers.has(spec.body?.path ?? ''),
  );

export const testingView = (specs: readonly Spec[], known: ProofFacts): SpecItem[] =>
  specs.flatMap((spec) => specItem(spec, known) ?? []);

function specItem(spec: Spec, known: ProofFacts): SpecItem | undefined {
  const { body } = spec;
  const live = coverageOf(spec)
    .filter(({ state }) => state !== 'retired')
    .map(({ criterion }) => ({ criterion, ...proofOf(spec, criterion, known) }));
  if (!body || live.length === 0) return undefined;
  return {
    root: spec.project.root,
    id: spec.id,
    label: `${spec.supports('records') ? `${handleOf(spec.id)} ` : ''}${excerpt(spec.title, 120)}`,
    description: tallyOf(live, ['failing', 'stale', 'passing', 'claimed', 'none']),
    file: body.path,
    criteria: live.map(({ criterion, proof, reason, tests }) => {
      const ran = tests.filter(({ outcome }) => outcome !== 'skipped');
      const file = spec.placeOf(criterion)?.file ?? body;
      return {
        id: criterion.id,
        label: criterion.id,
        // The proof comes first, or a narrow view would cut it off.
        description: facts(proof !== 'none' && proof, excerpt(criterion.text, 200)),
        ...(file !== body && { file: file.path }),
        line: file.lines.rangeOf(criterion.idSpan).start.line,
        proof,
        reason,
        at: ran
          .map(({ at }) => at)
          .sort()
          .at(-1),
        failures: ran
          .filter(({ outcome, stale }) => outcome === 'failed' && (!stale || proof === 'stale'))
          .map(({ name, failure, file, line = 1 }) => ({
            message: [failure, `Test: ${name}`].filter(Boolean).join('\n\n'),
            file,
            line: Math.max(0, line - 1),
          })),
      };
    }),
  };
}
