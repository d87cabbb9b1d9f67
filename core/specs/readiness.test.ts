import { expect, test } from 'vitest';
import { openFixture } from '../../test/support/findings';
import { anchor, LAMP_SPEC, LAMP_TASKS } from '../../test/support/lamp';
import { pickStep } from '../loops/ralph/decisions';
import { findNextStep } from '../steps/next';
import { specsView } from '../views/specs';
import { statusOf } from '../views/status';
import { holdsIn } from './readiness';

const lamp = (status: string, tasks = LAMP_TASKS) =>
  openFixture(`${LAMP_SPEC}
    ## Open Questions
    - Which bulb? LED. ${anchor('a1', status)}${tasks}`).project;

const all = (status: string) => LAMP_TASKS.replaceAll('.md', `.md (${status})`);

const FACTS = {
  actor: 'me',
  requirePlanReview: false,
  reviewsCompletion: () => false,
  completionReceipt: () => undefined,
};

test.for([
  ['answered', 'fn-1-lamp.1', 'Next: fn-1.1', 'arrow-circle-right'],
  ['open', undefined, 'fn-1: open question', 'question'],
] as const)('with an %s question, all agree on what is next', ([status, id, label, icon]) => {
  const project = lamp(status);
  expect(findNextStep(project.specs, FACTS)?.task?.id).toBe(id);
  expect(pickStep(project.specs, FACTS)?.task?.id).toBe(id);
  expect(statusOf([{ project, actor: 'me', runs: [] }])).toMatchObject({ label, icon });
  const tasks = specsView(project, 'me', [])[0]?.children?.().at(-1)?.children?.();
  expect(tasks?.[0]?.description).toBe(id ? 'next' : 'todo');
});

test('a parked spec is not closed by Ralph, and its started task is not offered', () => {
  expect(pickStep(lamp('answered', all('done')).specs, FACTS)?.kind).toBe('close');
  expect(pickStep(lamp('open', all('done')).specs, FACTS)).toBeUndefined();
  const project = lamp('open', all('in_progress'));
  expect(findNextStep(project.specs, { actor: undefined })).toBeUndefined();
  expect(statusOf([{ project, actor: undefined, runs: [] }])?.tooltip).toContain('Which bulb?');
});

test('the status bar names a block when nothing else can be done', () => {
  const project = lamp('answered', all('blocked'));
  expect(statusOf([{ project, actor: 'me', runs: [] }])).toMatchObject({
    label: 'fn-1.1: blocked',
    attention: true,
  });
  expect(holdsIn(project.specs).map(({ task }) => task)).toEqual(['fn-1-lamp.1', 'fn-1-lamp.2']);
});
