import { describe, expect, test } from 'vitest';
import { EVERYDAY } from '../../cli/help';
import { buildProgram } from '../../cli/program';
import type { Output } from '../../core/dispatch';
import { anchor, LAMP } from '../support/lamp';
import { Repo } from '../support/repo';

const stepOf = (repo: Repo) => (repo.json('next') as Output<'next'>).step;

describe('the help', () => {
  const run = (...args: string[]) => new Repo().run(args);

  test('fits one screen with the prompt, and names commands that exist', () => {
    const lines = run('--help').stdout.split('\n');
    expect(lines.length).toBeLessThanOrEqual(24);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    for (const [usage] of EVERYDAY) {
      let command = buildProgram();
      for (const name of usage.split(' ').filter((word) => /^[a-z]/.test(word))) {
        command = command.commands.find((each) => each.name() === name) ?? command;
        expect(command.name()).toBe(name);
      }
    }
  });

  test('lists every command with --all, and explains a nested one', () => {
    const listed = run('help', '--all').stdout.match(/(?<=^ {2})[a-z][\w-]*/gm);
    expect(listed).toEqual(buildProgram().commands.map((each) => each.name()));
    expect(run('help', 'spec', 'create').stdout).toMatch(/^Usage: specrill spec create .*--json/s);
  });

  test('a misspelt command is still a usage error', () => {
    expect(run('nxt')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('next') as string,
    });
    expect(run('help', 'nxt').code).toBe(2);
  });
});

describe('with no command', () => {
  test('it says how to start where there is no project', () => {
    const { code, stdout } = new Repo().run([]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('Run: specrill init\n')]);
  });

  test('it gives the counts, the open specs, the inbox and the step of "next"', () => {
    const repo = Repo.of(`${LAMP}
    === specs/fn-2-fan.md
    ## Open Questions
    - How loud? ${anchor('a1', 'open')}
    === specs/fn-3-old.md (done)
    # Old`);
    repo.commit();
    const step = stepOf(repo);
    const { code, stdout } = repo.run([]);
    expect(code).toBe(0);
    for (const part of ['2 open, 1 done', 'Inbox: 1 item', '0/2 done', step.reason, step.command])
      expect(stdout).toContain(part);
    expect(stdout).not.toContain('fn-3-old');
    expect(repo.json()).toMatchObject({ success: true, specs: { open: 2 }, waiting: 1, step });
  });
});

describe('after a change', () => {
  const run = (repo: Repo, line: string, env = {}) =>
    repo.run(line.split(' '), { env: { SPECRILL_ADVICE: undefined, ...env } });

  test('the step of the spec concerned follows, outside standard output', () => {
    const repo = Repo.of(LAMP);
    const { code, stdout, stderr } = run(repo, 'spec create --title Fan');
    expect([code, stdout]).toEqual([0, 'Created fn-2-fan.\n']);
    expect(stderr).toMatch(/^\nNext.*fn-2/s);
    expect(run(repo, 'config set memory.enabled true').stderr).toContain(stepOf(repo).command);
  });

  test('not for a program, an unattended agent, a query, a refusal or a dry run', () => {
    const repo = Repo.of(LAMP);
    const change = 'spec ready fn-1';
    for (const line of [`${change} --json`, `${change} --dry-run`, 'list', 'spec ready fn-9'])
      expect(run(repo, line).stderr, line).not.toContain('Next');
    for (const env of [{ SPECRILL_ADVICE: '0' }, { FLOW_AUTONOMOUS: '1' }])
      expect(run(repo, 'task create --spec fn-1 --title Pack', env)).toMatchObject({
        code: 0,
        stderr: '',
      });
  });

  test('a live run gives its own step, and the end of one gives the next', () => {
    const repo = Repo.of(LAMP);
    repo.commit();
    expect(run(repo, 'run open fn-1.1 --path src/**')).toMatchObject({ code: 0, stderr: '' });
    expect(run(repo, 'run cancel fn-1.1 --reason Later').stderr).toContain('\nNext');
  });

  test('a step that cannot be worked out does not fail the change', () => {
    const repo = Repo.of(LAMP);
    const env = { SPECS_FILE: 'missing.json' };
    expect(run(repo, 'next', env).code).toBe(1);
    expect(run(repo, 'config set review.backend codex', env)).toMatchObject({
      code: 0,
      stderr: '',
    });
    expect(repo.read('.flow/config.json')).toContain('codex');
  });
});
