import fs from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { LAMP, SPEC } from './lamp';
import { Project } from './project';
import { Transcript } from './transcript';

// Each command is run at least once with only the flags that it demands, so a new demand is seen.

test.concurrent('setting up', async ({ expect }) => {
  const cli = new Transcript(new Project());
  await cli.run(`
    detect
    list
    check
    no-such-command
    init --dry-run
    init
    detect
    doctor
    config set review.backend codex
    config set a..b 1
    config get review.backend
    triage-skip
    spec create
    spec create --title Fan
    spec add-criterion fn-1 Turns
    spec set-plan-review-status fn-1 --status ship
    check`);
  cli.project.git('init', '-q');
  const scripts = { build: 'node -e 0', test: 'node -e 0' };
  cli.project.write({ 'package.json': JSON.stringify({ scripts }), 'a.js': '' }).commit();
  const tools = new Project().write({ npm: '#!/bin/sh\n' });
  fs.chmodSync(tools.path('npm'), 0o755);
  cli.project.env.PATH = `${tools.root}${path.delimiter}${process.env.PATH ?? ''}`;
  await cli.run(`
    prime classify
    prime plan
    prime
    prime --yes
    prime --confirm outdated
    setup claude
    setup claude --remove
    setup codex --dry-run
    setup cursor --dry-run
    setup copilot --dry-run
    setup deepseek --dry-run`);
  await cli.run('spec ready fn-1', { env: { SPECRILL_AGENT: '1' } });
  cli.project.write({ '.mcp.json': '[]' });
  await cli.run('setup claude');
  expect(cli.findBroken('setup')).toEqual([]);
});

test.concurrent('looking and checking', async ({ expect }) => {
  const feature = { schemaVersion: 1, featureId: 'lamp', title: 'Lamp', ownedFiles: ['src/a'] };
  const project = Project.of({ ...LAMP, '.clawpatch/features/a.json': JSON.stringify(feature) });
  const cli = new Transcript(project);
  await cli.run(`
    check
    coverage
    validate
    validate --spec fn-1
    validate --all
    status
    specs
    list
    tasks
    show fn-1
    show fn-1.2
    show fn-9
    show fn-1.9
    cat fn-1
    ready
    ready --spec fn-1
    ready --all
    next
    next --require-plan-review
    next --specs-file GLOSSARY.md
    anchor fn-1.1
    brief
    repo-map list
    lens spec fn-1`);
  project.write({ [SPEC]: `${project.read(SPEC)}- R4: It hums.\n` });
  await cli.run(`
    check --max-warnings 0
    check --fix`);
  project.write({ [SPEC]: `${project.read(SPEC)}- **R2:** It is red.\n` });
  project.edit('.flow/tasks/fn-1-lamp.2.md', '## Evidence', '## Notes');
  await cli.run(`
    check
    validate --all`);
  expect(cli.findBroken('queries')).toEqual([]);
});

test.concurrent('changing specs and tasks', async ({ expect }) => {
  const plan = '# Fan\n\n## Acceptance Criteria\n- **R1:** It turns.\n';
  const project = Project.of({ ...LAMP, 'plan.md': plan, 'text.md': 'Red.', 'open.md': '```\n' });
  const cli = new Transcript(project);
  await cli.run(`
    spec create --title Fan
    spec create --title Plug --tracker-first --tracker-identifier ?
    spec set-plan fn-2 --file plan.md
    spec set-title fn-2 --title Blower
    spec set-branch fn-2 --branch air
    spec add-criterion fn-2 Hums
    spec add-criterion fn-2 ''
    spec ready fn-2
    spec unready fn-2
    spec add-dep fn-2 fn-1
    spec add-dep fn-1 fn-2
    spec rm-dep fn-2 fn-1
    spec set-plan-review-status fn-2 --status ship
    spec set-completion-review-status fn-2 --status ship
    task create --spec fn-2 --title Blades
    task create --spec fn-2 --title Motor --satisfies R1 --priority 1
    task set-description fn-2.1 --file text.md
    task set-acceptance fn-2.1 --file text.md
    task set-acceptance fn-2.1 --file open.md
    dep add fn-2.2 fn-2.1
    dep add fn-2.2 fn-1.1
    question answer fn-2 none Any`);
  const { id } = await cli.run(`question ask fn-2 'Which size?'`);
  await cli.run('inbox');
  project.edit('.flow/specs/fn-2-blower.md', `id=${String(id)}`, 'id=size');
  await cli.run(`
    question answer fn-2 size ''
    question answer fn-2 size Large`);
  expect(cli.findBroken('specs')).toEqual([]);
});

test.concurrent('working on tasks', async ({ expect }) => {
  const cli = new Transcript(Project.of(LAMP));
  await cli.run(`
    start fn-1.2
    done fn-1.1
    unblock fn-1.1
    block fn-1.1
    block fn-1.1 --reason ''
    block fn-1.1 --reason Parts
    start fn-1.1
    ready --spec fn-1
    unblock fn-1.1
    start fn-1.1
    task reset fn-1.1
    spec close fn-1
    done fn-1.1 --summary Wired --evidence []
    done fn-1.1 --summary Wired --evidence {"commits":[],"tests":["lit"],"prs":[]}
    show fn-1.1
    start fn-1.1
    task reset fn-1.1
    done fn-1.1 --force --summary Wired
    start fn-1.2
    anchor fn-1.2
    ready --spec fn-1
    brief`);
  await cli.run('start fn-1.2', { env: { FLOW_ACTOR: 'other' } });
  await cli.run(`
    done fn-1.2
    next
    spec close fn-1
    task create --spec fn-1 --title Late`);
  cli.project.write({ '.git/specrill/journal.json': '{"version": 999}' });
  await cli.run('spec create --title Fan');
  // The release refused a task for a closed spec. That was wrong: as in flow-next, it reopens the spec.
  expect(cli.findBroken('tasks')).toEqual(
    'exit=1 success=false code=spec-closed error:string reason:string next:string'
      .split(' ')
      .map((word) => `task create --spec fn-1 --title Late: ${word}`),
  );
});

test.concurrent('knowledge, memory and the glossary', async ({ expect }) => {
  const changes = [{ type: 'appendBody', targetTopic: 'lamps', content: 'See `src/lamp.txt`.' }];
  const project = Project.of({
    ...LAMP,
    'delta.json': JSON.stringify({ baseRevisions: { lamps: 0 }, changes }),
    '.task/active/paint/task.md': '# Paint\n\n## Steps\n- [ ] Paint it.\n',
  });
  const cli = new Transcript(project);
  await cli.run(`
    knowledge list
    knowledge init
    knowledge add lamps --phrase lamp
    knowledge add fans
    knowledge add ../up
    knowledge build
    knowledge list
    knowledge route lamp
    knowledge route lamp --read
    knowledge plan GLOSSARY.md
    knowledge plan delta.json
    knowledge apply delta.json
    knowledge apply delta.json --yes
    knowledge plan delta.json
    knowledge merge
    knowledge switches`);
  project.commit().write({ 'src/lamp.txt': 'on\n' }).git('add', '-A');
  await cli.run(`
    knowledge remind
    knowledge remind --strict
    knowledge rm lamps
    knowledge rm lamps
    resume paint
    checklist archive paint
    checklist import paint --spec fn-1
    checklist import paint --spec fn-1
    checklist archive paint --force
    checklist archive paint
    memory add --track knowledge --category conventions --title Bulbs
    memory add --track bug --category none --title Bulbs
    memory list
    memory search bulbs
    memory read bulbs
    memory read none
    brief
    glossary add Bulb --definition Glows
    glossary add Bulb --definition ''
    glossary list
    glossary read Dimmer
    glossary read None`);
  project.write({ '.flow/config.json': '{"memory": {"enabled": false}}' });
  await cli.run('memory add --track knowledge --category conventions --title Off');
  expect(cli.findBroken('knowledge')).toEqual([]);
});
