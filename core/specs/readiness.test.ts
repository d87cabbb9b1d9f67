import { expect, test } from 'vitest';
import { openFixture } from '../../test/support/findings';
import { anchor, LAMP_SPEC, LAMP_TASKS } from '../../test/support/lamp';
import { pickStep } from '../loops/ralph/decisions';
import { findStep } from '../steps/find-step';
import { findNextStep } from '../steps/next';
import { loadStanding } from '../steps/standing';
import { nodeIn } from '../views/node';
import { specsView } from '../views/specs';
import { stepRow } from '../views/step';
import { requireSpec } from './lookup';
import type { Project } from './project';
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

async function statusBarOf(project: Project) {
  const { layout } = project.snapshot;
  const session = { cwd: layout.root, env: {}, trusted: false, layout, git: undefined };
  const here = { actor: 'me', position: undefined, running: undefined, runsElsewhere: new Map() };
  const standing = await loadStanding(session, requireSpec(project, 'fn-1'), here);
  return stepRow(layout.root, findStep(standing));
}

test.for([
  ['answered', 'fn-1-lamp.1', 'Next: work on fn-1.1', false],
  ['open', undefined, 'Next: answer in fn-1', true],
] as const)(
  'with an %s question, all agree on what is next',
  async ([status, id, label, attention]) => {
    const project = lamp(status);
    expect(findNextStep(project.specs, FACTS)?.task?.id).toBe(id);
    expect(pickStep(project.specs, FACTS)?.task?.id).toBe(id);
    expect(await statusBarOf(project)).toMatchObject({ label, attention });
    const tasks = nodeIn(specsView(project, 'me', []), 'fn-1-lamp')
      ?.children?.()
      .at(-1)
      ?.children?.();
    expect(tasks?.[0]?.description).toBe(id ? 'next' : 'todo');
  },
);

test('a parked spec is not closed by Ralph, and its started task is not offered', async () => {
  expect(pickStep(lamp('answered', all('done')).specs, FACTS)?.kind).toBe('close');
  expect(pickStep(lamp('open', all('done')).specs, FACTS)).toBeUndefined();
  const project = lamp('open', all('in_progress'));
  expect(findNextStep(project.specs, { actor: undefined })).toBeUndefined();
  expect((await statusBarOf(project)).tooltip).toContain('Which bulb?');
});

test('the status bar names a block when nothing else can be done', async () => {
  const project = lamp('answered', all('blocked'));
  expect(await statusBarOf(project)).toMatchObject({
    label: 'Next: decide on fn-1.1',
    tooltip: expect.stringContaining('is blocked') as string,
    attention: true,
  });
  expect(holdsIn(project.specs).map(({ task }) => task)).toEqual(['fn-1-lamp.1', 'fn-1-lamp.2']);
});
