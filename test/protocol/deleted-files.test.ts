import { test } from 'vitest';
import { EditorClient } from '../support/editor-client';
import { LAMP, SPEC, TASK_2 } from '../support/lamp';
import { Repo } from '../support/repo';

const TASK_2_SIDECAR = TASK_2.replace('.md', '.json');

async function openTask(repo = Repo.of(LAMP)) {
  repo.commit();
  const client = await EditorClient.start(repo);
  await client.open(TASK_2);
  await client.expectRules(TASK_2, []);
  return { repo, client };
}

test.for(['\n', '\r\n'])('a deleted task counts only with unsaved edits (%j)', async (end) => {
  const saved = Repo.of(LAMP);
  const { repo, client } = await openTask(
    saved.write(TASK_2, saved.read(TASK_2).replaceAll('\n', end)),
  );
  repo.remove(TASK_2, TASK_2_SIDECAR);
  await client.expectRules(SPEC, ['rid-uncovered']);
  await client.expectRules(TASK_2, []);

  await client.type(TASK_2, 'dimmer', 'knob');
  await client.expectRules(SPEC, []);
  await client.expectRules(TASK_2, ['sidecar-missing']);
  await client.type(TASK_2, 'knob', 'dimmer');
  await client.expectRules(SPEC, ['rid-uncovered']);
});

test('a task that was edited before its deletion still counts', async () => {
  const { repo, client } = await openTask();
  await client.type(TASK_2, 'dimmer', 'knob');
  repo.remove(TASK_2, TASK_2_SIDECAR);
  await client.expectRules(TASK_2, ['sidecar-missing']);
});

test('an open task goes and comes with its branch', async () => {
  const { repo, client } = await openTask();
  repo.git('switch', '-qc', 'without');
  repo.remove(TASK_2, TASK_2_SIDECAR).commit();
  await client.expectRules(SPEC, ['rid-uncovered']);
  repo.git('switch', '-q', 'main');
  await client.expectRules(SPEC, []);
  repo.git('switch', '-q', 'without');
  await client.expectRules(SPEC, ['rid-uncovered']);
});

test('a stray file keeps its hint while it is edited, until it is a spec', async () => {
  const draft = '.flow/specs/fn-1-draft.md';
  const repo = Repo.of(LAMP).write(draft, '# Draft\n');
  const client = await EditorClient.start(repo);
  await client.type(draft, 'Draft', 'Idea');
  await client.expectRules(draft, ['file-unchecked']);
  repo.write(draft.replace('.md', '.json'), '{ "id": "fn-1-draft" }');
  await client.expectRules(draft, ['spec-number-shared']);
});
