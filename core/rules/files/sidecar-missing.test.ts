import { expect, test } from 'vitest';
import { expectFindings, openFixture } from '../../../test/support/findings';
import { LAMP, LAMP_SPEC } from '../../../test/support/lamp';
import { readTaskSidecar } from '../../dialects/flow/sidecars';
import { openProject } from '../../dialects/open';
import { NO_HISTORY } from '../../specs/freeze/history';
import type { Project } from '../../specs/project';
import { checkProject } from '../engine/check';
import { planFixAll, withChanges } from '../engine/fix-all';

function afterFix(source: string): Project {
  const changes = expectFindings(source)[0]?.fixes?.()[0]?.changes ?? [];
  const project = openProject(withChanges(openFixture(source).project.snapshot, changes));
  expect(checkProject(project, NO_HISTORY)).toEqual([]);
  return project;
}

test('a sidecar is created with the title of the body', () => {
  const project = afterFix(`${LAMP}
    === tasks/fn-1-lamp.3.md
    # fn-1-lamp.3 Paint it
    ^^^^^^^^^^^^^^^^^^^^^^ sidecar-missing
    === tasks/fn-1-lamp.3.json (absent)`);
  expect(readTaskSidecar(project.task('fn-1-lamp.3')?.sidecar).value).toMatchObject({
    title: 'Paint it',
    spec: 'fn-1-lamp',
  });
});

test('a body is created', () => {
  const project = afterFix(`
    === specs/fn-2-fan.json
    { "id": "fn-2-fan", "title": "Fan" }
    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ sidecar-missing
    === specs/fn-2-fan.md (absent)`);
  expect(project.spec('fn-2-fan')?.body?.text).toContain('# fn-2-fan Fan');
});

test('the spec of an orphan task is created', () => {
  const project = afterFix(`
    === tasks/fn-2-fan.1.md
    # Fit the blades
    ^^^^^^^^^^^^^^^^ sidecar-missing`);
  expect(project.spec('fn-2-fan')?.tasks).toHaveLength(1);
});

test('fixing all creates no spec', () => {
  const { project } = openFixture(`
    === specs/fn-2-fan.md
    # Fan
    === specs/fn-2-fan.json (absent)
    === specs/fn-3-mat.json
    { "id": "fn-3-mat" }
    === specs/fn-3-mat.md (absent)`);
  expect(checkProject(project, NO_HISTORY).map(({ rule }) => rule)).toEqual([
    'sidecar-missing',
    'sidecar-missing',
  ]);
  expect(planFixAll(project, NO_HISTORY).applied).toEqual([]);
});

test('notes beside specs and tasks, and the epics layout, are no findings', () => {
  expectFindings(`${LAMP_SPEC}
    === epics/fn-1-lamp.json
    { "id": "fn-1-lamp" }
    === specs/fn-1-lamp-notes.md
    # Notes
    === specs/fn-1-lamp-notes.json (absent)
    === specs/README.md
    === tasks/fn-1-lamp.1-summary.md
    === tasks/fn-1-lamp.1-evidence.json
    []`);
});
