import { WikiMarkupTransformer } from '@atlaskit/editor-wikimarkup-transformer';
import type { Markup } from '../tracker';
import { documentOf, withEscapes } from './from-markdown';
import { markdownOf } from './to-markdown';

// The entry of dist/wiki.js. Reach it only through `import()`. Atlassian's library reads and writes
// Jira's wiki markup, and the files beside this one go between its documents and Markdown.

const transformer = new WikiMarkupTransformer();
const parse = (wiki: string) => transformer.parse(wiki.replace(/\r\n?/g, '\n'));

/** Far more than Jira takes, so a longer text is refused in any form. Both parsers are quadratic. */
const MAX_CHARACTERS = 100_000;

/** The parsers raise a RangeError for nesting that is too deep, or that Jira's documents do not allow. */
const orAsItIs = (convert: (text: string) => string) => (text: string) => {
  try {
    return text.length > MAX_CHARACTERS ? text : convert(text);
  } catch (error) {
    if (error instanceof RangeError) return text;
    throw error;
  }
};

export const WIKI: Markup = {
  write: orAsItIs((markdown) => withEscapes(transformer.encode(documentOf(markdown)))),
  read: orAsItIs((wiki) => markdownOf(parse(wiki))),
  resave: orAsItIs((wiki) => transformer.encode(parse(wiki))),
  isMarkdown(text, headings) {
    const prose = text.replace(/\{(code|noformat)\b[^]*?\{\1\}|^(```|~~~)[^]*?^\2/gm, '');
    const count = (pattern: RegExp) => prose.match(pattern)?.length ?? 0;
    const own = count(/^h[1-6]\. /gm);
    // In wiki markup `##` starts a sub-list, which follows its parent.
    if (count(/(?<=^\s*|\n[ \t\r]*\n)#{2,6} /g) > own) return true;
    const lines = new Set(prose.split('\n').map((line) => line.trimEnd()));
    return own === 0 && headings.length > 0 && headings.every((heading) => lines.has(heading));
  },
};
