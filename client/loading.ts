import * as vscode from 'vscode';
import { SUMMARY } from '../core/protocol';
import type { Server } from './server';

type State = 'loading' | 'ready' | 'stopped';

/**
 * Keeps `specrill.state`, by which an empty view says that it is loading. The other context keys are
 * all false until the server has answered, and would describe a workspace with no project.
 */
export function showLoading(server: Server): vscode.Disposable {
  let state: State = 'loading';
  let turn = 0;
  const enter = (next: State) => setContext('state', (state = next));

  async function load(isInUse: () => Promise<boolean>): Promise<void> {
    const thisTurn = ++turn;
    try {
      const uses = (await isInUse()) ? (await server.request(SUMMARY, {})).uses : {};
      if (thisTurn !== turn) return;
      await Promise.all(Object.entries(uses).map(([name, value]) => setContext(name, value)));
      await enter('ready');
    } catch (error) {
      server.logError('Loading the projects failed.', error);
      if (thisTurn === turn) await enter('stopped');
    }
  }

  void load(() => server.isInUse());
  let roots: string | undefined;
  return server.onHealth((health) => {
    const before = roots;
    roots = health?.projects.map(({ root }) => root).join('\n');
    if (roots === undefined) {
      turn++;
      void enter('stopped');
    } else if (roots !== before || state === 'stopped') {
      void enter('loading');
      void load(() => Promise.resolve(true));
    }
  });
}

const setContext = (name: string, value: unknown) =>
  vscode.commands.executeCommand('setContext', `specrill.${name}`, value);
