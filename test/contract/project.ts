import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { outside, scratch } from '../support/isolate';

/** The built package under test. */
export const PACKAGE = path.resolve(outside.SPECRILL_PACKAGE ?? path.join(__dirname, '../..'));
export const CLI = path.join(PACKAGE, 'dist/cli.js');

export type Files = Readonly<Record<string, string>>;

export interface Options {
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
}

export interface Exit {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

// Stored records name commits, so a commit must have the same hash each time.
const DATE = '2026-01-01T00:00:00Z';
const IDENTITY = {
  GIT_AUTHOR_DATE: DATE,
  GIT_AUTHOR_NAME: 'Tester',
  GIT_AUTHOR_EMAIL: 'tester@example.invalid',
  GIT_COMMITTER_DATE: DATE,
  GIT_COMMITTER_NAME: 'Tester',
  GIT_COMMITTER_EMAIL: 'tester@example.invalid',
};

/** A folder in which to run the package under test. */
export class Project {
  readonly root = scratch();
  /** The user's settings folder. */
  readonly config = scratch();
  readonly env: NodeJS.ProcessEnv = { XDG_CONFIG_HOME: this.config };

  /** A git repository with these files as its one commit. */
  static of(files: Files): Project {
    const project = new Project();
    project.git('init', '-q');
    return project.write(files).commit();
  }

  path(file: string): string {
    return path.resolve(this.root, file);
  }

  read(file: string): string {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  has(file: string): boolean {
    return fs.existsSync(this.path(file));
  }

  write(files: Files): this {
    for (const [file, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), content);
    }
    return this;
  }

  edit(file: string, from: string, to: string): this {
    if (!this.read(file).includes(from)) throw new Error(`${file} lacks ${from}`);
    return this.write({ [file]: this.read(file).replace(from, () => to) });
  }

  git(...args: string[]): string {
    const env = { ...process.env, ...IDENTITY };
    return execFileSync('git', args, { cwd: this.root, env, encoding: 'utf8', stdio: 'pipe' });
  }

  commit(): this {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', 'Change');
    return this;
  }

  /** The line is split at spaces, except within single quotes. */
  async run(line: string, { input = '', env }: Options = {}): Promise<Exit> {
    const args = [...line.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: this.root,
      env: { ...process.env, ...this.env, ...env },
    });
    // A command need not read its input.
    child.stdin.on('error', () => undefined).end(input);
    const [stdout, stderr] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { code: child.exitCode, stdout, stderr };
  }

  /** Runs with `--json`. */
  async ask(line: string, options?: Options): Promise<{ exit: number | null; result: Result }> {
    const { code, stdout, stderr } = await this.run(line.replace(/(?= -- )|$/, ' --json'), options);
    if (!stdout.startsWith('{')) throw new Error(`${line} printed no JSON: ${stdout}${stderr}`);
    return { exit: code, result: JSON.parse(stdout) as Result };
  }

  async json(line: string, options?: Options): Promise<Result> {
    return (await this.ask(line, options)).result;
  }

  /** Asks the pre-write hook about a write to this file. */
  hook(file: string, host = 'claude'): Promise<Exit> {
    const call = { cwd: this.root, tool_name: 'Write', tool_input: { file_path: this.path(file) } };
    return this.run(`hook ${host}`, { input: JSON.stringify(call) });
  }
}

export type Result = Readonly<Record<string, unknown>>;
