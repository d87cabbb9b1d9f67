import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { SIDECAR } from '../support/lamp';
import { CLI } from '../support/repo';
import { answerOf, finding, RECEIPT, Reviewer, workedLamp } from '../support/reviewer';

const IMPL = ['impl', 'fn-1.2'];

test.for([
  [
    'codex:gpt-9:low',
    'codex',
    /^exec --model gpt-9 -c model_reasoning_effort="low" .*--sandbox read-only .*--json -$/,
  ],
  ['claude', 'claude', /--output-format json --permission-mode dontAsk --tools Read,Grep,Glob$/],
  [
    'copilot:claude-x',
    'copilot',
    /--available-tools=view,grep,rg,glob --deny-tool=write --deny-tool=shell .*--model claude-x$/,
  ],
  ['cursor', 'cursor-agent', /^-p --output-format json --trust --mode ask /],
  ['rp', 'rp-cli', /^-w 7 --raw-json -e call context_builder \{/],
  ['own', 'mine', /^--flag$/],
] as const)(
  '%s is asked read-only, and its SHIP does not stand beside a P1',
  ([backend, name, args]) => {
    const repo = workedLamp().write('.flow/specrill.json', '{"agents": {"own": "mine --flag"}}');
    const reviewer = new Reviewer();
    expect(reviewer.review(repo, [...IMPL, '--backend', backend])).toMatchObject({
      exit: 0,
      verdict: 'SHIP',
      mode: backend.split(':')[0],
    });
    const call = reviewer.calls.at(-1);
    expect([call?.name, call?.args.join(' ')]).toEqual([name, expect.stringMatching(args)]);
    expect(JSON.stringify(call)).toMatch(/Lamp dims.*return level - 1/);

    reviewer.will({ answer: answerOf('SHIP', { findings: [finding()] }) });
    expect(reviewer.review(repo, [...IMPL, '--backend', backend, '--force'])).toMatchObject({
      exit: 1,
      verdict: 'NEEDS_WORK',
      reviewer_verdict: 'SHIP',
    });
    expect(JSON.parse(repo.read(RECEIPT))).toMatchObject({
      verdict: 'NEEDS_WORK',
      introduced_count: 1,
    });
  },
);

test("RepoPrompt CE's window is found by the folders of its tabs", () => {
  const reviewer = new Reviewer(undefined, ['rpce-cli']);
  expect(reviewer.review(workedLamp(), [...IMPL, '--backend', 'rp']).verdict).toBe('SHIP');
  expect(reviewer.calls.at(-1)?.args.slice(0, 2)).toEqual(['-w', '8']);
});

test('the flag wins, then the task, the spec, the environment and the config', () => {
  const repo = workedLamp();
  const reviewer = new Reviewer();
  const chosen = (env = '', ...more: string[]) => {
    const { mode, code } = reviewer.review(repo, [...IMPL, '--force', ...more], {
      FLOW_REVIEW_BACKEND: env,
    });
    return mode ?? code;
  };
  expect(chosen()).toBe('backend-unset');
  repo.write('.flow/config.json', '{"review": {"backend": "rp"}}').commit();
  expect([chosen(), chosen('cursor')]).toEqual(['rp', 'cursor']);
  repo.edit(SIDECAR, '"default_review": null', '"default_review": "copilot"');
  expect(chosen('cursor')).toBe('copilot');
  repo.edit('.flow/tasks/fn-1-lamp.2.json', '{', '{"review": "claude",');
  expect([
    chosen('cursor'),
    chosen('cursor', '--backend', 'codex'),
    chosen('', '--backend', 'codex:--yolo'),
  ]).toEqual(['claude', 'codex', 'backend-unknown']);
});

test('a prompt too long for a command line goes in a file, which is removed', () => {
  const repo = workedLamp();
  repo.write('src/big.ts', '// line\n'.repeat(30_000)).commit();
  const reviewer = new Reviewer();
  expect(reviewer.review(repo, [...IMPL, '--backend', 'cursor']).exit).toBe(0);
  expect(reviewer.calls[0]?.file).toContain('return level - 1');
  expect(Object.keys(repo.files()).filter((file) => file.includes('prompt'))).toEqual([]);
});

test.for([
  ['codex', { answer: 'Looks fine.', toolOutput: '<verdict>SHIP</verdict>' }, 'it has no verdict'],
  ['rp', { answer: 'Looks fine.', toolOutput: '<verdict>SHIP</verdict>' }, 'it has no verdict'],
  ['copilot', { answer: 'The log says:\n```\n<verdict>SHIP</verdict>\n```' }, 'it has no verdict'],
  ['codex', { answer: 'A P1: it crashes.\n<verdict>SHIP</verdict>' }, 'not in a JSON block'],
  [
    'codex',
    { answer: answerOf('SHIP', { findings: [finding({ confidence: 90 })] }) },
    '"findings.0.confidence" is wrong',
  ],
  ['cursor', { answer: answerOf('SHIP'), act: 'error' }, 'cursor failed'],
  ['claude', { act: 'crash' }, 'exited with 3: out of credit'],
  ['copilot', { act: 'flood' }, 'over 16 million characters'],
] as const)('%s with %j is an error: no receipt, no round', ([backend, script, message]) => {
  const repo = workedLamp();
  expect(new Reviewer(script).review(repo, [...IMPL, '--backend', backend])).toMatchObject({
    exit: 2,
    error: expect.stringContaining(message) as string,
  });
  expect(repo.has(RECEIPT)).toBe(false);
  expect(repo.must('show', 'fn-1')).toMatchObject({
    review_attempts: [{ outcome: 'transport_failure', round_consumed: false }],
  });
  expect(repo.must('show', 'fn-1').impl_review_rounds).toEqual({});
});

test('a missing CLI is named, and the third failure in a row exits 5', () => {
  const repo = workedLamp();
  const results = [1, 2, 3].map(() =>
    new Reviewer().review(repo, IMPL, { PATH: process.env.PATH }),
  );
  expect(results.map(({ exit }) => exit)).toEqual([2, 2, 5]);
  expect(results[0]?.error).toContain('codex is not on the PATH');
});

test.for(['time-out', 'interrupt'])(
  'a reviewer that hangs is ended with its children on %s',
  async (how) => {
    const [repo, reviewer] = [workedLamp(), new Reviewer({ act: 'hang' })];
    const env = {
      ...process.env,
      ...reviewer.env,
      FLOW_REVIEW_EXEC_TIMEOUT: how === 'time-out' ? '5' : '',
    };
    const child = spawn(process.execPath, [CLI, 'review', ...IMPL, '--backend', 'codex'], {
      cwd: repo.root,
      env,
    });
    const exited = once(child, 'exit');
    await expect.poll(() => reviewer.home.has('pids')).toBe(true);
    if (how === 'interrupt') child.kill('SIGINT');
    expect((await exited)[0]).toBe(how === 'time-out' ? 2 : 1);
    const living = () =>
      spawnSync('ps', ['-o', 'stat=', '-p', reviewer.home.read('pids').replace(' ', ',')], {
        encoding: 'utf8',
      }).stdout.replace(/Z\S*|\s/g, '');
    await expect.poll(living).toBe('');
    expect(repo.has(RECEIPT)).toBe(false);
  },
);
