import { describe, expect, test } from 'vitest';
import { projectOf } from '../../../test/support/findings';
import { parseFixture } from '../../../test/support/fixture';
import { applyEdits } from '../../base/edits';
import { planRenumbering } from './citations';

const CRITERIA = `## Acceptance Criteria\n${[1, 2, 3, 4].map((n) => `- **R${n}:** Does ${n}.`).join('\n')}`;
const { files } = parseFixture(
  `=== specs/fn-1-lamp.md\n${CRITERIA}\n=== specs/fn-2-fan.md\n${CRITERIA}\n=== specs/fn-3-bare.md`,
);

/** The text after fn-1's R2 became R7. A doubtful edit is shown in «». */
function renamed(home: string, text: string): string {
  const path = `.flow/specs/${home}.md`;
  const head = `${files.get(path) ?? ''}\n## Notes\n\n`;
  const spec = projectOf(new Map([...files, [path, head + text]])).spec('fn-1-lamp');
  const edits = (spec ? planRenumbering(spec, new Map([['R2', 'R7']])) : [])
    .flatMap((change) => (change.path === path && 'edits' in change ? change.edits : []))
    .map((edit) => (edit.doubt ? { ...edit, text: `«${edit.text}»` } : edit));
  return applyEdits(head + text, edits).slice(head.length);
}

/** Each case is the text afterwards. Before, it had R2 for R7. */
function expectEach(home: string, cases: readonly string[]): void {
  test.each(cases)('%j', (after) => {
    for (const text of [after, after.replaceAll('\n', '\r\n')])
      expect(renamed(home, text.replace(/«R7»|R7/g, 'R2'))).toBe(text);
  });
}

describe('in another spec, sure citations change', () =>
  expectEach('fn-2-fan', [
    'fn-1 R1 or R7',
    'fn-1 R1, R3, and R7 apply',
    'fn-1 R1, R7.',
    'R7 of fn-1',
    'fn-1 R1 or R7, R7 of fn-1',
    'R7 and R3 of spec fn-1-lamp',
    'fn-2 R2 and R7 of fn-1',
    'as in fn-1\nR7 and no other',
    '- as in fn-1 R1 and\n  R7',
    '> as in fn-1\n> R7',
    '`fn-1 R7`, `fn-1` `R7`, **fn-1** **R7** and _see fn-1 R7_',
    'fn-1:R7, fn-1#R7, fn-1.3/R7, fn-1’s R7, FN-1 R7',
    "fn-1 spec R7; fn-1's criterion R7",
    '[fn-1 R7](https://example.com), [fn-1](fn-1-lamp.md) R7, [[fn-1]] R7',
    '[R7](../specs/fn-1-lamp.md)',
    '`.flow/specs/fn-1-lamp.md` R7',
    '<!-- as fn-1 R7 -->',
    '## Risks\n- fn-1 R7 may slip',
  ]));

describe("in another spec, that spec's own criteria stay", () =>
  expectEach('fn-2-fan', [
    'It follows fn-1. R2 is ours.',
    'fn-1\n\nR2',
    '- fn-1\n- R2',
    '| Req | Task |\n| --- | --- |\n| R2 | fn-1.1 |',
    'fn-12 R2, and fn-1 R20',
  ]));

describe('in another spec, what either could own is doubtful', () =>
  expectEach('fn-2-fan', [
    'fn-1 (R1, «R7»)',
    'fn-1.3, «R7»/R4',
    '«R7» in fn-1',
    '«R7» (fn-1)',
    'fn-1 is the base, and its «R7» holds',
    'Unlike fn-1 R1, «R7» needs no switch',
    '- From fn-1:\n  - «R7» holds',
    '### Taken from fn-1\n\n«R7» holds',
    '| Spec | Needs |\n| --- | --- |\n| fn-1 | «R7» |',
    '```\n// fn-1 «R7»\n```',
  ]));

describe('a loose tie is sure where no other spec has the id', () =>
  expectEach('fn-3-bare', ['fn-1 (R1, R7)', 'fn-1.3, R7/R4', 'R7 in fn-1']));

describe('in its own spec, sure citations change', () =>
  expectEach('fn-1-lamp', [
    'R7 needs a dimmer. See R7, _R7_ and [R7](#notes). Satisfies R7.',
    'fn-1 (R1, R7); R7 in fn-1; fn-1.3, R7/R4',
    'In phase-2 R7 holds, and fn-3 (R7) has no criteria',
    'R3 to R7',
    '### Dimming\nR7 comes first',
    '## Risks\n| Req | Task |\n| --- | --- |\n| `R7` | .1 |',
    '## Risks\nNone.\n## Plan\nR7 comes first',
  ]));

describe("in its own spec, other specs' criteria stay", () =>
  expectEach('fn-1-lamp', [
    'fn-2 R1, R3, and R2',
    'R1 or R2 of fn-2',
    'fn-2\nR2',
    '`fn-2 R2`, fn-2:R2, fn-2 R1-R3 and [R2](fn-2-fan.md)',
    'fn-99 R2',
    'MY_R2_KEY, R2D2, R2.1 and R2a',
  ]));

describe('in its own spec, what may be no citation is doubtful', () =>
  expectEach('fn-1-lamp', [
    'Cloudflare «R7» holds the files. We upload to «R7», as R7 asks.',
    'an «R7» bucket, S3 or «R7», AWS «R7», Windows Server 2012 «R7», «R7»-D2',
    '## Risks\n- «R7»: The vendor is late.\n### Later\n«R7» again',
    'see risk «R7»',
    '<!-- «R7» -->',
    '```\n«R7»\n```',
    '`mov «R7», 1` and `«R7»`',
    'Unlike fn-99 R1, «R7» holds',
    'https://example.com/«R7» and docs/«R7».md and [«R7»](https://example.com)',
    'the pre-«R7» layout',
    'SHA-256 «R7»',
    'fn-2 («R7»)',
  ]));

test.each([
  ['R1-R3', 'R1, R3, R7'],
  ['R1–3', 'R1, R3, R7'],
  ['R1 - R3', 'R1, R3, R7'],
  ['R1 through\nR3', 'R1, R3, R7'],
  ['`R1`-`R3`', '`«R1, R3, R7»`'],
  ['**R1**-**R3**', '**R1, R3, R7**'],
  ['R3-R4', 'R3-R4'],
  ['moved from R1 to R3', 'moved from «R1, R3, R7»'],
])('the range %j keeps its members', (before, after) => {
  expect(renamed('fn-1-lamp', before)).toBe(after);
});
