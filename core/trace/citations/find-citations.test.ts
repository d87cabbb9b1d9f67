import { expect, test } from 'vitest';
import { slice } from '../../base/text';
import { findCitations } from './find-citations';

const read = (text: string) =>
  findCitations(text)
    .map(({ spec, task, first, last }) => [spec, task, first, last].filter(Boolean).join(' '))
    .join('; ');

test.each([
  ['// fn-7 R2', 'fn-7 R2'],
  ["test('fn-7:R2 signs in')", 'fn-7 R2'],
  ['(fn-7.3, R2/R4).', 'fn-7 3 R2; fn-7 3 R4'],
  ['fn-7 (R1–R3)', 'fn-7 R1 R3'],
  ['fn-7 R1-3, R5a and R6', 'fn-7 R1 R3; fn-7 R5a; fn-7 R6'],
  ['fn-7-login.2 / R2 + R3', 'fn-7-login 2 R2; fn-7-login 2 R3'],
  ['**FN-7** (`R2`)', 'fn-7 R2'],
  ['WOR-17 R2', 'wor-17 R2'],
  ['见fn-7：R2、R3。', 'fn-7 R2; fn-7 R3'],
  ['fn-7 R2 / fn-8 R1', 'fn-7 R2; fn-8 R1'],
  ['fn-7 R5-2', 'fn-7 R5'],
  ['def test_fn_7_r2_signs_in():', 'fn-7 R2'],
  ['FN_7_3_R2_R4', 'fn-7 3 R2; fn-7 3 R4'],
  ['func TestFn_7_R2SignsIn(', 'fn-7 R2'],
  ['func TestSigningInFn_7_R2(', 'fn-7 R2'],
])('reads %s', (text, expected) => expect(read(text)).toBe(expected));

test.each([
  'R2 of fn-7',
  'fn-7 covers R2',
  "fn-7's R2",
  'fn-7; R2',
  'fn-7: R2 is older',
  'fn-7. R2 is next',
  'fn-7\nR2',
  'fn-7 r2',
  'fn-7 R2D2',
  'fn-7 R2.1',
  'fn-7-review-r2-rules',
  'fn_7_r2d2',
  'fn_7_retry',
])('takes %j for no citation', (text) => expect(read(text)).toBe(''));

test('gives the place of the name and of each R-ID', () => {
  const text = 'a fn-7.3, R2/R4–R6 b_fn_8_r1';
  expect(findCitations(text).map((each) => [slice(text, each.name), slice(text, each)])).toEqual([
    ['fn-7.3', 'R2'],
    ['fn-7.3', 'R4–R6'],
    ['fn_8', 'r1'],
  ]);
});

test('doubts an R-ID that may start a clause', () => {
  const loose = (text: string) => findCitations(text).map((each) => each.loose);
  expect(loose('Unlike fn-2 R1, R2 needs no switch')).toEqual([false, true]);
  expect(loose('(fn-2 R1, R2) needs no switch')).toEqual([false, false]);
});

test.each(['a-1-', 'a_1_', 'a', ' ', '-a'])('gets through a long run of %j', (piece) => {
  expect(read(`${piece.repeat(100_000)}; fn-7 R2`)).toBe('fn-7 R2');
});
