import { applyEdits, insert, type TextEdit } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { quote } from '../../base/prose';
import { lineAround, slice } from '../../base/text';
import { SourceFile } from '../../workspace/source-file';
import { findFreeze, nextUnusedNumber } from '../freeze/freeze';
import type { History } from '../freeze/history';
import { ridNumber } from '../ids';
import type { Spec } from '../project';
import { coverageRowsOf } from './coverage-table';
import { criteriaOf } from './criteria';
import { hiddenOf } from './hidden';
import { unnumberedOf } from './unnumbered';

export interface Numbering {
  /** In document order. */
  readonly criteria: readonly { id: string; line: number; text: string }[];
  /** Insertions only. */
  readonly edits: readonly TextEdit[];
  /** Each is a plain bullet. Any other marker is kept, and left to `rid-style`. */
  readonly flowctlReads: boolean;
}

/** Gives each unnumbered criterion an R-ID. Where that would take a guess, it returns the reason. */
export function planNumbering(spec: Spec, body: SourceFile, history: History): Numbering | Refusal {
  const unnumbered = unnumberedOf(body);
  if (unnumbered.length === 0) return { criteria: [], edits: [], flowctlReads: true };
  const obstacle = findObstacle(spec, body);
  if (obstacle) return obstacle;

  const lost = lostIds(spec, history);
  let next = nextNewNumber(spec, history);
  const numbered = unnumbered.map(({ text, textStart }) => {
    const id = lost.get(text) ?? `R${next++}`;
    lost.delete(text);
    return { id, text, textStart };
  });
  const edits = numbered.map(({ id, textStart }) => insert(textStart, `**${id}:** `));
  const after = criteriaOf(SourceFile.of(body.path, applyEdits(body.text, edits)));
  if (![...numbered, ...spec.criteria.all].every(({ id }) => after.byId.has(id)))
    return new Refusal(
      'criterion-unreadable',
      `With R-IDs added, the criteria of ${spec.id} would not all be read.`,
      'Write each as a bullet of its own under "## Acceptance Criteria" first.',
    );
  const criteria = numbered.map(({ id, text, textStart }) => ({
    id,
    line: body.lines.positionAt(textStart).line + 1,
    text,
  }));
  const flowctlReads = unnumbered.every(({ textStart }) =>
    /^[-*][ \t]+$/.test(body.text.slice(lineAround(body.text, textStart).start, textStart)),
  );
  return { criteria, edits, flowctlReads };
}

/** The number for a new criterion: unused, and not that of a table row or a hidden criterion either. */
export function nextNewNumber(spec: Spec, history: History): number {
  const { body } = spec;
  const inTable = body
    ? coverageRowsOf(body).flatMap(({ idCell }) => slice(body.text, idCell).match(/R\d+/g) ?? [])
    : [];
  return [...inTable, ...hiddenOf(body).flatMap(({ ids }) => ids)].reduce(
    (next, id) => Math.max(next, ridNumber(id) + 1),
    nextUnusedNumber(spec, history),
  );
}

/** Its R-IDs stand in a coverage table, and no list defines them. */
export const isNumberedByTable = (body: SourceFile): boolean =>
  !criteriaOf(body).all.some(({ label }) => label) && coverageRowsOf(body).length > 0;

function findObstacle(spec: Spec, body: SourceFile): Refusal | undefined {
  if (isNumberedByTable(body))
    return new Refusal(
      'numbering-unclear',
      `Only a coverage table gives the R-IDs of ${spec.id}, and it does not say which bullet each row means.`,
      'Start each bullet with the R-ID of its row, as in "- **R1:** …".',
    );
  const halfLabelled = unnumberedOf(body).find(({ text }) => /^[*_`[(]*R\d+[a-z]?\b/.test(text));
  return (
    halfLabelled &&
    new Refusal(
      'numbering-unclear',
      `${quote(halfLabelled.text)} starts with what may be its own R-ID.`,
      'Write that as "- **R1:** …", or reword the line.',
    )
  );
}

/** By text, the frozen criteria that are no longer defined. One that only lost its label gets it back. */
function lostIds(spec: Spec, history: History): Map<string, string> {
  const frozen = findFreeze(spec, history)?.baseline ?? [];
  return new Map(
    frozen
      .filter(({ id, tombstone }) => !tombstone && !spec.criteria.byId.has(id))
      .map(({ id, text, latest }) => [latest ?? text, id]),
  );
}
