import { groupBy } from '../../base/collections';
import { matchLineEndings } from '../../base/edits';
import { Refusal } from '../../base/errors';
import { countWhile } from '../../base/text';
import { betweenHeadings } from '../../dialects/flow/section-edits';
import { withAllIds } from './keep-ids';
import { findObjections, withoutInventions, type Objection } from './pull-guard';
import { mergeUnits, type Side } from './unit-merge';
import {
  exactKey,
  looseKey,
  parseBody,
  renderUnits,
  withoutIssueTags,
  type Body,
  type Part,
  type Unit,
} from './units';

export interface Bodies {
  readonly baseFlow: string;
  readonly baseTracker: string;
  readonly flow: string;
  readonly tracker: string;
}

export interface SectionConflict {
  readonly section: string;
  /** Completes "The section …". */
  readonly why: string;
  /** Absent while a person must choose. */
  readonly kept: Side | undefined;
  /** The lines of the other side that the result lacks. */
  readonly dropped: string;
}

export interface Merged {
  /** An open clash has the spec's text here. */
  readonly text: string;
  readonly clashes: readonly SectionConflict[];
}

/** Folds the tracker's edits into the spec, section by section. `keep` settles what both rewrote. */
export function mergeBodies(bodies: Bodies, keep?: Side): Merged {
  const merge = (objections: readonly Objection[]): Merged => {
    const { text, clashes } = mergeParts(bodies, keep, objections);
    const isTrackerKept = clashes.some(({ kept }) => kept === 'tracker');
    return {
      text: isTrackerKept ? withAllIds(bodies.flow, bodies.baseTracker, text) : text,
      clashes,
    };
  };
  const first = mergeParts(bodies, keep, []);
  const objections = findObjections(bodies.flow, first.text);
  const second = objections.length > 0 ? merge(objections) : first;
  // Where an R-ID cannot be put back, only the spec can win.
  const left = second === first ? [] : findObjections(bodies.flow, second.text);
  const { text, clashes } =
    left.length > 0
      ? merge([...left.map((each) => ({ ...each, isFinal: true })), ...objections])
      : second;
  return { text: withoutInventions(bodies.flow, text), clashes };
}

/** The spec with the tracker's side of every clash, whatever that does to its criteria. */
export const trackerVersion = (bodies: Bodies): string => mergeParts(bodies, 'tracker', []).text;

function mergeParts(
  bodies: Bodies,
  keep: Side | undefined,
  objections: readonly Objection[],
): Merged {
  requireMergeable(bodies);
  const own = parseBody(bodies.flow, 'flow');
  const base = new Map(
    parseBody(bodies.baseTracker, 'tracker').parts.map((part) => [part.key, part]),
  );
  const [flow, tracker] = [keyed(own, base), keyed(parseBody(bodies.tracker, 'tracker'), base)];
  const unedited = new Set(unitsOf(parseBody(bodies.baseFlow, 'flow')).map(exactKey));
  const isUnedited = (unit: Unit) => unedited.has(exactKey(unit));
  const restyle = restyleFor(bodies.flow);
  const clashes: SectionConflict[] = [];
  const objectionsIn = groupBy(
    objections,
    ({ offset }) => own.parts[countWhile(own.parts, ({ start }) => start <= offset) - 1],
  );

  function mergePart(key: string): readonly Unit[] {
    const [was, ours, theirs] = [base.get(key), flow.get(key), tracker.get(key)];
    const sides = { base: was?.units ?? [], flow: ours?.units ?? [], tracker: theirs?.units ?? [] };
    if (sides.base.map(exactKey).join() === sides.tracker.map(exactKey).join()) return sides.flow;
    const settle = (why: string, a: readonly Unit[], b: readonly Unit[], isFinal = false): Side => {
      const kept = isFinal && keep === 'tracker' ? undefined : keep;
      const [winner, loser] = kept === 'tracker' ? [b, a] : [a, [...b]];
      const known = new Set([...winner, ...(kept === 'tracker' ? [] : sides.base)].map(looseKey));
      const dropped = renderUnits(loser.filter((unit) => !known.has(looseKey(unit)))).trim();
      clashes.push({ section: (ours ?? theirs)?.title ?? '', why, kept, dropped });
      return kept ?? 'flow';
    };
    const whole = (why: string, isFinal = false) => {
      const restyled = sides.tracker.map(restyle);
      return settle(why, sides.flow, restyled, isFinal) === 'flow' ? sides.flow : restyled;
    };
    const objection = ours && objectionsIn.get(ours)?.[0];
    if (!betweenHeadings(renderUnits(sides.tracker)))
      return whole('has an unclosed fence or comment, or conflict markers, in the tracker', true);
    if (ours && !theirs && !objection?.isFinal) return whole('was deleted in the tracker');
    if (was && theirs && !ours) return whole('was deleted here and changed in the tracker');
    if (objection && (objection.isFinal || keep !== 'tracker'))
      return whole(objection.why, objection.isFinal);
    if (objection) whole(objection.why);
    const isNewToBoth = !was && ours && theirs;
    return mergeUnits(isNewToBoth ? { ...sides, tracker: sides.tracker.slice(1) } : sides, {
      isUnedited,
      restyle,
      settle: (a, b) => settle('was rewritten on both sides', a, b),
    });
  }

  const merged = orderOf([...base.keys()], [...flow.keys()], [...tracker.keys()]).flatMap((key) => {
    const [first, ...rest] = mergePart(key);
    const isNew = key !== '' && !flow.has(key);
    return first
      ? [isNew && first.lead === '' ? restyle({ ...first, lead: '\n' }) : first, ...rest]
      : [];
  });
  const text = own.frontmatter + renderUnits(merged) + orphanedLeads(own, merged) + own.tail;
  const isSame = text === own.frontmatter + renderUnits(unitsOf(own)) + own.tail;
  return { text: isSame ? bodies.flow : text, clashes };
}

/** No tracker holds a longer body than GitLab's million characters. */
const MAX_CHARACTERS = 2_000_000;
const MAX_LINES = 25_000;

export function requireMergeable({ baseFlow, baseTracker, flow, tracker }: Bodies): void {
  const isLarge = (text: string) =>
    text.length > MAX_CHARACTERS || text.split(/\r\n?|\n/, MAX_LINES + 1).length > MAX_LINES;
  if ([flow, tracker, baseFlow, baseTracker].some(isLarge))
    throw new Refusal(
      'body-too-large',
      `The spec or its issue has over ${MAX_CHARACTERS} characters or ${MAX_LINES} lines, now or at the last sync, which is too much to merge.`,
      'Move logs and data out of it, and link to them.',
    );
}

const unitsOf = ({ parts }: Body) => parts.flatMap(({ units }) => units);

/** By key. A section that stands where one of the base is gone has been renamed, and keeps that key. */
function keyed({ parts }: Body, base: ReadonlyMap<string, Part>): Map<string, Part> {
  const own = new Set(parts.map(({ key }) => key));
  const keys = [...base.keys()];
  const positions = new Map(keys.map((key, index) => [key, index]));
  const result = new Map<string, Part>();
  const lines = new Map<string, ReadonlySet<string>>();
  const linesOf = (key: string) => {
    const found = lines.get(key) ?? new Set(base.get(key)?.units.map(looseKey));
    lines.set(key, found);
    return found;
  };
  let previous = -1;
  for (const part of parts) {
    const gone = keys[previous + 1];
    const isRenamed =
      gone !== undefined &&
      !base.has(part.key) &&
      !own.has(gone) &&
      !result.has(gone) &&
      part.units.some((unit) => linesOf(gone).has(looseKey(unit)));
    const key = isRenamed ? gone : part.key;
    result.set(key, part);
    previous = positions.get(key) ?? previous;
  }
  return result;
}

/** The spec's order, unless the tracker moved a section. What the other side alone has follows its neighbour. */
function orderOf(base: string[], flow: string[], tracker: string[]): string[] {
  const common = (a: string[], b: ReadonlySet<string>) => a.filter((key) => b.has(key)).join();
  const isMoved = common(base, new Set(tracker)) !== common(tracker, new Set(base));
  const [order, other] = isMoved ? [tracker, flow] : [flow, tracker];
  const followers = new Map(order.map((key): [string, string[]] => [key, []]));
  let run: string[] | undefined;
  // Both lists start with the key of the opening.
  for (const key of other) {
    if (followers.has(key)) run = followers.get(key);
    else run?.push(key);
  }
  return [...followers].flatMap(([key, after]) => [key, ...after]);
}

/** Undoes a tracker's own style, where the spec does not use it. */
function restyleFor(spec: string): (unit: Unit) => Unit {
  const [usesStars, usesEscapes] = [/^[*+] /m.test(spec), spec.includes('\\[')];
  const eol = matchLineEndings(spec, '\n');
  return ({ lead, text }) => {
    let restyled = withoutIssueTags(text);
    if (!/^\s*(?:```|~~~)/.test(text)) {
      if (!usesStars) restyled = restyled.replace(/^(\s*)[*+] (?!\* )/, '$1- ');
      if (!usesEscapes) restyled = restyled.replace(/\\([[\]])/g, '$1');
    }
    return { lead: lead.replace(/\r\n?|\n/g, eol), text: restyled.replace(/\r\n?|\n/g, eol) };
  };
}

/** What the tracker never saw outlives the line beneath it. */
function orphanedLeads(own: Body, merged: readonly Unit[]): string {
  const kept = new Set(merged.map(({ lead }) => lead));
  return unitsOf(own)
    .flatMap(({ lead }) => (lead.trim() === '' || kept.has(lead) ? [] : lead))
    .join('');
}
