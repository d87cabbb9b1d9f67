import { groupBy, unique } from '../../base/collections';
import { once } from '../../base/memo';
import { counted, listed, quote, shortCommit } from '../../base/prose';
import { slice } from '../../base/text';
import { findDrift } from '../../specs/freeze/drift';
import { findGroup } from '../../specs/links';
import { listOf, textOf } from '../../specs/moves/fates';
import { changesFrom, recite } from '../../specs/moves/recite';
import { staleCitations, type Stale } from '../../specs/moves/stale';
import { notesOf } from '../../specs/moves/versions';
import type { Spec } from '../../specs/project';
import { ignoreTest } from '../engine/ignores';
import { fixOf, type Fix, type Report, type SpecContext } from '../engine/rule';

// `rid-renumbered` in the formats that keep no records.

/** Each citation that stayed behind, and once for each list the place in it that they have lost. */
export function* reportLeftBehind({ spec, body, history }: SpecContext): Iterable<Report> {
  const isIgnored = ignoreTest('rid-renumbered');
  const stale = staleCitations(spec, history).filter((each) => !isIgnored(placeOf(each)));
  if (!body || stale.length === 0) return;
  const fixes = once(() => moveCitations(spec, stale));
  const definitionOf = ({ lost: { id, now = id } }: Stale) =>
    (spec.criteria.byId.get(now) ?? findGroup(spec, now))?.idSpan ?? { start: 0, end: 0 };

  for (const own of groupBy(stale, ({ lost: { id } }) => id.split('.')[0]).values()) {
    const [first] = own.toSorted((a, b) => definitionOf(a).start - definitionOf(b).start);
    if (!first) continue;
    const files = unique(own.map(({ passage }) => passage.file.path.replace(/.*\//, '')));
    const { id, now } = first.lost;
    yield {
      file: body,
      span: definitionOf(first),
      message: `${now ? `This was ${id} and is now ${now}` : `The former ${id} was deleted, and this has its number`}. ${counted(own.length, 'citation')} in ${listed(files)} stayed behind. Move the citations with their text.`,
      severity: own.every(isLoose) ? 'warning' : undefined,
      related: own.map((each) => ({ ...placeOf(each), message: describeFate(each) })),
      fixes,
    };
  }
  for (const each of stale)
    yield {
      ...placeOf(each),
      message: describe(spec, each),
      severity: isLoose(each) ? 'warning' : undefined,
      related: [{ file: body, span: definitionOf(each), message: describeFate(each) }],
      fixes,
    };
}

const placeOf = ({ passage, citation }: Stale) => ({ file: passage.file, span: citation.span });
const isLoose = ({ citation }: Stale) => citation.links[0].isLoose === true;

const describeFate = ({ lost: { id, now } }: Stale) =>
  now ? `${id} is now ${now}` : `The former ${id} was deleted`;

function describe(spec: Spec, { passage, citation, lost }: Stale): string {
  const { id, text, now, since } = lost;
  const when = since ? ` in ${shortCommit(since)}` : '';
  const occupant = textOf(spec, id);
  const isRange = citation.links.length > 1;
  return [
    ...(isRange
      ? [`${slice(passage.file.text, citation.span)} was written for another list.`]
      : []),
    `${id}${text && ` (${quote(text)})`} was ${now ? `renumbered${when}, and is now ${now}` : `deleted${when}`}.`,
    ...(occupant ? [`${id} now reads ${quote(occupant)}.`] : []),
    isRange ? 'Correct the range.' : now ? `Cite ${now}.` : 'Remove it, or cite what replaced it.',
  ].join(' ');
}

/** A passage is moved whole or not at all: half of one could not be told from a finished edit. */
function moveCitations(spec: Spec, stale: readonly Stale[]): Fix[] {
  const doubled = new Set(
    spec.criteria.all.flatMap((each) => (spec.criteria.byId.get(each.id) === each ? [] : each.id)),
  );
  const doubtOf = (each: Stale) => {
    if (each.meant.some(({ now }) => !now))
      return 'Its criterion is gone, or was reworded beyond recognition';
    if (each.meant.some(({ now = '' }) => doubled.has(now))) return 'Two criteria have that number';
    if (each.meant.some(({ isGuess }) => isGuess))
      return 'The words or the citations changed too: check that it gets the right number';
    return isLoose(each) ? 'It stands in a sentence, which may speak of another spec' : undefined;
  };
  const edits = [...groupBy(stale, ({ passage }) => passage)].flatMap(([passage, own]) => {
    const doubt = own.map(doubtOf).find(Boolean);
    const wanted = own.map(
      ({ citation, meant }) => [citation, unique(meant.flatMap(({ now }) => now ?? []))] as const,
    );
    return recite(passage, new Map(wanted)).map(
      (edit) => [passage.file, doubt ? { ...edit, doubt } : edit] as const,
    );
  });
  const certain = edits.filter(([, { doubt }]) => !doubt);
  return [
    fixOf('Move the citations with their text', changesFrom(edits)),
    ...(certain.length > 0 && certain.length < edits.length
      ? [fixOf('Move only the citations that are certain', changesFrom(certain))]
      : []),
  ];
}

export function* reportRewrite({ spec, body, history }: SpecContext): Iterable<Report> {
  const { frozen } = notesOf(spec, history);
  if (!body || !frozen) return;
  const rewritten = findDrift(frozen, listOf(spec)).rewritten.flatMap(({ frozen: old, now }) => {
    const span = spec.criteria.byId.get(now.id)?.idSpan;
    return span ? [{ ...old, span }] : [];
  });
  const [first] = rewritten;
  if (!first) return;
  yield {
    file: body,
    span: first.span,
    message: `${listed(rewritten.map(({ id }) => id))} got unrelated text${first.commit ? ` in ${shortCommit(first.commit)}` : ''}, after the tasks were written. ${first.id} was ${quote(first.text)}. Give the new requirements unused numbers, or write the tasks again.`,
    related: rewritten.map(({ id, text, span }) => ({
      file: body,
      span,
      message: `${id} was ${quote(text)}`,
    })),
  };
}
