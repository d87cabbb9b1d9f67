import { expect, test } from 'vitest';
import { answerOf, finding } from '../support/reviewer';
import { Crew, LAMP, READY_LAMP, SHIP } from './crew';

/** Without the setting that asks for a plan. */
async function crewOf(fields = '', config: object = {}): Promise<Crew> {
  const crew = await Crew.of(READY_LAMP.replace('"ready"', `${fields}"ready"`), config);
  crew.repo.edit('.flow/specrill.json', ',"plan":true', '').commit();
  return crew;
}
const stepsOf = ({ calls }: Crew) => calls.map(({ step }) => step).join(' ');

test('the pilot builds a ready spec as one implicit task, unless a plan is asked for', async () => {
  const crew = await crewOf('', { pipeline: { qa: 'auto' } });
  expect((await crew.run(['pilot', '--plan', '--dry-run'])).fields?.stage).toBe('plan');
  const tick = await crew.run(['pilot']);
  expect(tick, tick.output).toMatchObject({ verdict: 'ADVANCED', fields: { stage: 'work' } });
  expect(stepsOf(crew)).toBe('work review review');
  expect(crew.repo.must('show', 'fn-1')).toMatchObject({
    no_plan: true,
    tasks: [{ status: 'done' }],
  });
  expect(crew.repo.must('show', 'fn-1.1')).toMatchObject({
    implicit_owner: true,
    title: 'Implement Lamp',
  });
  expect([crew.repo.rules(), crew.repo.git('status', '--short')]).toEqual([[], '']);

  crew.will({ qa: { answer: { blocked: 'No app starts.', criteria: [], findings: [] } } });
  expect((await crew.run(['pilot'])).fields).toMatchObject({ stage: 'qa', reason: 'QA says NA' });
  for (const [status, stage] of [
    ['not_required', 'make-pr'],
    ['needs_work', 'work'],
  ] as const) {
    crew.repo.must('spec', 'set-completion-review-status', 'fn-1', '--status', status);
    expect((await crew.run(['pilot', '--dry-run'])).fields?.stage).toBe(stage);
  }
});

test('a stale plan review comes before the implicit task, and its objections make no tasks', async () => {
  const crew = await crewOf('"no_plan": true, "plan_review_status": "stale", ');
  crew.will({ review: [{ answer: answerOf('NEEDS_WORK', { findings: [finding()] }) }, SHIP] });
  const tick = await crew.run(['pilot']);
  expect(tick, tick.output).toMatchObject({ verdict: 'BLOCKED', fields: { stage: 'plan-review' } });
  expect([stepsOf(crew), crew.repo.must('tasks').count]).toEqual(['review', 0]);
});

test('work makes the implicit task only for a spec that is set to skip its plan', async () => {
  const crew = await crewOf('', { review: { backend: 'none' } });
  expect((await crew.run(['work', 'fn-1'])).verdict).toBe('NO_WORK');
  crew.repo.must('spec', 'set-no-plan', 'fn-1');
  expect((await crew.run(['work', 'fn-1'])).fields?.reason).toBe(`${LAMP}.1 is done`);
});

test('a spec that says nothing is not handed to a worker', async () => {
  const crew = await crewOf();
  crew.repo.write(`.flow/specs/${LAMP}.md`, '# Lamp\n');
  expect([(await crew.run(['pilot'])).verdict, crew.calls]).toEqual(['NEEDS_HUMAN', []]);
});
