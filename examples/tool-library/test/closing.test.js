import assert from 'node:assert/strict';
import { test } from 'node:test';
import { closeDay } from '../src/closing.js';

// fn-1:R3
test('an uncollected reservation lapses at closing time', () => {
  const drill = { member: 'Ada', tool: 'drill', from: 1, to: 3, collected: false };
  assert.equal(closeDay([drill], 1).length, 0, 'The drill is still reserved');
});
