import { expect, test } from 'vitest';
import { openFixture } from '../../test/support/findings';
import { depending } from '../../test/support/lamp';
import { waitingOf } from '../inbox/waiting';
import { groupOf } from './group';

function groups(source: string) {
  const { project } = openFixture(source);
  const waiting = waitingOf(project);
  return Object.fromEntries(
    project.specs.map((spec) => {
      const { name, state } = groupOf(spec, waiting);
      return [spec.id, `${name}: ${state}`];
    }),
  );
}

const CRITERIA = '## Acceptance Criteria\n    - **R1:** It works.';

test('each spec of a .flow folder has one group', () => {
  expect(
    groups(`
    === specs/fn-1-a.md (done)
    === specs/fn-2-b.md
    === tasks/fn-2-b.1.md (blocked)
    === specs/fn-3-c.md
    === tasks/fn-3-c.1.md (in_progress)
    === specs/fn-4-d.md
    === tasks/fn-4-d.1.md (done)
    === specs/fn-5-e.md (ready)
    === tasks/fn-5-e.1.md
    === specs/fn-6-f.md (ready)
    ${CRITERIA}
    === specs/fn-7-g.md
    === tasks/fn-7-g.1.md
    === specs/fn-8-h.md
    ${CRITERIA}
    === specs/fn-9-i.md
    # Later${depending('fn-9-i', ['fn-3-c'])}`),
  ).toEqual({
    'fn-1-a': 'closed: done',
    'fn-2-b': 'needs-you: blocked',
    'fn-3-c': 'in-progress: working',
    'fn-4-d': 'in-progress: finished',
    'fn-5-e': 'ready: to start',
    'fn-6-f': 'ready: to plan',
    'fn-7-g': 'draft: not marked ready',
    'fn-8-h': 'draft: no tasks',
    'fn-9-i': 'waiting: waits for fn-3',
  });
});

test('where no spec is marked ready, a planned one is ready', () => {
  expect(groups('=== specs/fn-1-a.md\n=== tasks/fn-1-a.1.md')).toEqual({
    'fn-1-a': 'ready: to start',
  });
});

test('the other formats need no ready mark, even beside specs that use it', () => {
  expect(
    groups(`
    === specs/fn-1-a.md (ready)
    === .kiro/specs/cart/requirements.md
    # Cart
    === .kiro/specs/cart/tasks.md
    - [ ] 1. Build it
    === .kiro/specs/pay/requirements.md
    # Pay
    === .kiro/specs/pay/tasks.md
    - [x] 1. Build it
    - [ ] 2. Ship it
    === .specify/memory/constitution.md
    === specs/001-feeds/spec.md
    # Feature Specification: Feeds
    - **FR-001**: It MUST poll [NEEDS CLARIFICATION: how often?]
    === openspec/specs/auth/spec.md
    # Auth
    === openspec/changes/add-otp/proposal.md
    ## Why`),
  ).toMatchObject({
    cart: 'ready: to start',
    pay: 'in-progress: begun',
    '001-feeds': 'needs-you: question',
    auth: 'current: current',
    'add-otp': 'draft: no tasks',
  });
});
