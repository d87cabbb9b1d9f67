import { expect, test } from 'vitest';
import { slice } from '../../core/base/text';
import { checkProject } from '../../core/rules/engine/check';
import { NO_HISTORY } from '../../core/specs/freeze/history';
import { describeCorpus } from '../support/corpus';
import { cloneDialect, describeCited, expectedOf, projectIn } from './dialects';

describeCorpus('Kiro repositories', () => {
  test.for([
    { name: 'kiro-sdd-orchestrator', dangling: 15, notes: 1 },
    { name: 'kiro-task-orchestrator-mcp', dangling: 0, notes: 28 },
  ])('$name has the labelled counts and faults, and no others', ({ name, dangling, notes }) => {
    const expected = expectedOf(name);
    const project = projectIn(cloneDialect(name));
    const counts = project.specs
      .filter(({ body }) => body)
      .map(({ id, criteria, groups, tasks, files }) => {
        const hasList = files.some(({ path }) => path.endsWith('/tasks.md'));
        const done = tasks.filter(({ progress }) => progress.status === 'done');
        return [
          id,
          {
            criteria: criteria.all.length,
            requirements: groups.length,
            ...(hasList ? { tasks: tasks.length, done: done.length } : { tasks: null }),
          },
        ] as const;
      });
    expect(counts).toHaveLength(Object.keys(expected.specs).length);
    expect(expected.specs).toMatchObject(Object.fromEntries(counts));

    const findings = checkProject(project, NO_HISTORY);
    const faults = findings
      .filter(({ rule }) => rule !== 'rid-uncovered')
      .map(({ file, span }) => ({
        file: file.path,
        line: file.lines.positionAt(span.start).line + 1,
        id: slice(file.text, span),
      }));
    expect(faults.map(describeCited).sort()).toEqual(expected.dangling.map(describeCited).sort());
    expect([faults.length, findings.length - faults.length]).toEqual([dangling, notes]);
  });
});
