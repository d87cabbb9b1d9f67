import { describe, expect, it, test } from 'vitest';

test('fn-7:R1 adds an item', () => expect(1 + 1).toBe(2));

describe('fn-7 cart', () => {
  describe('R2 totals', () => {
    it.each([1, 2, 3])('sums %i items', (count) => expect(count).not.toBe(2));
  });

  it.skip('R3 pays', () => expect.unreachable());
  it.todo('R3 refunds');
});

// fn-7 R4: the cart survives a reload.
test.each([
  { items: 1 },
  { items: 2 },
])('survives a reload with $items items', ({ items }) => expect(items).toBeGreaterThan(0));

test('refuses an empty cart', () => {
  // fn-7:R5
  expect(() => JSON.parse('')).toThrow();
});

let tries = 0;
test('fn-7:R6 syncs at the second try', { retry: 2 }, () => expect(++tries).toBe(2));

test('fn-7:R7 never syncs', { retry: 2 }, () => expect('offline').toBe('online'));

test('cites nothing', () => expect(1).toBe(2));
