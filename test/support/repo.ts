import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { CheckResult } from '../../core/rules/engine/check-saved';
import { parseFixture } from './fixture';
import { scratch } from './isolate';

export const PACKAGE = path.resolve(__dirname, '../..');
export const CLI = path.join(PACKAGE, 'dist/cli.js');

export interface Exit {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** A real folder, usually a real git repository, and the built CLI to run in it. */
export class Repo {
  constructor(readonly root = scratch()) {}

  /** A repository with the fixture's commits, and its current files in the work tree. */
  static of(source = ''): Repo {
    const repo = new Repo();
    repo.git('init', '-q');
    const { commits, files } = parseFixture(source);
    for (const commit of commits) repo.writeAll(commit).commit();
    return repo.writeAll(files);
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

  /** The work tree and the runtime state, without lock files. */
  files(): Record<string, string> {
    const all = fs.readdirSync(this.root, { recursive: true, encoding: 'utf8' });
    const kept = all.filter(
      (file) =>
        !/^\.git\/(?!flow-state\/)|locks\//.test(file) && fs.lstatSync(this.path(file)).isFile(),
    );
    return Object.fromEntries(kept.map((file) => [file, this.read(file)]));
  }

  /** Runs a command that must succeed. */
  must(...args: string[]): Record<string, unknown> {
    const { code, stdout, stderr } = this.run([...args, '--json']);
    if (code !== 0) throw new Error(`${args.join(' ')} exited ${String(code)}: ${stdout}${stderr}`);
    return JSON.parse(stdout) as Record<string, unknown>;
  }

  write(file: string, content: string | Uint8Array): this {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), content);
    return this;
  }

  writeAll(files: Iterable<readonly [string, string]>, folder = '.'): this {
    for (const [file, text] of files) this.write(path.join(folder, file), text);
    return this;
  }

  /** Fails if the text is not there, so that no test passes on an edit that it never made. */
  edit(file: string, from: string, to: string): this {
    if (!this.read(file).includes(from)) throw new Error(`${file} lacks ${from}`);
    return this.write(
      file,
      this.read(file).replace(from, () => to),
    );
  }

  remove(...files: string[]): this {
    for (const file of files) fs.rmSync(this.path(file), { recursive: true });
    return this;
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.root, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  commit(message = 'Change'): string {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }

  /** A linked work tree on a new branch. */
  worktree(branch: string): Repo {
    const other = new Repo();
    this.git('worktree', 'add', '-q', '-b', branch, other.root);
    return other;
  }

  run(args: readonly string[], options: { env?: NodeJS.ProcessEnv; input?: string } = {}): Exit {
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
      cwd: this.root,
      env: { ...process.env, ...options.env },
      input: options.input,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    return { code: status, stdout, stderr };
  }

  /** Runs beside other processes. */
  start(args: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<Exit> {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: this.root,
      env: { ...process.env, ...env },
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.on('data', (chunk: Buffer) => (output.stdout += chunk.toString()));
    child.stderr.on('data', (chunk: Buffer) => (output.stderr += chunk.toString()));
    return new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
  }

  json(...args: string[]): unknown {
    return JSON.parse(this.run([...args, '--json']).stdout);
  }

  check(...args: string[]): CheckResult {
    return this.json('check', ...args) as CheckResult;
  }

  /** The rule id of each finding. */
  rules(...args: string[]): string[] {
    return this.check(...args).findings.map(({ rule }) => rule);
  }
}
