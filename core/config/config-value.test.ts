import { expect, test } from 'vitest';
import { isRecord } from '../base/collections';
import { requireConfigValue } from './config-value';
import { defaultValue, INITIAL_CONFIG } from './flow-config';

test.for([
  ['review.maxIterations', 'many'],
  ['review.maxIterations', '0'],
  ['review.maxIterations', 'true'],
  ['review.maxIterations.plan', '3'],
  ['review', '{"maxIterations": "many"}'],
  ['memory.enabled', 'no'],
  ['planSync.enabled', 'no'],
  ['tracker.enabled', 'yes'],
  ['tracker.type', 'trello'],
  ['tracker.perEvent.work.done', 'psuh'],
  ['land.ciFixBudget', '1.5'],
  ['land.cleanReviewCommentPattern', '('],
] as const)('%s cannot be %s', ([key, text]) => {
  expect(() => requireConfigValue(key, text)).toThrow(`${key} cannot be`);
});

test.for([
  ['review.maxIterations', '3', 3],
  ['review.backend', 'codex:gpt-5:high', 'codex:gpt-5:high'],
  ['review.future', 'many', 'many'],
  ['our.own', '[1]', [1]],
  ['pilot.autonomy', 'backlog', 'backlog'],
  ['pipeline.qa', 'on', 'on'],
  ['land.reviewSignal', 'octocat', 'octocat'],
  ['land.patienceMinutes', '0.5', 0.5],
  ['tracker.type', 'linear', 'linear'],
  ['tracker.specIds', 'tracker', 'tracker'],
  ['tracker.perEvent.work.done', 'comment', 'comment'],
  ['tracker.perTracker.sslVerify', 'False', false],
] as const)('%s may be %s', ([key, text, value]) => {
  expect(requireConfigValue(key, text)).toEqual(value);
});

test('every key takes its default, and every section too', () => {
  const visit = (key: string, value: unknown) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    expect(requireConfigValue(key, text)).toEqual(value);
    if (isRecord(value)) for (const name in value) visit(`${key}.${name}`, value[name]);
  };
  for (const [key, value] of Object.entries(INITIAL_CONFIG)) visit(key, value);
  for (const key of ['artifacts', 'land', 'planSync']) visit(key, defaultValue(key));
});
