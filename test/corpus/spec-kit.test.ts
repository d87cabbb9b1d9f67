import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkProject } from '../../core/rules/engine/check';
import { NO_HISTORY } from '../../core/specs/freeze/history';
import { slice } from '../../core/base/text';
import { PACKAGE, Repo } from '../support/repo';
import { cloneDialect, describeCited, expectedOf, projectIn } from './dialects';

test.for(['speckit-artgraph', 'speckit-gatling-picatinny'])(
  '%s: the counts match, and the findings are its true faults',
  (name) => {
    const expected = expectedOf(name);
    const project = projectIn(cloneDialect(name));
    const counts = project.specs.map(({ id, criteria, groups, tasks, files }) => {
      const done = tasks.filter(({ progress }) => progress.status === 'done');
      const hasList = files.some((file) => file.path.endsWith('/tasks.md'));
      const listed = hasList ? { tasks: tasks.length, done: done.length } : { tasks: null };
      return [id, { criteria: criteria.all.length, stories: groups.length, ...listed }] as const;
    });
    expect(counts.map(([id]) => id)).toEqual(Object.keys(expected.specs));
    expect(expected.specs).toMatchObject(Object.fromEntries(counts));
    const found = checkProject(project, NO_HISTORY).map(({ file, span }) =>
      describeCited({
        file: file.path,
        line: file.lines.positionAt(span.start).line + 1,
        id: slice(file.text, span),
      }),
    );
    expect(found).toEqual(expected.dangling.map(describeCited));
  },
);

test('the example has one fault, and one question that the inbox leads to', () => {
  const repo = Repo.of();
  fs.cpSync(path.join(PACKAGE, 'examples/spec-kit'), repo.root, { recursive: true });
  expect(checkProject(projectIn(repo), NO_HISTORY).map(({ rule }) => rule)).toEqual([
    'question-open',
    'satisfies-unknown',
  ]);
  expect(repo.run(['inbox']).stdout).toContain(
    'one week or two?\n  specs/001-tool-loans/spec.md:16  Replace the marker with the answer.',
  );
});

test('beside .specify/, a feature that has no requirement yet is a spec', () => {
  const repo = Repo.of().write('specs/001-new/spec.md', '# New\n');
  expect(projectIn(repo).specs).toEqual([]);
  repo.write('.specify/memory/constitution.md', '');
  expect(projectIn(repo).specs.map(({ id }) => id)).toEqual(['001-new']);
});
