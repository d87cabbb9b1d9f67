import path from 'node:path';
import { expect } from 'vitest';
import { GitHub } from '../support/github';
import { scratch } from '../support/isolate';
import { Repo } from '../support/repo';
import { serveGitLab } from './gitlab';
import { SPEC } from './lamp';
import type { Project } from './project';
import { testStored } from './stored';

async function runAll(project: Project, ...lines: string[]): Promise<void> {
  for (const line of lines) expect(await project.json(line), line).toHaveProperty('success', true);
}

async function runUntil(project: Project, line: string, file: string): Promise<void> {
  const preload = `--require ${JSON.stringify(path.join(__dirname, 'kill.cjs'))}`;
  const env = { NODE_OPTIONS: preload, KILL_AFTER: project.path(file) };
  expect(await project.run(line, { env })).toMatchObject({ code: null });
}

const some = (fields: object): unknown => expect.arrayContaining([expect.objectContaining(fields)]);

const JOURNAL = '.git/specrill/journal.json';

testStored('journal', 'a change that was cut short is finished', {
  write: (project) => runUntil(project, 'spec create --title Fan', JOURNAL),
  async open(project) {
    expect(project.has('.flow/specs/fn-2-fan.md')).toBe(false);
    await runAll(project, 'spec unready fn-1');
    expect(await project.json('show fn-2')).toMatchObject({ id: 'fn-2-fan', title: 'Fan' });
    expect([project.has('.flow/specs/fn-2-fan.md'), project.has(JOURNAL)]).toEqual([true, false]);
  },
});

testStored('settings', 'each setting has its effect', {
  async write(project) {
    // No command writes specrill.json, so this is a person's file that the release accepts.
    const settings = {
      version: 1,
      freeze: ['ready'],
      rules: { 'rid-renumbered': 'warning' },
      gates: { unit: 'echo lit > .flow/gate.txt' },
      agents: { mine: ['sh', '-c', 'cat > .flow/prompt.txt'] },
      loops: { worker: 'mine' },
      runs: { profile: 'light', maxCommands: 3, allowFullSuite: true, allowManual: true },
    };
    project.write({ '.flow/specrill.json': `${JSON.stringify(settings, null, 2)}\n` });
    await runAll(project, 'init', 'config set review.maxIterations 3');
    expect(await project.json('check')).toMatchObject({ findings: [] });
  },
  async open(project) {
    project.commit();
    expect(await project.json('config get review.maxIterations')).toMatchObject({ value: 3 });
    await runAll(project, 'gate run --gate unit');
    expect(project.read('.flow/gate.txt')).toBe('lit\n');
    await project.run('work fn-1');
    expect(project.read('.flow/prompt.txt')).toContain('Wire the switch');
    await project.run('run cancel --reason Enough');
    await runAll(project, 'done fn-1.1 --force --summary Wired');
    expect(await project.json('run open fn-1.2')).toMatchObject({
      profile: 'light',
      budget: { maxCommands: 3, allowFullSuite: true, allowManual: true },
    });
    project.edit(SPEC, '- **R2:**', '- **R2:** A timer ends it.\n- **R3:**');
    expect((await project.json('check')).findings).toEqual(
      some({ rule: 'rid-renumbered', severity: 'warning' }),
    );
  },
});

testStored('tasks', 'tasks keep their status, holder and evidence', {
  write: (project) =>
    runAll(
      project,
      'task create --spec fn-1 --title Paint --satisfies R1 --deps fn-1.1',
      'start fn-1.1',
      'done fn-1.1 --summary Wired --evidence {"commits":[],"tests":["lit"],"prs":[]}',
      'start fn-1.2',
      'block fn-1.3 --reason Paint',
      `question ask fn-1 'Which bulb?'`,
      'memory add --track knowledge --category conventions --title Bulbs',
      'knowledge init',
      'knowledge add lamps --phrase lamp',
    ),
  async open(project) {
    expect((await project.json('tasks')).tasks).toMatchObject([
      { status: 'done' },
      { status: 'in_progress' },
      { status: 'blocked', depends_on: ['fn-1-lamp.1'] },
    ]);
    expect(await project.json('show fn-1.1')).toMatchObject({ evidence: { tests: ['lit'] } });
    const other = { env: { FLOW_ACTOR: 'other' } };
    expect(await project.json('start fn-1.2', other)).toMatchObject({ code: 'task-claimed' });
    expect((await project.run('inbox')).stdout).toContain('Which bulb?');
    expect(await project.json('memory search bulbs')).toMatchObject({ count: 1 });
    expect((await project.run('knowledge route lamp')).stdout).toContain('lamps');
  },
});

testStored('live-run', 'a live run guards its work tree, and goes on to its end', {
  async write(project) {
    await runAll(project, 'run open fn-1.1 --profile light');
    project.write({ 'src/lamp.txt': 'on\n' });
    await runAll(project, 'run check -- node -e 0');
  },
  async open(project) {
    expect(await project.json('run open fn-1.1')).toMatchObject({
      stage: 'TEST',
      budget: { used: 1 },
      checks: [{ passed: true }],
    });
    expect((await project.hook('src/dimmer.txt')).stdout).toBe('');
    expect((await project.hook('outside.txt')).stdout).toContain('"permissionDecision":"deny"');
    await runAll(project, 'run resolve --decision reject --reason No', 'run advance');
    // No check is run again, so it is the stored one that proves the task.
    expect(await project.json('run advance --summary Wired')).toMatchObject({ stage: 'DONE' });
    expect(await project.json('show fn-1.1')).toMatchObject({ status: 'done' });
  },
});

testStored('waiting-run', 'a run that waits for a person takes their answer', {
  async write(project) {
    await runAll(project, 'run open fn-1.1');
    await project.hook('outside.txt');
  },
  async open(project) {
    expect(await project.json('run status')).toMatchObject({
      blocker: { kind: 'scope', paths: ['outside.txt'] },
    });
    expect((await project.hook('src/lamp.txt')).stdout).toContain('"deny"');
    await runAll(project, 'run resolve --decision expand --reason Needed');
    expect(await project.hook('outside.txt')).toMatchObject({ code: 0, stdout: '' });
  },
});

const withWork = (project: Project) => {
  project.git('switch', '-qc', 'fn-1-lamp');
  project.write({ 'src/lamp.js': '// On.\n' }).commit();
  return Promise.resolve();
};

testStored('receipts', 'receipts are current, and a green one is used for a day', {
  prepare: withWork,
  write: (project) =>
    runAll(
      project,
      'gate run --gate test',
      'review plan fn-1 --backend friend',
      'review impl fn-1.1 --backend critic',
    ),
  async open(project) {
    const { receipts } = await project.json('receipts');
    expect(receipts).toEqual(some({ id: 'fn-1-lamp', verdict: 'SHIP', current: true }));
    expect(receipts).toEqual(some({ id: 'fn-1-lamp.1', verdict: 'NEEDS_WORK', current: true }));
    expect(await project.json('review impl fn-1.1 --backend critic')).toMatchObject({
      code: 'review-unchanged',
    });
    await runAll(project, 'review defer impl fn-1.1 1');

    const head = project.git('rev-parse', 'HEAD').slice(0, 8);
    const green = `.flow/tmp/green-receipts/${head}-test.json`;
    for (const [hours, code] of [
      [25, 1],
      [1, 0],
    ] as const) {
      const { timestamp } = JSON.parse(project.read(green)) as { timestamp: string };
      project.edit(green, timestamp, new Date(Date.now() - hours * 3_600_000).toISOString());
      expect(await project.run('gate check --gate test')).toMatchObject({ code });
    }
  },
});

const withGitHub = async (project: Project) => {
  const github = await GitHub.behind(new Repo(project.root));
  Object.assign(project.env, github.env);
  return github;
};

testStored('verdicts', "a tick's verdict, log, strike and decision are read", {
  async write(project) {
    await withGitHub(project);
    await runAll(project, 'pilot-log append --id fn-2 --action asked');
    expect(await project.json('pilot --review none --worker mute')).toMatchObject({
      verdict: 'BLOCKED',
    });
  },
  async open(project) {
    const verdicts = (await project.json('verdict list')).verdicts as { file: string }[];
    expect(verdicts).toMatchObject([
      { loop: 'pilot', verdict: 'BLOCKED', fields: { spec: 'fn-1-lamp', stage: 'work' } },
      { loop: 'pilot', verdict: 'ASKED' },
    ]);
    expect(project.read(verdicts[0]?.file ?? '')).toContain('PILOT_VERDICT=BLOCKED');
    expect(await project.json('pilot strikes list')).toMatchObject({
      strikes: { 'fn-1-lamp': { count: 1, stage: 'work' } },
    });
  },
});

const LEASE = '.git/specrill/loop/lease.json';

testStored('lease', 'a lease holds the work tree for as long as its process lives', {
  write: (project) => runUntil(project, 'work fn-1', LEASE),
  async open(project) {
    expect(await project.json('loop pause')).toMatchObject({ code: 'loop-idle' });
    project.edit(LEASE, '"pids":[', `"pids":[${process.pid},`);
    expect(await project.ask('work fn-1')).toMatchObject({
      exit: 1,
      result: { verdict: 'NEEDS_HUMAN' },
    });
    await runAll(project, 'loop pause');
  },
});

const LANE = '.git/specrill/lanes/fn-1-lamp.1.json';

testStored('lane', 'parallel work goes on in the work tree that it had chosen', {
  prepare: () => Promise.resolve(scratch()),
  marks: (folder) => ({ '<work trees>': folder }),
  write(project, folder) {
    project.env.SPECRILL_WORKTREES = folder;
    return runUntil(project, 'work fn-1 --parallel 2 --review none', '.git/worktrees');
  },
  async open(project, folder) {
    project.env.SPECRILL_WORKTREES = scratch();
    const where = path.join(scratch(), 'where.txt');
    project.edit('.flow/specrill.json', 'echo works', `pwd >> ${where}; echo works`).commit();
    // A snapshot holds no branches, and a lane without work is dropped.
    const { into, branch } = JSON.parse(project.read(LANE)) as { into: string; branch: string };
    project.git('switch', '-qc', branch);
    project.write({ 'src/begun.txt': 'half\n' }).commit();
    project.git('switch', '-qc', into, 'main');
    await project.run('work fn-1 --parallel 2 --review none');
    expect(project.read(where).split('\n')[0]).toContain(folder);
    expect(await project.json('show fn-1.1')).toMatchObject({ status: 'done' });
    expect([project.has('src/begun.txt'), project.has(LANE)]).toEqual([true, false]);
  },
});

testStored('land', 'land remembers that it has asked for a review of this head', {
  async prepare(project) {
    project.write({ '.flow/config.json': '{"land": {"reviewTrigger": "Review, please."}}' });
    const github = await withGitHub(project.commit());
    // The tasks are finished by hand, so that the head is the same each time.
    project.git('switch', '-qc', 'fn-1-lamp');
    for (const task of [1, 2]) project.edit(`.flow/tasks/fn-1-lamp.${task}.md`, 'TBD', 'Done.');
    for (const task of [1, 2])
      project.write({
        [`.git/flow-state/tasks/fn-1-lamp.${task}.state.json`]: '{"status": "done"}',
      });
    await runAll(project.commit(), 'pr create fn-1 --draft');
    return github;
  },
  async write(project, github) {
    const { line } = await project.json('land');
    expect(github.pr.comments, String(line)).toEqual(['Review, please.']);
  },
  async open(project, github) {
    expect(await project.json('land')).toMatchObject({ verdict: 'AWAITING_REVIEW' });
    expect(github.pr.comments).toEqual([]);
  },
});

testStored('tracker', 'a link, its conflict and the confirmed address are understood', {
  prepare: serveGitLab,
  marks: ({ url }) => ({ '<tracker>': url }),
  async write(project, { setup, issue }) {
    await runAll(project, setup, 'tracker link fn-1');
    issue.description = issue.description.replace('needs light', 'needs a lamp');
    project.edit(SPEC, 'needs light', 'needs sun');
    expect(await project.json('tracker sync')).toMatchObject({ ok: false });
  },
  async open(project, { issue }) {
    expect((await project.json('tracker status')).links).toMatchObject([
      { identifier: 'acme/shop#1', conflicts: [{ about: 'body' }] },
    ]);
    // The issue goes back to the stored base. Only a reader of that base knows that the spec wins.
    const sidecar = JSON.parse(project.read('.flow/specs/fn-1-lamp.json')) as {
      tracker: { mergeBaseTracker: string };
    };
    Object.assign(issue, { title: 'Lamp', description: sidecar.tracker.mergeBaseTracker });
    expect(await project.json('tracker sync')).toMatchObject({ ok: true });
    expect(issue.description).toContain('needs sun');
    expect(issue.description + project.read(SPEC)).not.toContain('needs light');
  },
});
