import { expect, test } from 'vitest';
import type { Spec } from '../../specs/project';
import { choose } from './backend';

const spec = { project: { settings: { agents: {} } } } as unknown as Pick<Spec, 'project'>;
const ARN = 'arn:aws:bedrock:us-east-1::foundation-model/claude-v2:1';

test.for([
  ['codex', undefined, 'high'],
  ['codex::low', undefined, 'low'],
  ['codex:gpt-9:XHigh', 'gpt-9', 'xhigh'],
  ['codex:gpt-oss:20b', 'gpt-oss:20b', 'high'],
  ['codex:gpt-oss:20b:minimal', 'gpt-oss:20b', 'minimal'],
  ['codex:mistral:medium:', 'mistral:medium', 'high'],
  [`claude:${ARN}:max`, ARN, 'max'],
  ['claude:opus:minimal', 'opus', 'low'],
  ['copilot:gpt-9:ultra', 'gpt-9', 'max'],
])('%s is the model %s at %s', ([written, model, effort]) => {
  expect(choose(spec, written, 'worker', '')).toMatchObject({ model, effort });
});

test.for(['codex:--yolo', 'codex:a:b"c', 'codex::--yolo'])('%s is refused', (written) => {
  expect(() => choose(spec, written, 'worker', '')).toThrow('not a known backend');
});
