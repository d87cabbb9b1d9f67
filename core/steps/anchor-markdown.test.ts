import { expect, test } from 'vitest';
import { openFixture } from '../../test/support/findings';
import { SourceFile } from '../workspace/source-file';
import { renderAnchor } from './anchor-markdown';
import { nested } from './anchor-prose';

const LAMP = `
  === specs/fn-1-lamp.md
  # Lamp
  ## Goal
  <!-- Say why. -->
  Light to read by.
  ## Acceptance Criteria
  - **R1:** It turns on.
  - **R2:** It dims, unlike R1.
    - By one level.
  - **R3:** It has a shade.
  ## Edge cases
  ## Boundaries
  No colours.
  === tasks/fn-1-lamp.1.md
  ---
  satisfies: [R2]
  ---
  # Fit the dimmer
  ## Description
  Lower the level.
  ## Done summary
  TBD
  ## Evidence
  - Commits:
  - Tests:
  - PRs:`;

test('the anchor has findings, criteria, the text and then context, each once', () => {
  const [task] = openFixture(LAMP).project.spec('fn-1-lamp')?.tasks ?? [];
  const sections = Object.entries({
    task_show: '{"id": 1}',
    task_md: 'read',
    spec_md: 'read',
    not_established: '- P0 It burns.',
  }).map(([name, output]) => ({ name, command: '', output, error: null }));
  const anchor = task ? renderAnchor(task, { sections, recalled: [], run: undefined }) : '';
  expect(anchor.match(/^#+ .*|^ *- .*/gm)?.slice(1)).toEqual([
    '## Open findings',
    '- P0 It burns.',
    '## Criteria',
    '- **R2:** It dims, unlike R1.',
    '  - By one level.',
    '## Task',
    '### Description',
    '## Spec',
    '### Goal',
    '### Boundaries',
    '### Other criteria that this task mentions',
    '- **R1:** It turns on.',
  ]);
  expect(anchor).toContain("not this task's: R3.");
  expect(anchor).not.toMatch(/[{}]|TBD|Say why|shade|satisfies/);
});

test.for([
  ['an open fence', '# A\n````js\n# code\n```', 1],
  ['an open comment', 'Text\n\n<!-- never closed', 0],
  ['a closed fence', '~~~\n## code\n~~~', 0],
  ['underlined headings with CRLF', 'A\r\n===\r\ntext\r\n\r\nB\r\n---\r\ntext', 2],
  ['a rule at the start', '---\n# A\ntext\n\n---', 1],
] as const)('text with %s stays under its heading', ([, text, count]) => {
  const { sections } = SourceFile.of('a.md', `## Own\n\n${nested(text, 2)}\n\n## Next\n`);
  expect(sections.map(({ heading }) => heading.level > 2)).toEqual([
    false,
    ...Array<boolean>(count).fill(true),
    false,
  ]);
});
