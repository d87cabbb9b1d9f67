import { expect, test } from 'vitest';
import { Repo } from '../support/repo';

const SPEC = '.flow/specs/fn-1-lamp.md';

function branch(): Repo {
  const repo = Repo.of(`
=== specs/fn-1-lamp.md (commit 1)
# Lamp
## Goal
A lamp for the desk.
## Acceptance Criteria
- **R1:** It dims with \`knob --turn\`.
- **R2:** It reads \`a | b\`.
=== tasks/fn-1-lamp.1.md (commit 1)
---
satisfies: [R1, R2]
---
=== specs/fn-2-desk.md (commit 1)
## Acceptance Criteria
- **R1:** It is flat.`);
  repo.git('checkout', '-q', '-b', 'work');
  return repo.edit(SPEC, 'It dims', 'It never dims');
}

test('diff compares the saved files with the merge base', () => {
  const repo = branch();
  repo.git('checkout', '-q', 'main');
  repo
    .edit('.flow/specs/fn-2-desk.md', 'flat', 'round')
    .git('commit', '-qm', 'Later', '.flow/specs/fn-2-desk.md');
  repo.git('checkout', '-q', 'work');
  repo.write('.flow/specs/fn-3-new.md', '## Acceptance Criteria\n- **R1:** It is new.\n');
  expect(repo.must('diff', '--base', 'main').specs).toMatchObject([
    {
      id: 'fn-1-lamp',
      changes: [
        {
          id: 'R1',
          kind: 'reworded',
          before: 'It dims with `knob --turn`.',
          after: 'It never dims with `knob --turn`.',
        },
      ],
    },
    { id: 'fn-3-new', changes: [{ id: 'R1', kind: 'added', before: null, after: 'It is new.' }] },
  ]);
  expect(repo.run(['diff', 'fn-1']).stdout).toBe(
    'fn-1-lamp\n  R1 reworded: It {+never+} dims with `knob --turn`.\n',
  );
  repo.remove('.flow/specs/fn-2-desk.md', '.flow/specs/fn-2-desk.json');
  expect(repo.run(['diff', 'fn-2', '--format', 'markdown']).stdout).toBe(
    '## Changed criteria\n\n**fn-2-desk** (deleted)\n\n- **R1** removed: It is flat.\n',
  );
  const unknown = repo.run(['diff', '--base', 'nope']);
  expect([unknown.code, unknown.stderr]).toEqual([2, expect.stringContaining('"nope"')]);
});

test('a pull request starts with the criteria that it changes, and has their spec reviewed', () => {
  const repo = branch().write('.Knowledge/topics/auth.md', '# Auth\n').write('lamp.ts', 'dim();\n');
  repo.commit();
  repo.edit('.flow/specs/fn-2-desk.md', 'flat', 'not committed');
  const { body } = repo.must('pr', 'body', 'fn-1') as { body: string };
  expect(/^## [^]*?(?=\n\n## )/m.exec(body)?.[0]).toBe(
    '## Changed criteria\n\n**fn-1-lamp**\n\n- **R1** reworded: It <ins>never</ins> dims with `knob --turn`.',
  );
  expect(body).toMatch(/### Must review[^#]*fn-1-lamp\.md[^#]*### Safe to skim[^#]*\.Knowledge/);
  expect(body).toContain('| R1 | It never dims with `knob --turn`. |');
  expect(body).toContain('| R2 | It reads `a \\| b`. |');
});

test("the body's table gives each criterion's proof", () => {
  const repo = branch();
  const report = `<testsuite><testcase name="fn-1 R1 dims"/><testcase name="fn-1 R2 reads"><failure message="got a | c"/></testcase></testsuite>`;
  repo.write('.gitignore', '*.xml\n').commit();
  repo.write('report.xml', report).run(['prove', 'fn-1', '--import', '--report', 'report.xml']);
  const { body } = repo.must('pr', 'body', 'fn-1') as { body: string };
  expect(body).toMatch(/^\| R1 .*\| ✅ passing: 1 test passed[^|]*\|$/m);
  expect(body).toMatch(/^\| R2 .*\| ❌ failing: .*got a \\\| c\. \|$/m);
});
