import { expect, test } from 'vitest';
import { renderPreview } from './preview';

test('a preview keeps its headings, links only to files and the web, and shows HTML as text', () => {
  const html = renderPreview(
    '# One\n## Two\n[a](src/a.ts) [b](command:x) [c](../c) <img src=x>\n\n<!-- mark -->',
  );
  expect(html).toMatch(/^<h1>One<\/h1><h2>Two<\/h2>/);
  expect([...html.matchAll(/<a [^>]*data-file="(.*?)"/g)].map(([, file]) => file)).toEqual([
    'src/a.ts',
  ]);
  expect(html).not.toMatch(/<img|command:|mark/);
});

test('a section that is too much to draw is shown whole, as it is written', () => {
  const html = renderPreview(`# One\n## Long\n${'`a` '.repeat(2000)}end\n## Last\n**bold**`);
  expect(html).toMatch(/<pre>## Long[^]*end\n<\/pre><h2>Last<\/h2><p><strong>/);
});
