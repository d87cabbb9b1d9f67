import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isThorough } from '../support/isolate';
import { readBothWays } from '../support/skimming';

const BEFORE = ['', '', '', '', ' ', '  ', '   ', '    ', '\t', '- ', '1. ', '> ', '  - '];
const LINES = [
  ...['', '', 'Prose', 'Prose', '# A', '## B ##', '#', '#7', '####### C', '---', '===', '-', '-=-'],
  ...['```', '````', '```js', '``` `', '```\u2028`', '~~~', '***', 'a | b', '-|-', 'key: 1'],
  ...[
    '<!--',
    '-->',
    '<!-- a -->',
    '<!-- flow-next:question id=a',
    '<div>',
    '<a>',
    '<pre>',
    '</pre>',
  ],
];

const line = fc.tuple(fc.constantFrom(...BEFORE), fc.constantFrom(...LINES));
const markdown = fc
  .tuple(fc.array(line, { maxLength: 25, size: 'max' }), fc.constantFrom('\n', '\n', '\r\n', '\r'))
  .map(([lines, ending]) => lines.map((parts) => parts.join('')).join(ending));

test('a skim finds what the whole outline does, whatever stands between the headings', () => {
  fc.assert(
    fc.property(markdown, (text) => {
      const { skimmed, whole } = readBothWays(text);
      expect(skimmed).toBe(whole);
    }),
    { seed: 20_261_226, numRuns: isThorough ? 200_000 : 5000 },
  );
}, 120_000);
