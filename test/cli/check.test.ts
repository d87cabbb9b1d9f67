import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parseFixture } from '../support/fixture';
import { FROZEN_LAMP, LAMP, SPEC, TASK_1, TASK_2 } from '../support/lamp';
import { Repo } from '../support/repo';

const broken = () => Repo.of(FROZEN_LAMP).edit(TASK_2, '[R2]', '[R2, R7]');

test('text shows the source line, from any folder in the project', () => {
  const { code, stdout } = new Repo(broken().path('.flow/tasks')).run(['check']);
  expect(code).toBe(1);
  expect(stdout).toBe(`fn-1-lamp.2.md:2:17 error satisfies-unknown
  fn-1-lamp has no R7. Name a criterion that exists, or remove the link.
  2 | satisfies: [R2, R7]
    |                 ^^
  ../specs/fn-1-lamp.md:1:1: The criteria of this spec

1 error in 1 spec and 2 tasks.
`);
});

test('colour is for terminals, and a file cannot send escape codes to one', () => {
  const repo = Repo.of(LAMP).edit(TASK_2, '[R2]', '[R2, \u001b[2Jx]');
  expect(repo.run(['check'], { env: { CI: 'true' } }).stdout).not.toContain('\u001b');
  const coloured = repo.run(['check'], { env: { FORCE_COLOR: '1' } }).stdout;
  expect(coloured).toContain('\u001b[31merror');
  expect(coloured).not.toContain('\u001b[2J');
});

test('DEBUG, set for another program, adds nothing to the output', () => {
  const repo = broken();
  expect(repo.run(['check'], { env: { DEBUG: '*' } })).toEqual(repo.run(['check']));
});

test('JSON has one-based positions and root-relative files', () => {
  const repo = broken();
  expect(repo.json('check')).toMatchObject({
    findings: [
      {
        rule: 'satisfies-unknown',
        severity: 'error',
        file: TASK_2,
        line: 2,
        column: 17,
        endLine: 2,
        endColumn: 19,
      },
    ],
    notChecked: [],
  });
  expect(JSON.parse(new Repo().run(['check', repo.root, '--format', 'json']).stdout)).toEqual(
    repo.check(),
  );
});

test('SARIF and GitHub annotations give paths from the top of the repository', () => {
  const repo = Repo.of().writeAll(parseFixture(LAMP.replace('[R2]', '[R2, 100%]')).files, 'a, b');
  const format = (name: string) => repo.run(['check', 'a, b', '--format', name]).stdout;
  expect(format('github')).toContain(
    `::error file=a%2C b/${TASK_2},line=2,endLine=2,col=17,endColumn=21,title=satisfies-malformed::"100%25" is not`,
  );
  const physicalLocation = {
    artifactLocation: { uri: `a%2C%20b/${TASK_2}` },
    region: { startLine: 2, startColumn: 17 },
  };
  expect(JSON.parse(format('sarif'))).toMatchObject({
    version: '2.1.0',
    runs: [
      {
        results: [
          { ruleId: 'satisfies-malformed', level: 'error', locations: [{ physicalLocation }] },
        ],
      },
    ],
  });
});

test('each SARIF rule has the description and help that code scanning asks for', () => {
  const { stdout } = Repo.of(LAMP).run(['check', '--format', 'sarif']);
  type Described = Record<'fullDescription' | 'help', { text: string }> & { id: string };
  const { runs } = JSON.parse(stdout) as { runs: [{ tool: { driver: { rules: Described[] } } }] };
  const { rules } = runs[0].tool.driver;
  expect(rules.find(({ id }) => id === 'rid-gap')?.help.text).toMatch(
    /^A number is skipped\..* After the freeze a gap.*\n- Fix: /s,
  );
  for (const { fullDescription, help } of rules) {
    expect(fullDescription.text).toMatch(/^.{20,1024}$/);
    expect(help.text).not.toMatch(/\.md[#)]|^=== /m);
  }
});

test('warnings fail only past --max-warnings, and settings change severities', () => {
  const repo = Repo.of(LAMP).edit(TASK_2, '[R2]', '[]');
  const code = (...args: string[]) => repo.run(['check', ...args]).code;
  expect([code(), code('--max-warnings', '1'), code('--max-warnings', '0')]).toEqual([0, 0, 1]);
  repo.write('.flow/specrill.json', '{"rules": {"rid-uncovered": "error"}}');
  expect(code()).toBe(1);
  expect(repo.edit('.flow/specrill.json', 'error', 'off').rules()).toEqual([]);
});

test('--fix applies safe fixes and leaves what needs judgement', () => {
  const repo = broken().edit(TASK_1, '[R1]', '[r1]');
  expect(repo.check('--fix')).toMatchObject({
    fixed: [{ rule: 'satisfies-malformed' }],
    findings: [{ rule: 'satisfies-unknown' }],
  });
  expect(repo.git('status', '--short')).toBe(`M ${TASK_2}`);
});

test.for([
  [['check', 'nowhere'], 'does not exist'],
  [['check', '..'], 'no .flow or .Knowledge folder'],
  [['check', '--base', '--output=x'], 'Cannot find the commit'],
  [['check', '--format', 'xml'], 'Allowed choices'],
  [['check', '--max-warnings', 'many'], 'whole number'],
  [['chek'], 'unknown command'],
] as const)('%j is a usage error', ([args, message]) => {
  const repo = Repo.of(FROZEN_LAMP);
  const { code, stderr } = repo.run(args);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
  expect(repo.json(...args)).toMatchObject({ success: false });
});

test('a file that cannot be read is named, and hides no other', () => {
  const repo = broken()
    .write('.flow/tasks/fn-1-lamp.1.json', ' '.repeat(5 * 1024 * 1024 + 1))
    .write(TASK_1, Buffer.from('\uFEFF# Wire it', 'utf16le'))
    .remove('.flow/tasks/fn-1-lamp.2.json');
  fs.symlinkSync(
    new Repo().write('secret', 'x').path('secret'),
    repo.path('.flow/tasks/fn-1-lamp.2.json'),
  );
  expect(repo.check('--fix').findings.map(({ rule, message }) => `${rule}: ${message}`)).toEqual([
    expect.stringMatching(/^file-too-large: .*over 5 MB/),
    expect.stringMatching(/^file-unreadable: .*not saved as UTF-8/),
    expect.stringMatching(/^file-unreadable: .*points outside the project/),
    expect.stringMatching(/^satisfies-unknown/),
  ]);
});

test('coverage takes a short id or a tracker alias, and follows runtime state', () => {
  const repo = Repo.of(LAMP)
    .edit(SPEC.replace('.md', '.json'), '{', '{"tracker": {"identifier": "WOR-17"},')
    .write('.git/flow-state/tasks/fn-1-lamp.1.state.json', '{"status": "done"}')
    .write('.git/flow-state/tasks/fn-1-lamp.2.state.json', '{"status": "in_progress"}');
  const criteria = [
    { id: 'R1', line: 2, text: 'Lamp turns on.', state: 'done', tasks: ['fn-1-lamp.1'] },
    { id: 'R2', line: 3, text: 'Lamp dims.', state: 'in-progress', tasks: ['fn-1-lamp.2'] },
  ];
  for (const id of ['fn-1', 'WOR-17', 'wor-17'])
    expect(repo.json('coverage', id)).toMatchObject({ specs: [{ id: 'fn-1-lamp', criteria }] });
  expect(repo.json('coverage', 'fn-2')).toMatchObject({ success: false, code: 'spec-unknown' });
  expect(repo.run(['coverage', 'fn-2']).code).toBe(1);
});

test('a flood of hints is counted, not listed', () => {
  const repo = Repo.of(LAMP).write('.flow/specrill.json', '{"rules": {"rid-uncovered": "hint"}}');
  const withHints = (count: number) => {
    const added = Array.from(
      { length: count },
      (_, index) => `- **R${index + 1}:** Rule ${index}.\n`,
    );
    return repo.write(SPEC, `## Acceptance Criteria\n${added.join('')}`).run(['check']).stdout;
  };
  expect(withHints(3)).toContain('No task satisfies R3');
  expect(withHints(13)).toMatch(
    /^Not checked.*\n11 hints in 1 spec and 2 tasks. "--json" lists the hints.\n$/,
  );
});
