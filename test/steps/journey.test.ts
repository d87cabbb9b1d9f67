import { expect, test } from 'vitest';
import type { Step } from '../../core/steps/step';
import { Journey, SPEC_ID } from '../support/journey';

test('an empty repository becomes a merged, closed spec by doing only what each step says', () => {
  const journey = new Journey();
  const { repo } = journey;
  const names: string[] = [];
  const said: string[] = [];
  while (names.length < 40) {
    const { step } = JSON.parse(journey.type('specrill next --json').stdout) as { step: Step };
    if (step.name === 'create-spec' && names.includes('close')) break;
    if (names.at(-1) !== step.name) names.push(step.name);
    journey.prepare(step);
    const line = journey.lineOf(step);
    const { code, stdout, stderr } = journey.type(line);
    said.push(stdout);
    // Only the verdict of the tests or of the reviewer may be a failure.
    const isVerdict = /^(?:prove|review)$/.test(step.name) && /failing|NEEDS_WORK/.test(stdout);
    expect(code === 0 || isVerdict, `${names.join(' ')}\n${line}\n${stdout}${stderr}`).toBe(true);
    expect(said.length, names.join(' ')).toBeLessThan(50);
  }
  expect(names.join(' ')).toBe(
    [
      'init create-spec write-spec plan commit review-plan branch work commit gate prove',
      'fix-tests commit gate review fix-findings commit gate prove review',
      'commit merge close commit',
    ].join(' '),
  );
  expect(said.join()).toMatch(/R2.*failing[^]*NEEDS_WORK[^]*SHIP/);
  expect(repo.git('status', '--short', '--branch')).toBe('## main');
  expect(repo.git('show', 'main:src/lamp.txt')).toBe('shines\ndims\nhas a floor');
  expect(JSON.parse(repo.git('show', `main:.flow/specs/${SPEC_ID}.json`))).toMatchObject({
    status: 'done',
    completion_review_status: 'ship',
  });
  expect(repo.must('next', 'fn-1')).toMatchObject({ status: 'none', step: { name: 'done' } });
});
