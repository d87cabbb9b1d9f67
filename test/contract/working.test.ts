import { test } from 'vitest';
import { GitHub } from '../support/github';
import { Repo } from '../support/repo';
import { keysOf } from './facts';
import { serveGitLab } from './gitlab';
import { LAMP, SPEC } from './lamp';
import { Project } from './project';
import { Transcript } from './transcript';

test.concurrent('a guarded run and its hook', async ({ expect }) => {
  const project = Project.of(LAMP);
  const cli = new Transcript(project);
  const hook = async (file: string, host: string) => {
    const { code, stdout } = await project.hook(file, host);
    const reply = stdout ? keysOf(JSON.parse(stdout)) : ['(silent)'];
    const decision = /"(allow|deny)"/.exec(stdout)?.[1] ?? 'none';
    cli.note(`hook ${host} < ${file}`, [`exit=${String(code)}`, `decision=${decision}`, ...reply]);
  };
  await cli.run(`
    run status
    run open fn-1.1
    run open fn-1.2
    done fn-1.1 --summary Wired
    run check --manual Look
    run check -- npm test
    run check --criteria R9 -- node -e 0
    run advance --via nowhere --reason Why
    run advance --action outdated`);
  for (const host of ['claude', 'codex', 'cursor', 'copilot', 'deepseek'])
    for (const file of ['.flow/notes.md', 'outside.txt']) await hook(file, host);
  await cli.run(`
    inbox
    run status
    run check -- node -e 0
    run resolve --decision confirm --reason Seen
    run resolve --decision reject --reason No
    run resolve --reason Seen`);
  await cli.run(`
    run check -- grep on src/lamp.txt
    run advance`);
  project.write({ 'src/lamp.txt': 'on\n' });
  await cli.run(`
    run check -- grep on src/lamp.txt
    run status --action outdated
    run advance
    run advance
    run advance --explain Wired
    run resolve --decision confirm --reason Clear
    run advance --summary Wired
    run cancel fn-1.1 --reason Late
    run open fn-1.2 --max-commands 1
    run check -- node -e 0
    run check -- node -e 1
    run resolve --reason More --max-commands 2`);
  project.edit(SPEC, 'Lamp dims.', 'Lamp fades.');
  await cli.run(`
    run status
    run cancel --reason Enough`);
  project.write({ '.git/specrill/runs/fn-1-lamp.2.json': '{"version": 999}' });
  await cli.run('run status fn-1.2');
  expect(cli.findBroken('runs')).toEqual([]);
});

test.concurrent('reviews and gates', async ({ expect }) => {
  const project = Project.of(LAMP);
  const cli = new Transcript(project);
  await cli.run(`
    review plan fn-1
    review plan fn-1 --backend unheard-of
    review plan fn-1 --backend friend
    review plan fn-1 --backend friend`);
  project.commit().git('switch', '-qc', 'fn-1-lamp');
  await cli.run('review impl fn-1.1 --backend friend --base main');
  project.write({ 'README.md': 'A lamp.\n' }).commit();
  await cli.run(`
    triage-skip
    gate classify --base main`);
  project.write({ 'src/lamp.txt': 'on\n', 'src/lamp.js': '' });
  await cli.run('review impl fn-1.1 --backend friend');
  project.commit();
  await cli.run(`
    triage-skip
    gate classify --base main
    gate check --gate test
    gate run --gate test
    gate run --gate test
    gate check --gate test
    gate receipt --gate test
    gate run --gate red --command false
    lens pr fn-1`);
  project.commit();
  await cli.run('review impl fn-1.1', { env: { FLOW_REVIEW_BACKEND: 'critic' } });
  await cli.run(`
    receipts
    review defer impl fn-1.1 9
    review defer impl fn-1.1 1`);
  const capped = { env: { MAX_REVIEW_ITERATIONS: '1' } };
  await cli.run('review impl fn-1.1 --backend critic --force', capped);
  await cli.run(`
    review impl fn-1.2 --backend broken
    review impl fn-1.2 --backend mute
    review impl fn-1.2 --backend broken
    review impl fn-1.2 --backend friend
    done fn-1.1 --force --summary Wired
    done fn-1.2 --force --summary Fitted`);
  project.commit();
  await cli.run('review completion fn-1', { env: { FLOW_REVIEW_BACKEND: 'friend' } });
  expect(cli.findBroken('evidence')).toEqual([]);
});

test.concurrent('what the loops keep', async ({ expect }) => {
  const strikes = { 'fn-1-lamp': { count: 1, stage: 'work', reason: 'Stuck', ts: '2026-01-01' } };
  const project = Project.of(LAMP);
  const cli = new Transcript(project);
  project.write({ '.git/flow-next/pilot-strikes.json': JSON.stringify(strikes) });
  const input = 'PILOT_VERDICT=ADVANCED spec=fn-1-lamp stage=plan reason="Planned"\n';
  await cli.run('verdict record', { input });
  await cli.run(`
    verdict record
    verdict list
    pilot strikes list
    pilot strikes clear fn-1
    pilot-log append --id fn-1 --action asked
    pilot-log summary
    loop pause
    loop resume
    loop stop
    ralph`);
  project.write({ '.git/flow-next/pilot-strikes.json': '[' });
  await cli.run('pilot strikes list');
  expect(cli.findBroken('loop-state')).toEqual([]);
});

test('the loops and pull requests', async ({ expect }) => {
  const project = Project.of({ ...LAMP, '.flow/config.json': '{"review": {"backend": "friend"}}' });
  Object.assign(project.env, (await GitHub.behind(new Repo(project.root))).env);
  const cli = new Transcript(project);
  await cli.run(`
    pr create fn-1
    pilot --dry-run
    pilot
    work fn-1`);
  project.commit().git('switch', '-q', 'fn-1-lamp');
  await cli.run(`
    pr body fn-1
    pr update fn-1
    pr create fn-1
    pr create fn-1
    pr update fn-1
    land`);
  expect(cli.findBroken('loops')).toEqual([]);
});

test('a tracker', async ({ expect }) => {
  const project = Project.of(LAMP);
  const { setup, issue } = await serveGitLab(project);
  const cli = new Transcript(project);
  await cli.run(`
    tracker signals
    tracker push
    tracker setup
    ${setup.replace(' --yes', '')}
    ${setup}
    tracker link fn-1
    tracker push
    tracker pull
    tracker sync
    tracker status`);
  issue.description = issue.description.replace('needs light', 'needs a lamp');
  project.edit(SPEC, 'needs light', 'needs sun');
  await cli.run(`
    tracker push
    tracker sync
    tracker status
    inbox
    tracker sync fn-1 --keep flow`);
  expect(cli.findBroken('tracker')).toEqual([]);
});
