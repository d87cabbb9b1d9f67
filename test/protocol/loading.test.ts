import { setImmediate as breathe } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openGit } from '../../core/host/git';
import { layoutOf } from '../../core/workspace/layout';
import { LiveProject } from '../../server/live-project';
import { Repo } from '../support/repo';

const SPEC = '.flow/specs/fn-1-lamp.md';
const CLOSED = `=== specs/fn-1-lamp.json
{"id": "fn-1-lamp", "status": "done"}
=== specs/fn-1-lamp.md
# Lamp`;

function start() {
  // Enough files for a scan to take several turns of the event loop.
  const notes = Array.from({ length: 300 }, (_, index) => `=== specs/note-x${index}.md\nNote`);
  const repo = Repo.of([CLOSED, ...notes].join('\n'));
  repo.commit();
  const listener = {
    changed: vi.fn(),
    citationsChanged: vi.fn(),
    sourceChanged: vi.fn(),
    moved: vi.fn(),
    failed: vi.fn(),
  };
  const live = new LiveProject(layoutOf(repo.root, {}), openGit(repo.root), listener);
  onTestFinished(() => live.dispose());
  const loads = () => listener.changed.mock.calls.filter((edited) => edited.length === 0).length;
  return { live, loads };
}

test('a spec that is opened during the first scan gets its history from that load', async () => {
  const { live, loads } = start();
  await breathe();
  live.setBuffer(SPEC, '# Lamp');
  await live.whenLoaded(SPEC);
  expect([...live.history.specs.keys()]).toEqual(['fn-1-lamp']);
  expect(loads()).toBe(1);
});

test('one that is opened later gets it from another', async () => {
  const { live, loads } = start();
  await live.whenLoaded(SPEC);
  expect(live.history.specs.size).toBe(0);
  live.setBuffer(SPEC, '# Lamp');
  await live.whenLoaded(SPEC);
  expect([...live.history.specs.keys()]).toEqual(['fn-1-lamp']);
  expect(loads()).toBe(2);
});
