import * as vscode from 'vscode';
import { cliTask } from '../cli-task';
import type { Invocation } from '../invocation';
import { orCancel } from '../prompts';
import type { Commands } from './register';

const LOOPS = [
  {
    label: 'Pilot',
    detail: 'Plan, implement and review a ready spec, then open its pull request',
    args: ['pilot'],
  },
  {
    label: 'Backlog',
    detail: 'Like Pilot, but first ask you about anything unclear in the spec',
    args: ['pilot', '--backlog'],
  },
  {
    label: 'Land',
    detail: 'Get an open pull request through CI and review, ready to merge',
    args: ['land'],
  },
];
const RALPH = {
  label: 'Ralph',
  detail: 'Implement and close every spec that has tasks',
  args: ['ralph'],
};

/** A loop is a process of its own, so it outlives a reload of the server. */
export function loopCommands(cli: string): Commands {
  async function start(invocation: Invocation, flag?: '--dry-run' | '--loop'): Promise<void> {
    if (!vscode.workspace.isTrusted)
      throw new Error(
        'Loops run programs, so they need a trusted workspace. Trust the workspace first.',
      );
    const root = await invocation.root();
    await invocation.saveFirst(root);
    const choice = orCancel(
      await vscode.window.showQuickPick(flag === '--loop' ? [...LOOPS, RALPH] : LOOPS, {
        title: invocation.title,
      }),
    );
    await runLoop(cli, root, [
      ...choice.args,
      ...(flag && choice !== RALPH ? [flag] : []),
      ...(isOn('merge') && choice.args[0] === 'land' ? ['--merge'] : []),
    ]);
  }
  const control = (action: 'pause' | 'resume' | 'stop') => async (invocation: Invocation) =>
    invocation.change({ root: await invocation.root() }, 'loop.control', { action });
  return {
    tick: (invocation) => start(invocation),
    dryRunTick: (invocation) => start(invocation, '--dry-run'),
    startLoop: (invocation) => start(invocation, '--loop'),
    pauseLoop: control('pause'),
    resumeLoop: control('resume'),
    stopLoop: control('stop'),
  };
}

export async function runLoop(cli: string, root: string, words: readonly string[]): Promise<void> {
  const args = [...words, ...(isOn('skipPermissions') ? ['--skip-permissions'] : [])];
  await vscode.tasks.executeTask(
    cliTask(cli, { type: 'specrill-loop', command: args.join(' ') }, root, args),
  );
}

const isOn = (name: string) =>
  vscode.workspace.getConfiguration('specrill.loops').get(name) === true;
