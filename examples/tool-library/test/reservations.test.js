import assert from 'node:assert/strict';
import { test } from 'node:test';
import { reserve } from '../src/reservations.js';

const drill = (from, to) => ({ member: 'Ada', tool: 'drill', from, to });

test('fn-1:R1 seven days can be reserved', () => {
  assert.equal(reserve([], drill(1, 7)).length, 1);
});

test('fn-1:R1 eight days cannot', () => {
  assert.throws(() => reserve([], drill(1, 8)), /7 days at most/);
});
