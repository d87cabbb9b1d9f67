import { expect, test } from 'vitest';
import { LAMP } from '../support/lamp';
import { Repo } from '../support/repo';

const GLOSSARY =
  '\uFEFF# Glossary\r\n\r\nAn introduction.\r\n\r\n## Desk lamp\r\n\r\nA light.\r\n\r\n_Avoid_: torch\r\n\r\n_Relates to_: Shade\r\n\r\n## Shade\r\nA cover.\r\n';

test('the first term creates the glossary, and reads back', () => {
  const repo = Repo.of(LAMP);
  expect(
    repo.json(
      'glossary',
      'add',
      'Shade',
      '--definition',
      'A cover.',
      '--avoid',
      'hood, cap',
      '--relates-to',
      'Lamp',
    ),
  ).toMatchObject({ success: true, action: 'created' });
  expect(repo.read('GLOSSARY.md')).toBe(
    '# Glossary\n\n## Shade\n\nA cover.\n\n_Avoid_: hood, cap\n\n_Relates to_: Lamp\n',
  );
  expect(repo.json('glossary', 'read', 'shade')).toMatchObject({
    term: 'Shade',
    definition: 'A cover.',
    avoid: ['hood', 'cap'],
    relates_to: ['Lamp'],
  });
});

test('redefining a term keeps every other byte', () => {
  const repo = Repo.of(LAMP).write('GLOSSARY.md', GLOSSARY);
  expect(
    repo.run(['glossary', 'add', 'desk  LAMP', '--definition', 'A small light.']).stdout,
  ).toContain('Redefined');
  expect(repo.read('GLOSSARY.md')).toBe(GLOSSARY.replace('A light', 'A small light'));
});

test('lookup walks up from the working directory, nearest first', () => {
  const inner = new Repo(
    Repo.of(LAMP)
      .write('GLOSSARY.md', GLOSSARY)
      .write('ui/GLOSSARY.md', '## Shade\nA colour.\n')
      .path('ui'),
  );
  expect(inner.json('glossary', 'list')).toMatchObject({
    groups: [{ count: 1 }, { count: 2 }],
    total_terms: 3,
  });
  expect(inner.run(['glossary', 'read', 'Shade']).stdout).toBe('## Shade\n\nA colour.\n');
  expect(inner.json('glossary', 'read', 'Desk lamp')).toMatchObject({ definition: 'A light.' });
  expect(inner.json('glossary', 'read', 'Fan')).toMatchObject({
    success: false,
    code: 'term-unknown',
  });
});

test.for([
  ['A\nB', 'x'],
  ['Fan', 'x\n## Other'],
  ['Fan', '```\nx'],
  ['Fan', ' '],
])('%j is refused, and nothing is written', ([term = '', definition = '']) => {
  const repo = Repo.of(LAMP).write('GLOSSARY.md', GLOSSARY);
  expect(repo.json('glossary', 'add', term, '--definition', definition)).toMatchObject({
    code: 'term-invalid',
  });
  expect(repo.read('GLOSSARY.md')).toBe(GLOSSARY);
});

test.each([
  ['a repository', () => Repo.of()],
  ['a plain folder', () => new Repo()],
])('it works in %s that has no .flow, and makes none', (_name, open) => {
  const repo = open();
  expect(repo.must('glossary', 'list').total_terms).toBe(0);
  repo.must('glossary', 'add', 'Shade', '--definition', 'A cover.');
  expect(repo.must('glossary', 'read', 'shade').definition).toBe('A cover.');
  expect(repo.has('.flow')).toBe(false);
});
