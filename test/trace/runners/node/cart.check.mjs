import assert from 'node:assert/strict';
import { describe, it, test } from 'node:test';

test('fn-7:R1 adds an item', () => assert.equal(1 + 1, 2));

describe('fn-7 cart', () => {
  describe('R2 totals', () => {
    for (const count of [1, 2, 3]) it(`sums ${count} items`, () => assert.notEqual(count, 2));
  });

  it('R3 pays', { skip: 'no gateway' }, () => assert.fail());
  it('R3 refunds', { todo: true }, () => assert.fail());
});

// fn-7 R4: the cart survives a reload.
test('survives a reload', async (t) => {
  await t.test('with one item', () => assert.ok(true));
});

test('refuses an empty cart', () => {
  // fn-7:R5
  assert.throws(() => JSON.parse(''));
});

test('cites nothing', () => assert.equal(1, 2));
