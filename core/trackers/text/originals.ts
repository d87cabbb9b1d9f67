import { diffArrays } from 'diff';
import { exactKey, looseKey, parseBody, renderUnits, type Unit } from '../sync/units';
import { carryEdit, likeness } from './carry-edit';

/** Lines of a spec, and what comes back of them from a tracker. */
interface Echo {
  readonly original: readonly Unit[];
  readonly echo: readonly Unit[];
}

/** Both bound the time. */
const MAX_EDITS = 2000;
const MAX_COMPARISONS = 100_000;

/**
 * A conversion loses things, and none of that may pass for an edit. This remembers what each line
 * of a spec comes back as, and puts the line in its place.
 */
export class Originals {
  /** By the key of the first unit. The first that fits wins, so a line always reads the same. */
  private readonly echoes = new Map<string, Echo[]>();
  private readonly edited = new Map<string, string>();

  /** `showsAlike` tells whether the tracker would show two lines in the same way. */
  constructor(private readonly showsAlike: (a: string, b: string) => boolean) {}

  learn(original: string, echo: string): void {
    const pairs = pairsOf(unitsOf(original), unitsOf(echo));
    const isLossy = (pair: Echo) => Number(keysOf(pair.original) !== keysOf(pair.echo));
    for (const pair of pairs.sort((a, b) => isLossy(a) - isLossy(b))) {
      const key = keysOf(pair.echo.slice(0, 1));
      const known = this.echoes.get(key) ?? [];
      if (!known.some(({ echo }) => textOf(echo) === textOf(pair.echo)))
        this.echoes.set(key, [...known, pair]);
    }
  }

  restore(text: string): string {
    const units = unitsOf(text);
    const pieces: (Unit | Echo)[] = [];
    const starts: Unit[] = [];
    for (let at = 0, unit; (unit = units[at]);) {
      const found = this.echoes
        .get(keyOf(unit))
        ?.find(({ echo }) => keysOf(echo) === keysOf(units.slice(at, at + echo.length)));
      pieces.push(found ?? unit);
      starts.push(unit);
      at += found?.echo.length ?? 1;
    }
    const present = new Set(
      pieces.flatMap((each) => ('echo' in each ? keysOf(each.original) : [])),
    );
    const gone = [...this.echoes.values()]
      .flat()
      .filter(({ echo }) => echo.length === 1)
      .filter(({ original }) => !present.has(keysOf(original)));
    const unknown = pieces.filter((piece) => !('echo' in piece)).length;
    const candidates = unknown * gone.length > MAX_COMPARISONS ? [] : gone;

    let followsKnown = false;
    const restored = pieces.map((piece, index) => {
      const source = 'echo' in piece ? piece : likest(piece, candidates);
      const [first] = source?.original ?? [];
      // The blank lines between two lines of the spec are the spec's too.
      const lead = first && followsKnown ? first.lead : (starts[index]?.lead ?? '');
      followsKnown = first !== undefined;
      return lead + ('echo' in piece ? textOf(piece.original) : this.edit(piece, source));
    });
    return restored.join('').trimEnd();
  }

  private edit(unit: Unit, source: Echo | undefined): string {
    const text =
      this.edited.get(exactKey(unit)) ??
      (source
        ? carryEdit(
            { original: textOf(source.original), echo: textOf(source.echo), edited: unit.text },
            this.showsAlike,
          )
        : unit.text);
    this.edited.set(exactKey(unit), text);
    return text;
  }
}

const textOf = ([first, ...rest]: readonly Unit[]) => (first?.text ?? '') + renderUnits(rest);

/** A heading's underline goes with its title, since the two may come back as one line. */
function unitsOf(text: string): Unit[] {
  const units: Unit[] = [];
  for (const unit of parseBody(text, 'tracker').parts.flatMap((part) => part.units)) {
    const isUnderline = unit.lead === '' && /^(?:=+|-{2,})\s*$/.test(unit.text);
    const title = isUnderline && /^(?!\s|```|~~~)./.test(units.at(-1)?.text ?? '') && units.pop();
    units.push(title ? { ...title, text: title.text + unit.text } : unit);
  }
  return units;
}

/** Indentation is meaning, and in code so is all else. */
const keyOf = (unit: Unit) =>
  /^\s*(?:```|~~~)/.test(unit.text)
    ? exactKey(unit)
    : `${unit.text.search(/\S/)} ${looseKey(unit)}`;
const keysOf = (units: readonly Unit[]) => units.map(keyOf).join('\n');

/** The line that `unit` is most likely an edit of. */
function likest(unit: Unit, candidates: readonly Echo[]): Echo | undefined {
  let best: { pair?: Echo; score: number } = { score: 0.4 };
  for (const pair of candidates) {
    const score = likeness(pair.echo[0]?.text ?? '', unit.text);
    if (score > best.score) best = { pair, score };
  }
  return best.pair;
}

/** Markup comes and goes, and the letters and digits stay. */
function pairsOf(originals: readonly Unit[], echoes: readonly Unit[]): Echo[] {
  const letters = ({ text }: Unit) =>
    text.replace(/^\s*(?:(?:```|~~~).*|\d+[.)])|\[[ x]\]|[^\p{L}\p{N}]/giu, '');
  const changes = diffArrays(originals.map(letters), echoes.map(letters), {
    maxEditLength: MAX_EDITS,
  });
  const runs: { original: Unit[]; echo: Unit[]; isSame: boolean }[] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of changes ?? []) {
    const isSame = !added && !removed;
    if (isSame || runs.at(-1)?.isSame !== false) runs.push({ original: [], echo: [], isSame });
    if (!added) runs.at(-1)?.original.push(...originals.slice(left, (left += count)));
    if (!removed) runs.at(-1)?.echo.push(...echoes.slice(right, (right += count)));
  }
  return runs.flatMap(({ original, echo }): Echo[] => {
    if (original.length === echo.length)
      return echo.map((unit, at) => ({ original: original.slice(at, at + 1), echo: [unit] }));
    return original.length > 0 && echo.length > 0 ? [{ original, echo }] : [];
  });
}
