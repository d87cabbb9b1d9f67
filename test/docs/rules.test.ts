import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../core/rules/engine/registry';
import { expectFindings } from '../support/findings';
import { expectGeneratedPart, readProjectFile } from '../support/generated';
import { PACKAGE } from '../support/repo';

/** Their subject cannot be written inline. Tests on real files and real git cover them. */
const WITHOUT_EXAMPLES = [
  'file-too-large',
  'file-unreadable',
  'evidence-unreachable',
  'state-disagrees',
  'criterion-failing',
];

test('each rule has a file and a page of its name, and no page is left over', () => {
  const files = fs.readdirSync(path.join(PACKAGE, 'core/rules'), {
    recursive: true,
    encoding: 'utf8',
  });
  for (const { id } of RULES) {
    const [file, ...others] = files.filter((each) => path.basename(each) === `${id}.ts`);
    expect(others).toEqual([]);
    expect(readProjectFile(`core/rules/${file ?? id}`)).toContain(`id: '${id}'`);
  }
  expect(fs.readdirSync(path.join(PACKAGE, 'docs/rules')).sort()).toEqual(
    ['README.md', ...RULES.map(({ id }) => `${id}.md`)].sort(),
  );
});

test.for(RULES)('the page of $id is true', ({ id, severity }) => {
  const page = readProjectFile(`docs/rules/${id}.md`);
  expect(page).toContain(`**Default:** ${severity}`);
  if (WITHOUT_EXAMPLES.includes(id)) return;
  const [wrong = '', right = ''] = ['Wrong', 'Right'].map(
    (title) => new RegExp(`## ${title}\n\n\`\`\`text\n(.+?)\`\`\``, 's').exec(page)?.[1],
  );
  expect(expectFindings(wrong).map(({ rule }) => rule)).toContain(id);
  expect(right).toContain('=== ');
  expect(expectFindings(right)).toEqual([]);
});

test('the index lists the rules', async () => {
  const rows = RULES.map(
    ({ id, severity, summary }) => `| [${id}](${id}.md) | ${severity} | ${summary} |`,
  );
  await expectGeneratedPart(
    'docs/rules/README.md',
    ['| Rule | Default | Fires when |', '| --- | --- | --- |', ...rows].join('\n'),
  );
});
