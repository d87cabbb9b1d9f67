import type { LoggedCommit } from '../../history/messages';
import { SourceFile } from '../../workspace/source-file';
import { findCitedSpec } from './citations';
import { parseTaskId } from '../ids';
import { covers, mentionsOf } from './mentions';
import type { Spec } from '../project';
import { matchSpecs } from '../resolve';

/** A bare R-ID in a commit message belongs to the first spec that the message names. */
export function citesCriterion({ message }: LoggedCommit, spec: Spec, id: string): boolean {
  const mentions = mentionsOf(SourceFile.of('message.md', message));
  const named = mentions
    .map((mention) =>
      mention.kind === 'id'
        ? matchSpecs(spec.project, parseTaskId(mention.text)?.spec ?? mention.text)
        : [],
    )
    .find((specs) => specs.length > 0);
  const home = named?.includes(spec) ? spec : named?.[0];
  return (
    home !== undefined &&
    mentions.some(
      (mention) =>
        mention.kind === 'rid' &&
        !mention.inside &&
        covers(mention, id) &&
        findCitedSpec(home, mention) === spec,
    )
  );
}
