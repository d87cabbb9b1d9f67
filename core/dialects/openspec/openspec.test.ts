import { expect, test } from 'vitest';
import { projectOf } from '../../../test/support/findings';
import { slice } from '../../base/text';
import { renderDifference } from '../../specs/deltas/difference';
import { holdsIn } from '../../specs/readiness';

const MAIN = '## Requirements\n### Requirement: Saved\nFor a day.\n#### Scenario: Reload\nThere.\n';
const DELTA = '## MODIFIED Requirements\n### Requirement: Saved\n';
const open = (files: Record<string, string>) =>
  projectOf(Object.entries(files).map(([path, text]) => [`openspec/${path}`, text]));

test('main specs, active changes and archived ones have their ids, statuses and links', () => {
  const project = open({
    'specs/shop/spec.md': MAIN,
    'specs/shop/cart/spec.md': MAIN,
    'specs/notes/design.md': '',
    'changes/shop/tasks.md': '- [x] 1.1 All done\n',
    'changes/shop/specs/shop/cart/spec.md': DELTA,
    'changes/archive/tasks.md': '',
    'changes/archive/2026-01-01-old/tasks.md': '- [ ] 1.1 Never done\n',
    'changes/archive/2026-01-01-old/specs/shop/spec.md': DELTA,
  });
  const cited = project.specs.map(({ id, status, links }) => [
    id,
    status,
    ...links.map((link) => `${link.spec.id}: ${link.id}`),
  ]);
  expect(cited).toEqual([
    ['archive/2026-01-01-old', 'done'],
    ['shop', 'current'],
    ['openspec/changes/shop', 'open', 'shop/cart: Saved'],
    ['shop/cart', 'current'],
  ]);
  expect(holdsIn(project.specs)).toEqual([]);
});

test('a task has its key, its title and the one character of its box', () => {
  const text = '- [ x ] 1.1 One\r\n1. [ ] **1.2** Two\r\n  * [] 3 retries\r\n- [x](link)\r\n';
  const tasks = open({ 'changes/a/tasks.md': text }).spec('a')?.tasks ?? [];
  expect(
    tasks.map(({ id, title, entry }) => [id, title, entry?.box && slice(text, entry.box)]),
  ).toEqual([
    ['a.1.1', 'One', 'x'],
    ['a.1.2', 'Two', ' '],
    ['a.item-3', '3 retries', ''],
  ]);
});

test('as in OpenSpec, a no-break space does not hide a task, and makes another name', () => {
  const project = open({
    'changes/a/tasks.md': '- [ ] 1.1 One\n- [x] 1.2 Two\n'.replaceAll(' ', '\u00a0'),
    'specs/cart/spec.md': MAIN.replace('Saved', 'Saved\u00a0carts'),
  });
  expect(project.spec('a')?.tasks.map(({ id, progress }) => [id, progress.status])).toEqual([
    ['a.1.1', 'todo'],
    ['a.1.2', 'done'],
  ]);
  expect(project.spec('cart')?.criteria.all.map(({ id }) => id)).toEqual(['Saved\u00a0carts']);
});

test.for([
  [
    `${DELTA}For a \`\`\` <b>week</b>.\r\n\r\n#### Scenario: Reload\r\nThere.`,
    'Changes `Saved` in `cart`:\n\n````diff\n- For a day.\n+ For a ``` <b>week</b>.\n  #### Scenario: Reload\n  …\n````',
  ],
  [
    MAIN.replace('## R', '## ADDED R').replace('### ADDED', '###'),
    'The same as `Saved` in `cart`.',
  ],
  [
    '## RENAMED Requirements\nFROM: ### Requirement: Saved\nTO: ### Requirement: [a](b)',
    'Renames `Saved` in `cart` to `[a](b)`.',
  ],
  [
    DELTA.replace('MODIFIED', 'REMOVED'),
    'Removes `Saved` in `cart`:\n\n```diff\n- For a day.\n- #### Scenario: Reload\n- There.\n```',
  ],
  [DELTA.replace('Saved', 'Lost'), undefined],
])('the difference keeps the words as text: %#', ([text = '', expected]) => {
  const project = open({ 'specs/cart/spec.md': MAIN, 'changes/a/specs/cart/spec.md': text });
  expect(project.spec('a')?.deltas.map(renderDifference)).toEqual([expected]);
});
