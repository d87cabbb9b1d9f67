import { expect, test } from 'vitest';
import type { Output } from '../../core/dispatch';
import { Guarded } from '../runs/guarded';
import { expectRefusal } from '../support/refusals';
import type { Repo } from '../support/repo';
import { shop } from './shop';

const HOME = '.task/tester';
const CALLBACK = `${HOME}/active/callback_fix`;

const withChecklists = (fixture = '') =>
  shop(`${fixture}
  === ${HOME}/todo.json
  [{"name": "callback_fix", "folder": "${CALLBACK}/", "keywords": ["payment", "回调"], "linkedSkill": "f2s-kb-fix"}]
  === ${CALLBACK}/task.md
  # Mend the callback
  ## 步骤
  - [x] Find it
  - [ ] Retry it
  ## 备注
  - [ ] Not a step
  === ${CALLBACK}/user-todos.md
  - [ ] Rotate the key
  === .task/active/search_index/task.md
  # Rebuild the index
  ## Steps
  - [ ] Drop it
  === .task/other/active/payment_secret/task.md
  - [ ] Payment`);

const resume = (repo: Repo, message: string) => repo.json('resume', message) as Output<'resume'>;
const found = (repo: Repo, message: string) => resume(repo, message).matches.map(({ id }) => id);

test("finds a checklist by its keywords or its name, and never another developer's", () => {
  const repo = withChecklists();
  expect(resume(repo, '支付回调还有问题')).toMatchObject({
    action: 'continue',
    matches: [
      {
        id: 'callback_fix',
        remaining: ['Retry it', 'For the user: Rotate the key'],
        linkedSkill: 'f2s-kb-fix',
      },
    ],
  });
  expect(resume(repo, 'the payment index').action).toBe('ask');
  expect(found(repo, 'continue the task')).toEqual(['callback_fix', 'search_index']);
  expect(resume(repo, 'prepayment').action).toBe('none');
  repo.write('flow2spec.config.json', '{"collaboration": {"developerId": "Other@x"}}');
  expect(found(repo, 'payment')).toEqual(['payment_secret']);
  repo.write('flow2spec.config.json', '{"collaboration": {"enabled": "false"}}');
  expect(found(repo, '')).toEqual(['search_index']);
  expectRefusal(repo.write('.task/todo.json', '['), ['resume', 'x'], 'record-invalid');
});

test('finds a task, and its run with the next step', () => {
  const repo = Guarded.planned();
  expect(resume(repo, 'the dimmer').matches).toMatchObject([{ kind: 'task', id: 'fn-1-lamp.1' }]);
  repo.must('run', 'open', 'fn-1.1', '--request', 'Make it cosy');
  expect(resume(repo, 'is it cosy yet?').matches).toMatchObject([
    {
      kind: 'run',
      linkedSkill: 'specrill-work',
      next: expect.stringContaining('specrill run check') as string,
    },
  ]);
});

test('an imported checklist is one task, with its steps', () => {
  const repo = withChecklists('\n  === specs/fn-1-cart.md\n  # Cart');
  const args = ['checklist', 'import', 'callback_fix', '--spec', 'fn-1'];
  repo.must(...args);
  expect(repo.read('.flow/tasks/fn-1-cart.1.md')).toMatch(
    /Rotate the key.*- \[x\] Find it\n- \[ \] Retry it/s,
  );
  expect(resume(repo, 'payment callback').matches).toMatchObject([
    { kind: 'task', remaining: ['Retry it'] },
  ]);
  expectRefusal(repo, args, 'checklist-imported');
});

test('only a finished checklist is archived, with all its files', () => {
  const repo = withChecklists().write(`${CALLBACK}/shot.png`, Buffer.from([0xff, 0]));
  const args = ['checklist', 'archive', 'callback_fix'];
  expect(expectRefusal(repo, args, 'checklist-unfinished')).toContain('Retry it');
  repo
    .edit(`${CALLBACK}/task.md`, '[ ] Retry', '[X] Retry')
    .write(`${CALLBACK}/acceptance.md`, '- [ ] <to come>');
  expectRefusal(repo, args, 'checklist-unfinished');
  repo.write(`${CALLBACK}/acceptance.md`, '- [ ] A retry arrives');
  const before = repo.write(`${HOME}/completed`, 'in the way').files();
  expect([repo.run(args).code, repo.files()]).toEqual([2, before]);
  const { to } = repo.remove(`${HOME}/completed`).must(...args);
  expect(to).toMatch(/^\.task\/tester\/completed\/\d{8}-callback_fix$/);
  expect(
    [`${String(to)}/shot.png`, CALLBACK, `${HOME}/todo.json`].map((file) => repo.has(file)),
  ).toEqual([true, false, false]);
});
