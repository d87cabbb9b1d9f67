import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../base/errors';
import { excerpt } from '../../base/prose';
import type { Receipt } from '../../evidence/receipts';
import { renderFlowJson } from '../../formats/flow-json';
import { findStats, makeFolder, staysInside } from '../../host/files';
import { CappedLog } from '../../loop-state/capped-log';
import type { Control } from '../../loop-state/lease';
import { RALPH_RUNS } from '../../workspace/layout';
import type { Ending } from './decisions';

/** The files of one Ralph run, as flow-next's tools read them. The loop trusts only its own memory of them. */
export class RalphFolder {
  readonly id: string;
  private readonly folder: string;
  private readonly attempts = new Map<string, number>();
  private readonly receipts = new Map<string, string>();

  constructor(
    root: string,
    now: Date,
    private readonly dryRun = false,
  ) {
    const stamp = now.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
    this.id = `${stamp}-${randomBytes(2).toString('hex')}`;
    this.folder = path.join(root, RALPH_RUNS, this.id);
    if (!staysInside(root, this.folder))
      throw new Refusal(
        'path-outside',
        `${RALPH_RUNS} points outside the project.`,
        'Replace the symbolic link with a real folder.',
      );
    this.append('.gitignore', '*\n');
    this.append('attempts.json', renderFlowJson({}));
    this.restoreReceipts();
    this.record({ run: this.id, started: now.toISOString() });
  }

  isSet(control: Control): boolean {
    return findStats(path.join(this.folder, control)) !== undefined;
  }

  openLog(iteration: number): CappedLog {
    const name = `iter-${String(iteration).padStart(3, '0')}.log`;
    return new CappedLog((text) => this.append(name, text));
  }

  /** The last value of a key wins, so none may hold what reads as another pair. */
  record(fields: Readonly<Record<string, string | number | undefined>>): void {
    const lines = Object.entries(fields).map(
      ([key, value = '']) => `${key}=${excerpt(String(value), 600).replaceAll('=', ' ')}\n`,
    );
    this.append('progress.txt', `${lines.join('')}\n`);
  }

  finish({ verdict, reason }: Ending): void {
    this.record({
      completion_reason: verdict === 'NEEDS_HUMAN' ? `${verdict}: ${reason}` : verdict,
      promise: 'COMPLETE',
    });
  }

  attemptsAt(task: string): number {
    return this.attempts.get(task) ?? 0;
  }

  setAttempts(task: string, count: number): void {
    if (count === this.attemptsAt(task)) return;
    this.attempts.set(task, count);
    fs.writeFileSync(
      path.join(this.folder, 'attempts.json'),
      renderFlowJson(Object.fromEntries(this.attempts)),
    );
  }

  receiptPath(kind: string, id: string): string {
    return path.join(this.folder, 'receipts', `${kind}-${id}.json`);
  }

  /** Findings stay with the original, which has the history that they refer to. */
  keepReceipt(kind: string, { record }: Receipt, iteration: number): void {
    const { type, id, verdict, mode, model, timestamp, head, plan_sha256 } = record;
    this.receipts.set(
      this.receiptPath(kind, id),
      renderFlowJson({ type, id, verdict, mode, model, timestamp, head, plan_sha256, iteration }),
    );
    this.restoreReceipts();
  }

  /** Receipts here count as evidence, so one that an agent wrote or changed must not stay. */
  restoreReceipts(): void {
    if (this.dryRun) return;
    const folder = path.join(this.folder, 'receipts');
    fs.rmSync(folder, { recursive: true, force: true });
    makeFolder(folder);
    for (const [file, text] of this.receipts) fs.writeFileSync(file, text);
  }

  private append(name: string, text: string): void {
    if (this.dryRun) return;
    // An agent's `git clean -x` takes the folder away.
    if (makeFolder(this.folder) && name !== '.gitignore') this.append('.gitignore', '*\n');
    fs.appendFileSync(path.join(this.folder, name), text);
  }
}
