import { expect, test } from 'vitest';
import { openProject } from '../../core/dialects/open';
import { checkSharedFiles } from '../../core/rules/engine/check';
import { layoutOf } from '../../core/workspace/layout';
import { loadSnapshot } from '../../core/workspace/scan';
import type { Snapshot } from '../../core/workspace/snapshot';
import { shop } from './shop';

test('every check of one snapshot gives the same findings, whatever happens on the disk', () => {
  const repo = shop().edit('.Knowledge/topics/refunds.md', '## Rules', '[a](../../notes/later.md)');
  const load = () => loadSnapshot(layoutOf(repo.root, {}));
  const rulesOf = (snapshot: Snapshot) =>
    checkSharedFiles(openProject(snapshot)).map(({ rule }) => rule);
  const first = load();
  const found = rulesOf(first);
  expect(new Set(found)).toEqual(new Set(['link-dead']));
  expect(first.otherFiles.haveChanged()).toBe(false);

  repo.write('notes/later.md', '');
  expect(rulesOf(first)).toEqual(found);
  expect(first.otherFiles.haveChanged()).toBe(true);
  expect(rulesOf(load())).toEqual([]);
});
