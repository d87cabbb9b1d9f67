import { expect, test } from 'vitest';
import { parseConfig, requireConfigSection } from './flow-config';

test('a wrong value gives way to its default, and leaves its neighbours alone', () => {
  const { config, problems } = parseConfig({
    review: { backend: ' codex ', maxIterations: 'many' },
    memory: 3,
  });
  expect(config.review).toEqual({ backend: 'codex', maxIterations: 8 });
  expect(config.memory.enabled).toBe(true);
  expect(problems.map(({ key }) => key)).toEqual(['memory', 'review.maxIterations']);
});

test.for([
  null,
  3,
  'x',
  [],
  { gateClasses: [1] },
  { transport: { timeoutS: 0 } },
  { resolved: { destination: 1 } },
  { perTracker: [] },
])('%j in every section still gives a configuration', (value) => {
  const sections = Object.keys(parseConfig({}).config);
  const { config } = parseConfig(Object.fromEntries(sections.map((name) => [name, value])));
  expect(config.land).toEqual(parseConfig({}).config.land);
  expect(config.tracker.transport.timeoutS).toBe(30);
});

test('a section that decides a merge is refused, and only for its own mistakes', () => {
  const parsed = parseConfig({ land: { ciFixBudget: -1 } });
  expect(() => requireConfigSection(parsed, 'land')).toThrow('land.ciFixBudget cannot be used');
  expect(requireConfigSection(parsed, 'tracker').type).toBeNull();
});
