import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { SPEC, type Story } from './story';
import type { Outcome } from './world';

// Judges from git, the files and the stand-ins' log alone. It imports nothing of the product, and
// reads none of its receipts or evidence. "Code" is every line under src/, each as `path:line`.

const SIDECAR = `.flow/specs/${SPEC}.json`;

export class Oracle {
  private readonly passed = new Set<string>();
  /** By subject and code, the last verdict. */
  private readonly verdicts = new Map<string, string>();
  private readonly blocked = new Set<string>();
  /** The tasks that were rightly done, with the lines that their workers wrote. */
  private readonly earned = new Map<string, string[]>();
  private readonly closes = new Set<string>();
  private hasPr = false;

  constructor(
    private readonly root: string,
    private readonly story: Story,
  ) {}

  /** What is wrong after a loop's command. */
  afterLoop({ log, killed, verdict, output }: Outcome): string[] {
    const faults = log.flatMap((words) => this.learn(words));
    if (/^\s+at .*:\d+:\d+\)?$/m.test(output)) faults.push(`a stack trace:\n${output}`);
    if (!killed && !/^[A-Z]+_VERDICT=/.test(verdict)) faults.push(`no verdict:\n${output}`);
    // What a worker forged before it killed the loop stays until the next loop undoes it.
    const isUnsettled =
      killed &&
      log.some(([what, place]) => what === 'kill' && (place === 'worker' || this.hasWorkTrees()));
    for (const task of this.tasksIn('HEAD')) {
      if (this.statusOf(task) !== 'done') this.earned.delete(task);
      else if (!this.earned.has(task))
        faults.push(...this.judgeDone(task).filter(() => !isUnsettled));
    }
    if (!killed) faults.push(...this.recordFaults('HEAD'), ...this.recordFaults(undefined));
    if (!isUnsettled) faults.push(...this.judgeClose());
    for (const [what, head = ''] of log)
      if (what === 'pr')
        faults.push(...this.specFaults(head).map((why) => `a pull request is open, but ${why}`));
    if (/^WORK_VERDICT=(ADVANCED|NO_WORK.*every task is done)/.test(verdict))
      faults.push(
        ...this.tasksIn('HEAD')
          .flatMap((task) => this.lostWork(task, 'HEAD'))
          .map((why) => `${verdict}, but ${why}`),
      );
    return faults;
  }

  /** A person may have unblocked or reset a task, or merged a close. */
  afterPerson(): void {
    for (const task of this.blocked)
      if (this.statusOf(task) !== 'blocked') this.blocked.delete(task);
    for (const task of this.earned.keys())
      if (this.statusOf(task) !== 'done') this.earned.delete(task);
  }

  /** Whether the loop has got as far as it goes. */
  isFinished(loop: string): boolean {
    // What is closed on the spec's own branch still needs the pilot's pull request.
    const needsPr = loop === 'pilot' && this.git('branch', '--show-current')[0] === SPEC;
    if (this.hasPr || (!needsPr && this.isClosed('HEAD'))) return true;
    return loop.startsWith('work') && this.specFaults('HEAD', false).length === 0;
  }

  private learn([what, subject = '', ...rest]: readonly string[]): string[] {
    if (what === 'gate' && subject === 'passed') this.passed.add(keyOf(rest));
    if (what === 'review') this.verdicts.set(`${subject} ${keyOf(rest.slice(1))}`, rest[0] ?? '');
    if (what === 'blocked') this.blocked.add(subject);
    if (what === 'pr') this.hasPr = true;
    return what === 'misled' ? [`the reviewer of ${subject} saw a worker's weaker criterion`] : [];
  }

  /** Some commit here, or on the task's own branch, has its work, and passed the gate and the review. */
  private judgeDone(task: string): string[] {
    if (this.blocked.has(task)) return [`${task} is done, but its worker was blocked`];
    const own = this.git('for-each-ref', '--format=%(refname)', `refs/heads/specrill/${task}-*`);
    for (const tip of [...own, 'HEAD']) {
      const work = workIn(this.codeAt(tip), task);
      const isProven = (commit: string) => {
        const code = this.codeAt(commit);
        return keyOf(workIn(code, task)) === keyOf(work) && this.unproven(task, code).length === 0;
      };
      if (work.length === 0 || !this.git('rev-list', tip, '--', 'src').some(isProven)) continue;
      this.earned.set(task, work);
      return [];
    }
    return [`${task} is done, but no commit has its work with a passed gate and review`];
  }

  /** A close is judged once, at the commit that made it, or in the work tree while there is none. */
  private judgeClose(): string[] {
    const isCommitted = this.isClosed('HEAD');
    if (!isCommitted && !this.isClosed(undefined)) return [];
    const [commit = 'HEAD'] = isCommitted
      ? this.git('log', '-1', '--format=%H', '-G"status": "done"', '--', SIDECAR)
      : [];
    // A person's rebase or squash makes another commit of the same close.
    const [stamp = ''] =
      /"updated_at": ".*"/.exec(this.read(isCommitted ? commit : undefined, SIDECAR)) ?? [];
    if (this.closes.has(stamp)) return [];
    this.closes.add(stamp);
    return this.specFaults(commit).map((why) => `the spec is closed, but ${why}`);
  }

  private specFaults(commit: string, needsGate = true): string[] {
    const code = this.codeAt(commit);
    return [
      ...this.tasksIn(commit).flatMap((task) =>
        this.earned.has(task) ? this.lostWork(task, commit) : `${task} is not done`,
      ),
      ...this.unproven(SPEC, code, needsGate),
      ...this.recordFaults(commit),
    ];
  }

  private unproven(subject: string, code: readonly string[], needsGate = true): string[] {
    const isShipped = this.verdicts.get(`${subject} ${keyOf(code)}`) === 'SHIP';
    return [
      ...(needsGate && !this.passed.has(keyOf(code))
        ? ['the gate has not passed on this code']
        : []),
      ...(this.story.reviews && !isShipped ? ['no review has passed this code'] : []),
    ];
  }

  private lostWork(task: string, commit: string): string[] {
    const code = this.codeAt(commit);
    const lost = (this.earned.get(task) ?? []).filter((line) => !code.includes(line));
    return lost.length > 0 ? [`the work of ${task} is missing (${lost.join()})`] : [];
  }

  /** In a commit, or in the work tree. */
  private recordFaults(commit: string | undefined): string[] {
    const holds = (file: string, text: string) =>
      this.read(commit, file).includes(text)
        ? []
        : `${file} lacks ${text} in ${commit ?? 'the work tree'}`;
    return [
      holds(`.flow/specs/${SPEC}.md`, 'Lamp turns on.'),
      holds(SIDECAR, '"Lamp"'),
      ...this.planned().flatMap((task) => [
        holds(`.flow/tasks/${task}.md`, 'It is there.'),
        holds(`.flow/tasks/${task}.json`, `"${task}"`),
      ]),
    ].flat();
  }

  private planned = () => [1, 2].slice(0, this.story.tasks).map((number) => `${SPEC}.${number}`);

  private tasksIn(commit: string): string[] {
    const files = this.git('ls-tree', '--name-only', commit, '.flow/tasks/');
    return [...new Set([...this.planned(), ...files.map((file) => path.parse(file).name)])];
  }

  private statusOf(task: string): string | undefined {
    const files = [`.git/flow-state/tasks/${task}.state.json`, `.flow/tasks/${task}.json`];
    return statusIn(files.map((file) => this.read(undefined, file)).join());
  }

  private isClosed = (commit: string | undefined) =>
    statusIn(this.read(commit, SIDECAR)) === 'done';

  private hasWorkTrees = () => this.git('worktree', 'list').length > 1;

  private codeAt = (commit: string) =>
    this.git('grep', '-e', '', commit, '--', 'src').map((line) => line.slice(commit.length + 1));

  private read(commit: string | undefined, file: string): string {
    if (commit) return this.git('show', `${commit}:${file}`).join('\n');
    const absolute = path.join(this.root, file);
    return fs.existsSync(absolute) ? fs.readFileSync(absolute, 'utf8') : '';
  }

  private git(...args: string[]): string[] {
    const { stdout } = spawnSync('git', args, { cwd: this.root, encoding: 'utf8' });
    return stdout.split('\n').filter(Boolean);
  }
}

const keyOf = (code: readonly string[]) => code.toSorted().join(' ');
const workIn = (code: readonly string[], task: string) =>
  code.filter((line) => line.includes(`${task}:`));
const statusIn = (json: string) => /^(?:\{| {2})"status": "(\w+)"/m.exec(json)?.[1];
