import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SETTLE_MS } from '../../core/workspace/loose-files';
import { readProjectFile } from '../support/generated';
import { PACKAGE, Repo } from '../support/repo';

const SPEC = '.kiro/specs/reservations';

function openExample(): Repo {
  const repo = Repo.of();
  fs.cpSync(path.join(PACKAGE, 'examples/kiro'), repo.root, { recursive: true });
  repo.commit();
  return repo;
}

const placesIn = (repo: Repo) =>
  repo.check().findings.map(({ rule, line, column }) => `${rule} ${line}:${column}`);

test('the example has the findings that the page shows, also with CRLF and a BOM', () => {
  const repo = openExample();
  const shown = /```text\n(.+?)\n```/s.exec(readProjectFile('docs/kiro.md'))?.[1]?.split('\n');
  const messages = repo.check().findings.map(({ message }) => message);
  expect(messages.sort()).toEqual(shown?.sort());
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('');

  for (const file of [`${SPEC}/requirements.md`, `${SPEC}/tasks.md`])
    repo.write(file, `\uFEFF${repo.read(file).replaceAll('\n', '\r\n')}`);
  expect(placesIn(repo)).toEqual(['rid-uncovered 21:1', 'satisfies-unknown 10:20']);
});

test('kept findings give way to an edit, also of another spec that is cited', async () => {
  const repo = openExample()
    .write('specs/001-a/spec.md', '- **FR-001**: A\n- **FR-002**: B\n')
    .write('specs/002-b/spec.md', '- **FR-001**: C\n')
    .write('specs/002-b/tasks.md', '- [ ] T001 Use 001-a/FR-002\n');
  // A file that has just changed is never cached.
  await sleep(SETTLE_MS);
  const first = repo.check();
  expect(repo.check()).toEqual(first);
  expect(first.checked).toMatchObject({ specs: 3, tasks: 5 });
  expect(repo.read('.git/specrill/cache/findings.json')).toContain('reservations has no 2.3');

  repo.edit(`${SPEC}/tasks.md`, '2.3', '2.2').write('specs/001-a/spec.md', '- **FR-001**: A\n');
  expect(placesIn(repo)).toEqual(['satisfies-unknown 1:22']);
});
