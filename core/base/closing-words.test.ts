import { expect, test } from 'vitest';
import { withoutClosing } from './closing-words';

const KEYWORDS =
  'close closes closed closing fix fixes fixed fixing resolve resolves resolved resolving implement implements implemented implementing';
const REFERENCES = [
  '#7',
  'GH-7',
  'gh-7',
  'GL-7',
  'shop#7',
  'acme/shop#7',
  'acme/sub.group/my_shop#7',
  'issue #7',
  'issues #7, #8 and #9',
  '[issue:7]',
  '[work_item:acme/shop/7]',
  'https://github.com/acme/shop/issues/7',
  '<https://gitlab.example/acme/shop/-/work_items/7>',
  '[#7](https://github.com/acme/shop/issues/7)',
  'WOR-17',
];

test.for(KEYWORDS.split(' '))('%s is broken before each kind of reference', (keyword) => {
  for (const word of [keyword, keyword.toUpperCase()])
    for (const gap of [' ', ': ', ':', '  ', '\n', '\u00a0', '** '])
      for (const reference of REFERENCES) {
        const text = `It (${word}${gap}${reference}).`;
        const safe = withoutClosing(text);
        expect(safe, text).not.toContain(word);
        expect(safe.replace('\u200b', '')).toBe(text);
        expect(withoutClosing(safe)).toBe(safe);
      }
});

test.for([
  'Fixes the cart, as #7 asked.',
  'Refs #7',
  'Adds prefixes #7 and fixtures #8',
  'chore(flow): close fn-1-lamp (landed PR #7)',
  'chore(flow): close wor-17-lamp',
  'Fix C# builds',
])('%j closes nothing, and stays as it is', (text) => {
  expect(withoutClosing(text)).toBe(text);
});
