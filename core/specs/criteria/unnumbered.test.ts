import { expect, test } from 'vitest';
import { SourceFile } from '../../workspace/source-file';
import { unnumberedOf } from './unnumbered';

const textsIn = (...lines: string[]) =>
  unnumberedOf(SourceFile.of('spec.md', ['## Acceptance', ...lines].join('\n'))).map(
    ({ text }) => text,
  );

test('bullets, checkboxes and numbered items are read whole', () => {
  expect(
    textsIn(
      '- On. [user]',
      '* [x] Dims',
      '  slowly: <!-- why? -->',
      '  - by dial',
      '### Power',
      '1. [ ] Charges.',
      '2) 充电。',
      '## Boundaries',
      '- No fan.',
    ),
  ).toEqual(['On.', 'Dims slowly: - by dial', 'Charges.', '充电。']);
});

test('code, quotations, asides, questions and empty or labelled items are not', () => {
  expect(
    textsIn(
      '- **R1:** On.',
      '  - by dial',
      '- **R-2:** Malformed.',
      '- *(More to come.)*',
      '- [ ]',
      '- Which dial? <!-- flow-next:question id=1 status=open -->',
      '> - Quoted.',
      '```',
      '- code',
      '```',
    ),
  ).toEqual([]);
});

test('a list of remarks holds no criteria but its checkboxes', () => {
  expect(textsIn('### Notes', '- [ ] **R1:** Say so.', '- Hums.')).toEqual([]);
  expect(
    textsIn('**PR 1:**', '- On.', '### Known limitations', '- Hums.', '- [ ] Say so.'),
  ).toEqual(['On.', 'Say so.']);
  expect(
    textsIn('- **R1:** On.', '- Dims.', '', 'We measured:', '1. It hums.', '### More', '- Off.'),
  ).toEqual(['Dims.', 'Off.']);
});
