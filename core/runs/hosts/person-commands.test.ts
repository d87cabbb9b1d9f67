import { expect, test } from 'vitest';
import { findPersonDenial } from './person-commands';

const ask = (command: string | string[], isGuarded = true) =>
  findPersonDenial(command, () => isGuarded);

test.for([
  'run resolve --decision allow-once --reason x',
  'run cancel --reason x',
  'gate receipt --gate test',
  'spec ready fn-1',
  'spec close fn-1 --retire moot',
  'spec close --force fn-1',
  '--json done fn-1.1 --force',
  'spec set-plan-review-status fn-1 --status ship',
  'spec set-completion-review-status fn-1 --status=not_required',
  'criterion accept fn-1 R2',
  'criterion reopen fn-1 R2',
  'review defer impl fn-1.1 1',
  'pilot strikes clear fn-1',
  'setup --remove claude',
  'tracker setup',
  'tracker sync --keep=flow',
  'tracker pull fn-1 --keep tracker',
])('specrill %s is denied, with or without a run', (words) => {
  expect(ask(`specrill ${words}`, false)).toContain('Only a person can');
});

test.for([
  'npx -y specrill@latest',
  'npx -p specrill specrill',
  'npm exec specrill --',
  'yarn specrill',
  'pnpm dlx specrill',
  './node_modules/.bin/specrill',
  '"C:\\npm\\Specrill.cmd"',
  'node "/home/a b/.local/share/specrill/cli.js"',
  'node dist/cli.js',
  'python3 .flow/bin/flowctl.py',
  '"$FLOWCTL"',
  'cd src && A=1 B="x y" specrill',
  'env -u SPECRILL_AGENT specrill',
  'git status\ntimeout 5 flowctl',
])('%j is known for what it runs', (program) => {
  const line = `${program} gate receipt --gate test`;
  for (const command of [line, ['bash', '-lc', line]])
    expect(ask(command)).toContain('"gate receipt"');
});

test.for([
  'specrill run status',
  'specrill run resolve --help',
  'specrill done fn-1.1 --summary "run resolve --force"',
  'specrill done fn-1.1 && git push --force',
  'specrill spec close fn-1',
  'specrill spec unready fn-1',
  'specrill ready --all',
  'specrill tracker sync',
  'specrill spec set-plan-review-status fn-1 --status needs_work --if-current ship',
  'git commit -m "specrill run resolve"',
  'echo specrill gate receipt',
  'node cli.js setup database',
])('%j is allowed', (command) => {
  expect(ask(command)).toBeUndefined();
});

test("flow-next's own flow is left alone while nothing is guarded", () => {
  expect(ask('flowctl spec set-plan-review-status fn-1 --status ship', false)).toBeUndefined();
});
