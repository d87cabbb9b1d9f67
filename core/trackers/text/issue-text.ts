import type { Bodies } from '../sync/merge';
import { projectionOf, saysTheSame } from '../sync/units';
import type { Markup } from '../tracker';
import { checklistReader, toChecklist } from './checklist';
import { Originals } from './originals';

// Between a spec and the text that a tracker stores. `markup` is absent where that is Markdown.

/** `stored` is what the issue says now. */
export function issueTextOf(spec: string, markup: Markup | undefined, stored = ''): string {
  const text = projectionOf(spec);
  const markdown = toChecklist(text, markdownOf(stored, text, markup));
  return markup ? markup.write(markdown) : markdown;
}

/** Whether the issue says what the spec does, in today's form or as plain Markdown. */
export function showsSpec(stored: string, spec: string, markup: Markup | undefined): boolean {
  const text = projectionOf(spec);
  if (saysTheSame(text, stored)) return true;
  const fromChecklist = checklistReader([text]);
  const read = (written: string) => fromChecklist(markdownOf(written, text, markup));
  const [theirs, ours] = [read(stored), issueTextOf(spec, markup)];
  if (saysTheSame(theirs, text) || saysTheSame(theirs, read(ours))) return true;
  return markup !== undefined && saysTheSame(theirs, read(markup.resave(ours)));
}

/** The two texts of the issue in the spec's form. A line that nobody edited is the spec's own. */
export function inSpecForm(bodies: Bodies, markup: Markup | undefined): Bodies {
  const specs = [...new Set([bodies.baseFlow, bodies.flow].map(projectionOf))];
  const fromChecklist = checklistReader(specs);
  const read = (stored: string) =>
    fromChecklist(markdownOf(stored, specs.find(Boolean) ?? '', markup));
  const shown = (line: string) => markup?.read(markup.resave(markup.write(line.trim())));
  const originals = new Originals((a, b) => markup !== undefined && shown(a) === shown(b));
  const learn = (original: string, stored: string) => {
    if (markup) originals.learn(original, fromChecklist(markup.read(stored)));
    originals.learn(original, read(markup?.resave(stored) ?? stored));
  };
  for (const text of specs) {
    const markdown = toChecklist(text);
    learn(text, markup?.write(markdown) ?? markdown);
  }
  const baseTracker = originals.restore(read(bodies.baseTracker));
  // Saving in the tracker's editor may rewrite the lines that came from there, too.
  if (markup) learn(baseTracker, bodies.baseTracker);
  return { ...bodies, baseTracker, tracker: originals.restore(read(bodies.tracker)) };
}

/** An older Specrill or flowctl sent Markdown to every tracker. */
export function markdownOf(stored: string, spec: string, markup: Markup | undefined): string {
  const text = stored.replace(/\r\n?/g, '\n');
  const headings = spec.match(/^#{1,6} .*\S/gm) ?? [];
  return !markup || markup.isMarkdown(text, headings) ? text : markup.read(text);
}
