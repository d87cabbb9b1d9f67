import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { isRefusal } from '../failures';
import type { Server } from '../server';
import type { CriteriaItems, Entry } from './items';

interface Testing {
  readonly server: Server;
  readonly items: CriteriaItems;
  /** Reads the criteria from the server again. */
  readonly update: () => Promise<void>;
}

const HOW_TO_SET =
  'No test command is set. In .flow/specrill.json, add "prove": {"command": "…", "report": "…"} with a command that writes JUnit XML, and the path of its report. Doctor proposes both for the runner that it finds.';

/** Runs each project's test command once, however many of its criteria were chosen. */
export async function runCriteria(
  testing: Testing,
  run: vscode.TestRun,
  chosen: readonly Entry[],
): Promise<void> {
  for (const root of new Set(chosen.map(({ spec }) => spec.root))) {
    const entries = chosen.filter(({ spec }) => spec.root === root);
    const items = entries.map(({ item }) => item);
    try {
      if (run.token.isCancellationRequested) throw new vscode.CancellationError();
      await prove(testing, run, root, entries);
      await testing.update();
      // The command may have tested other criteria too.
      for (const item of new Set([...items, ...testing.items.news()]))
        testing.items.report(run, item);
    } catch (error) {
      const isUnset = isRefusal(error, 'prove-unset');
      const needsDoctor = isUnset && existsSync(path.join(root, '.flow'));
      const message = needsDoctor
        ? HOW_TO_SET
        : error instanceof Error
          ? error.message
          : String(error);
      print(run, `${run.token.isCancellationRequested ? 'Stopped.' : message}\n`);
      if (needsDoctor) void offerDoctor(root);
      else if (isUnset) void vscode.window.showWarningMessage(message);
      for (const item of items)
        if (isUnset || run.token.isCancellationRequested) testing.items.forget(item);
        else run.errored(item, new vscode.TestMessage(message));
    }
  }
}

async function prove(
  { server }: Testing,
  run: vscode.TestRun,
  root: string,
  entries: readonly Entry[],
): Promise<void> {
  const [spec, ...others] = new Set(entries.map((entry) => entry.spec.id));
  for (const { item } of entries) run.started(item);
  const listener = server.onOutput((text) => print(run, text));
  try {
    const input = others.length === 0 ? { spec } : {};
    const { reports, notes } = await server.operate(
      { cwd: root, name: 'prove', input, sendsOutput: true },
      run.token,
    );
    // Earlier results still stand, and must not pass for those of this run.
    if (reports.length === 0) throw new Error(notes.join('\n'));
    print(run, ['', ...notes, ''].join('\n'));
  } finally {
    listener.dispose();
  }
}

/** The output is shown in a terminal. */
const print = (run: vscode.TestRun, text: string) =>
  run.appendOutput(text.replace(/\r?\n/g, '\r\n'));

async function offerDoctor(root: string): Promise<void> {
  if (await vscode.window.showWarningMessage(HOW_TO_SET, 'Run Doctor'))
    await vscode.commands.executeCommand('specrill.doctor', { subject: { root } });
}
