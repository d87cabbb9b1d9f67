// The hook runs this before every write, so nothing here may load a library. Glob libraries compile
// to regular expressions, which backtrack for ever on `*a*a*a…`. This follows every place that a
// match can have reached at once, so each part of the glob costs one pass over the path.

/** A character, a wildcard, or the alternatives of `{a,b}`. */
type Part = string | readonly (readonly Part[])[];

/** `*` and `?` stay within a name, and `**` spans folders. A glob without them may name a folder. */
export function matchesGlob(glob: string, file: string): boolean {
  const letters = Array.from(file);
  const start = [true, ...letters.map(() => false)];
  const ends = follow(parse(glob), letters, start);
  const mayBeFolder = !/[*?]/.test(glob);
  return ends.some(
    (reached, at) => reached && (at === letters.length || (mayBeFolder && letters[at] === '/')),
  );
}

function parse(glob: string): Part[] {
  // Each open brace has its alternatives so far. The first entry is the glob itself.
  const open: Part[][][] = [[[]]];
  const add = (parts: readonly Part[]) => {
    for (const part of parts) open.at(-1)?.at(-1)?.push(part);
  };
  const tokens = /(?<=^|[/{,])\*\*(?:\/|(?=$|[,}]))|\/\*\*$|./gsu;
  for (const [token] of glob.matchAll(tokens)) {
    if (token === '{') open.push([[]]);
    else if (token === ',' && open.length > 1) open.at(-1)?.push([]);
    else if (token === '}' && open.length > 1) {
      const choices = open.pop() ?? [];
      add(choices.length > 1 ? [choices] : ['{', ...choices.flat(), '}']);
    } else add(token === '/**' ? [[[], ['/', '**']]] : [token]);
  }
  while (open.length > 1)
    add((open.pop() ?? []).flatMap((choice, index) => [index === 0 ? '{' : ',', ...choice]));
  return open[0]?.[0] ?? [];
}

/** `from[n]` says that a match may go on after the first n letters. So does the result, after the parts. */
function follow(
  parts: readonly Part[],
  letters: readonly string[],
  from: readonly boolean[],
): readonly boolean[] {
  return parts.reduce<readonly boolean[]>((places, part) => {
    if (!places.includes(true)) return places;
    if (typeof part !== 'string') {
      const ends = part.map((choice) => follow(choice, letters, places));
      return places.map((_, at) => ends.some((each) => each[at]));
    }
    let isOpen = false;
    return places.map((here, at) => {
      const last = letters[at - 1];
      if (part.startsWith('*')) {
        isOpen = here || (isOpen && (part !== '*' || last !== '/'));
        return part === '**/' ? here || (isOpen && last === '/') : isOpen;
      }
      return places[at - 1] === true && (part === '?' ? last !== '/' : last === part);
    });
  }, from);
}
