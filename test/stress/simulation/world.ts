import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { outside, scratch } from '../../support/isolate';
import { findProgram } from '../../support/sandbox';
import { SPEC, type LoopStep, type Story } from './story';

const CLI = path.resolve(__dirname, '../../../dist/cli.js');
const STAND_IN = path.join(__dirname, 'stand-in.sh');

export interface Outcome {
  readonly output: string;
  /** The last line. */
  readonly verdict: string;
  readonly killed: boolean;
  /** The stand-ins' lines, as words. */
  readonly log: readonly (readonly string[])[];
}

/** A repository with a planned spec and an origin, and the record of all that was done to it. */
export class World {
  private readonly folder = scratch();
  readonly root = path.join(this.folder, 'lamp');
  readonly diary: string[] = [];
  private loops = 0;

  constructor(readonly story: Story) {
    for (const [file, text] of Object.entries(filesOf(story))) this.write(file, text);
    this.write('../prs.json', '[]');
    this.git('init', '-q', '--template=');
    this.git('init', '-q', '--template=', '--bare', '../origin');
    this.git('remote', 'add', 'origin', path.join(this.folder, 'origin'));
    this.git('add', '-A');
    this.git('commit', '-qm', 'Plan the lamp');
    this.git('push', '-q', 'origin', 'main');
    for (const name of ['worker', 'reviewer', 'gate', 'gh']) this.link(STAND_IN, `../bin/${name}`);
    for (const name of ['pre-commit', 'post-commit']) this.link(STAND_IN, `.git/hooks/${name}`);
    this.link(findProgram('rm', outside.PATH) ?? '/bin/rm', '../bin/rm');
  }

  write(file: string, text: string): void {
    fs.writeFileSync(this.place(file), text);
  }

  /** Undefined if it fails. */
  git(...args: string[]): string | undefined {
    const { status, stdout } = spawnSync('git', args, { cwd: this.root, encoding: 'utf8' });
    return status === 0 ? stdout.trim() : undefined;
  }

  /** A person's command. */
  async specrill(...args: string[]): Promise<string> {
    const { output } = await this.start(args, {});
    this.diary.push(`specrill ${args.join(' ')}`, indented(output));
    return output;
  }

  async runLoop(step: LoopStep): Promise<Outcome> {
    const { loop, short, moves = [], rejects = [], kill = '', hookExit = 0 } = step;
    const file = path.join(this.folder, `${++this.loops}.log`);
    fs.writeFileSync(file, '');
    const more = {
      pilot: short ? [] : ['--loop'],
      ralph: short ? ['--max-iterations', '1'] : [],
      work: [SPEC],
      'work --parallel 2': [SPEC],
    };
    const { output, pid, killed } = await this.start([...loop.split(' '), ...more[loop]], {
      SIM_LOG: file,
      SIM_STEP: String(this.loops),
      SIM_TASKS: String(this.story.tasks),
      SIM_CLI: CLI,
      SIM_PRS: path.join(this.folder, 'prs.json'),
      SIM_REJECTS: rejects.join(' '),
      SIM_KILL: kill,
      SIM_HOOK_EXIT: String(hookExit),
      ...Object.fromEntries(moves.map((each, index) => [`SIM_MOVES_${index + 1}`, each.join(' ')])),
    });
    const lines = () => fs.readFileSync(file, 'utf8').split('\n').filter(Boolean);
    const visitors = () => lines().flatMap((line) => /^at \S+ (\d+)/.exec(line)?.[1] ?? []);
    if (killed)
      await vi.waitUntil(() => !isAnyRunning([String(pid), ...visitors()]), { timeout: 60_000 });
    const log = lines().filter((line) => !line.startsWith('at '));
    const verdict = output.trimEnd().split('\n').at(-1) ?? '';
    this.diary.push(
      JSON.stringify(step),
      indented([...log, killed ? 'SIGKILL' : verdict].join('\n')),
    );
    return { output, verdict, killed, log: log.map((line) => line.split(' ')) };
  }

  remove(): void {
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  /** The shell hands its process id on, so that a stand-in knows whom to kill. */
  private async start(args: readonly string[], env: NodeJS.ProcessEnv) {
    const PATH = [path.join(this.folder, 'bin'), process.env.PATH].join(path.delimiter);
    const child = spawn('sh', ['-c', 'SIM_LOOP=$$ exec node "$@" 2>&1', 'sh', CLI, ...args], {
      cwd: this.root,
      env: { ...process.env, PATH, ...env },
      stdio: ['ignore', 'pipe', 'ignore'],
      detached: true,
    });
    let output = '';
    child.stdout.on('data', (chunk: Buffer) => (output += chunk.toString()));
    await once(child, 'close');
    return { output, pid: child.pid, killed: child.signalCode === 'SIGKILL' };
  }

  private link(target: string, file: string): void {
    fs.symlinkSync(target, this.place(file));
  }

  private place(file: string): string {
    const absolute = path.join(this.root, file);
    fs.mkdirSync(path.dirname(absolute), { recursive: true });
    return absolute;
  }
}

const indented = (text: string) => text.trimEnd().replace(/^/gm, '    ');

/** By process or by group. A zombie has ended, though a signal would still find it. */
function isAnyRunning(ids: readonly string[]): boolean {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'stat=,pid=,pgid='], { encoding: 'utf8' });
  return stdout.split('\n').some((line) => {
    const [state = '', ...own] = line.trim().split(/\s+/);
    return !state.startsWith('Z') && own.some((id) => ids.includes(id));
  });
}

function filesOf({ tasks, reviews }: Story): Record<string, string> {
  const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
  const taskFiles = (number: number): [string, string][] => {
    const id = `${SPEC}.${number}`;
    const body = [
      `---\nsatisfies: [${tasks === 1 ? 'R1, R2' : `R${number}`}]\n---\n# ${id} Build part ${number}`,
      `## Description\nWrite it.\n\n**Touches:** [src/${number}/**]`,
      '## Acceptance\n- [ ] It is there.',
      '## Done summary\nTBD',
      '## Evidence\n- Commits:\n- Tests:\n- PRs:\n',
    ];
    const title = `Build part ${number}`;
    return [
      [`.flow/tasks/${id}.json`, json({ id, spec: SPEC, title, status: 'todo', depends_on: [] })],
      [`.flow/tasks/${id}.md`, body.join('\n\n')],
      [`src/${number}/old`, `old-${number}\n`],
      [`src/${number}/kept`, `kept-${number}\n`],
    ];
  };
  return {
    '.flow/.gitignore': 'tmp/\nlocks/\n.locks/\npilot-runs/\n',
    '.flow/config.json': json({ review: { backend: reviews ? 'critic' : 'none' } }),
    '.flow/specrill.json': json({
      agents: { writer: ['worker'], critic: ['reviewer'] },
      loops: { worker: 'writer', closeOnBranch: true },
      gates: { test: 'gate' },
    }),
    [`.flow/specs/${SPEC}.json`]: json({
      id: SPEC,
      title: 'Lamp',
      status: 'open',
      ready: true,
      branch_name: SPEC,
    }),
    [`.flow/specs/${SPEC}.md`]:
      '# Lamp\n\n## Goal & Context\nA room needs light.\n\n## Acceptance Criteria\n- **R1:** Lamp turns on.\n- **R2:** Lamp dims.\n',
    ...Object.fromEntries([1, 2].slice(0, tasks).flatMap(taskFiles)),
  };
}
