import { replace } from '../../base/edits';
import type { Criterion } from '../../specs/criteria/criterion';
import type { SourceFile } from '../../workspace/source-file';
import type { Fix, SpecContext } from '../engine/rule';

/** Gives one criterion the next unused number. What cites the old number is left as it is. */
export function giveNewNumber(
  { nextNumber }: SpecContext,
  body: SourceFile,
  criterion: Criterion,
  safe = true,
): Fix {
  const id = `R${nextNumber()}`;
  return {
    title: `Give it the next unused number, ${id}`,
    safe,
    changes: [body.edit([replace(criterion.idSpan, id)])],
  };
}
