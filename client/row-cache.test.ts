import { expect, test } from 'vitest';
import { RowCache } from './row-cache';

function tree() {
  const state = { label: 'a', fetches: 0, redraws: 0 };
  const cache = new RowCache(
    (path) => {
      state.fetches++;
      if (state.label === '') return Promise.reject(new Error('The server is gone.'));
      return Promise.resolve([{ path, icon: '', label: state.label }]);
    },
    () => state.redraws++,
  );
  return { state, cache };
}

test('a tree is redrawn only when a row has changed, and from the rows of that check', async () => {
  const { state, cache } = tree();
  await cache.rowsAt([]);
  await cache.check();
  expect(state.redraws).toBe(0);
  state.label = 'b';
  await cache.check();
  expect(await cache.rowsAt([])).toMatchObject([{ label: 'b' }]);
  expect(state).toMatchObject({ redraws: 1, fetches: 3 });
});

test('a row that is unfolded later is not served from an older check', async () => {
  const { state, cache } = tree();
  await cache.rowsAt(['folded']);
  for (state.label of ['b', 'c']) await cache.check();
  expect(await cache.rowsAt(['folded'])).toMatchObject([{ label: 'c' }]);
});

test('a change during a check is not missed, and a failure redraws', async () => {
  const { state, cache } = tree();
  await cache.rowsAt([]);
  const first = cache.check();
  state.label = 'b';
  await Promise.all([first, cache.check()]);
  expect(await cache.rowsAt([])).toMatchObject([{ label: 'b' }]);
  state.label = '';
  await cache.check();
  expect(state.redraws).toBe(2);
});
