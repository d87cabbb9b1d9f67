import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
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

test("no cache keeps a change's findings past an edit of the main spec, and nothing is written", () => {
  const repo = copyExample();
  // Files that were written a moment ago are never cached.
  const age = (seconds: number) => {
    const time = Date.now() / 1000 - seconds;
    return (file: string) => fs.utimesSync(repo.path(file), time, time);
  };
  Object.keys(repo.files()).forEach(age(600));
  repo.commit();
  expect(repo.rules()).toEqual(FAULTS);
  expect(repo.git('status', '--short', '--ignored')).toBe('');
  repo.edit(MAIN, '#### Scenario: Expiry', 'Also:');
  age(300)(MAIN);
  expect(repo.rules()).toEqual(['satisfies-unknown']);
});
