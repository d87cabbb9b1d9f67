import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findStamp } from '../../core/host/files';
import { SETTLE_MS } from '../../core/workspace/loose-files';
import { EditorClient } from '../support/editor-client';
import { PACKAGE, Repo } from '../support/repo';

const MAIN = 'openspec/specs/cart/spec.md';
const DELTAS = 'openspec/changes/keep-carts-longer/specs/cart/spec.md';
const FAULTS = ['scenario-dropped', 'satisfies-unknown'];

function copyExample(): Repo {
  const repo = Repo.of();
  fs.cpSync(path.join(PACKAGE, 'examples/openspec'), repo.root, { recursive: true });
  return repo;
}

test('the example has two faults, and their quick fixes clear them', async () => {
  const client = await EditorClient.start(copyExample());
  await client.expectRules(DELTAS, FAULTS);
  for (const [at, name] of ['Saved cart', 'Empty carts'].entries()) {
    const [fix] = await client.actions(DELTAS, name);
    await client.apply(fix?.edit ?? {});
    await client.expectRules(DELTAS, FAULTS.slice(at + 1));
  }
});

test("a change's findings follow unsaved edits of the main spec and of another change", async () => {
  const other = 'openspec/changes/other/specs/cart/spec.md';
  const repo = copyExample().write(other, '## ADDED Requirements\n### Requirement: Gift\n');
  const client = await EditorClient.start(repo);
  await client.expectRules(DELTAS, FAULTS);
  await client.open(MAIN);
  await client.open(other);
  await client.type(MAIN, '#### Scenario: Expiry', 'Also:');
  await client.expectRules(DELTAS, ['satisfies-unknown']);
  await client.type(other, 'Gift', 'Empty carts');
  await client.expectRules(DELTAS, []);
  await client.close(MAIN);
  await client.expectRules(DELTAS, ['scenario-dropped']);
});

test("no cache keeps a change's findings past an edit of the main spec, and nothing is written", async () => {
  const repo = copyExample();
  // A file that was written a moment ago is never cached.
  const settle = () =>
    expect
      .poll(
        () => Object.keys(repo.files()).every((file) => findStamp(repo.path(file), SETTLE_MS)),
        { timeout: 30_000 },
      )
      .toBe(true);
  await settle();
  repo.commit();
  expect(repo.rules()).toEqual(FAULTS);
  expect(repo.git('status', '--short', '--ignored')).toBe('');
  repo.edit(MAIN, '#### Scenario: Expiry', 'Also:');
  await settle();
  expect(repo.rules()).toEqual(['satisfies-unknown']);
});

test("a task that cites another spec's id follows an unsaved edit of that spec", async () => {
  const [cited, tasks] = ['specs/001-cart/spec.md', 'specs/002-pay/tasks.md'];
  const repo = Repo.of()
    .write(cited, '- **FR-001**: It is kept.\n- **FR-002**: It expires.\n')
    .write('specs/002-pay/spec.md', '- **FR-001**: It is paid for.\n')
    .write(tasks, '- [ ] T001 Pay, per 001-cart/FR-002\n- [ ] T001 Refund\n');
  const client = await EditorClient.start(repo);
  await client.expectRules(tasks, ['task-duplicate']);
  await client.open(cited);
  await client.expectRules(cited, []);
  await client.type(cited, 'FR-002', 'FR-003');
  await client.expectRules(tasks, ['satisfies-unknown', 'task-duplicate']);
});
