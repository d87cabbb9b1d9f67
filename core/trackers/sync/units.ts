import { findSpan, type Span } from '../../base/text';
import { SourceFile } from '../../workspace/source-file';
import { findSyncLog } from './sync-log';

/** What a merge moves as one: a line with text, or a whole fenced block. */
export interface Unit {
  /** The blank lines above it, and the lines that a tracker never sees. */
  readonly lead: string;
  /** With its line break. */
  readonly text: string;
}

/** A level-2 section, heading first. What stands above the first has the empty key. */
export interface Part {
  readonly key: string;
  readonly title: string;
  readonly start: number;
  readonly units: Unit[];
}

export interface Body {
  readonly frontmatter: string;
  readonly parts: readonly Part[];
  readonly tail: string;
}

/** A section's scope, or the shares of its sources: `<!-- Source: 65% [user] / 35% [inferred] -->`. */
const SCOPE =
  /[ \t]?<!--(?:\s{0,9}scope:|[^<>\n%]{0,60}\d% \[(?:user|paraphrase|inferred))[^<>\n]{0,200}-->/gi;
const LENS_LINK = '<!-- flow-next:artifact-link -->';

/** In a spec, frontmatter, scope comments, the lens link and the Sync Log are no units. */
export function parseBody(source: string, form: 'flow' | 'tracker'): Body {
  const file = SourceFile.of('body.md', /(?:^|[\r\n])$/.test(source) ? source : `${source}\n`);
  const { text, outline } = file;
  const fences = outline.blocks.filter(({ kind }) => kind === 'fence');
  const headings = file.sections.filter(({ heading }) => heading.level === 2);
  const named = headings.map(({ heading: { start, end, title }, name }) => ({
    start,
    end,
    title,
    name,
  }));
  const log = form === 'flow' ? findSyncLog(file) : undefined;
  const top = form === 'flow' ? (outline.frontmatter?.end ?? 0) : 0;
  const isHidden = (line: Span, written: string) =>
    form === 'flow' &&
    ((log !== undefined && line.start >= log.heading.start && line.start < log.end) ||
      written.trimEnd().endsWith(LENS_LINK) ||
      written.replace(SCOPE, '').trim() === '');

  const parts: Part[] = [{ key: '', title: 'The opening', start: 0, units: [] }];
  const seen = new Map<string, number>();
  let [frontmatter, lead, fenceEnd] = ['', '', 0];
  for (const { 0: written, index: start } of text.matchAll(/[^\r\n]*(?:\r\n?|\n)/g)) {
    const line = { start, end: start + written.length };
    const first = start + written.search(/\S|$/);
    const units = parts.at(-1)?.units ?? [];
    if (start < top) frontmatter += written;
    else if (start < fenceEnd) {
      const { lead: above = '', text: begun = '' } = units.pop() ?? {};
      units.push({ lead: above, text: begun + written });
    } else if (written.trim() === '' || isHidden(line, written)) lead += written;
    else {
      const heading = findSpan(named, first);
      if (heading && heading.start >= start) {
        const name = heading.name.replaceAll('\\', '');
        seen.set(name, (seen.get(name) ?? 0) + 1);
        const title = text.slice(heading.title.start, heading.title.end).replace(SCOPE, '').trim();
        parts.push({ key: `${name} ${seen.get(name) ?? 0}`, title, start, units: [] });
      }
      parts.at(-1)?.units.push({ lead, text: written });
      lead = '';
      fenceEnd = findSpan(fences, first)?.end ?? 0;
    }
  }
  return { frontmatter, parts, tail: lead };
}

export const renderUnits = (units: readonly Unit[]): string =>
  units.map(({ lead, text }) => lead + text).join('');

/** The spec as a tracker gets it. */
export function projectionOf(spec: string): string {
  return parseBody(spec.replace(/\r\n?/g, '\n'), 'flow')
    .parts.flatMap(({ units }) => units)
    .map(({ lead, text }) => (/^\s*$/m.test(lead.slice(0, -1)) && lead ? '\n' : '') + text)
    .map((text) => (/^\s*(?:```|~~~)/.test(text) ? text : text.replace(SCOPE, '')))
    .join('')
    .trim();
}

/** Equal for two texts of the same side that differ only in their line ends. */
export const exactKey = ({ text }: Unit): string =>
  text
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join('\n');

/** Equal for a text and a tracker's rewriting of it. */
export const looseKey = ({ text }: Unit): string =>
  withoutIssueTags(text)
    .replace(SCOPE, '')
    .replace(/\\(?=[!-/:-@[-`{-~])/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^[*+](?= )/, '-')
    .replace(/^(\d+)\)/, '$1.')
    .replaceAll('_', '*')
    .replace(/ \| ?|\| /g, '|')
    .replace(/-{3,}/g, '---');

/** Linear wraps the key of any issue that a text names. */
export const withoutIssueTags = (text: string): string =>
  text.replace(/<\/?issue\b[^<>]{0,500}>/g, '');

export const saysTheSame = (a: string, b: string): boolean => looseText(a) === looseText(b);

const looseText = (text: string) =>
  parseBody(text, 'tracker')
    .parts.flatMap(({ units }) => units.map(looseKey))
    .join('\n');
