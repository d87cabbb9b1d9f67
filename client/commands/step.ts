import * as vscode from 'vscode';
import type { Input } from '../../core/operations/contracts';
import { inEditorWords } from '../../core/protocol';
import type { OperationCall, Step } from '../../core/steps/step';
import type { Subject } from '../../core/views/row';
import { cliTask, runGit } from '../cli-task';
import type { Invocation } from '../invocation';
import { exists, orCancel, reveal, withoutLinks } from '../prompts';
import type { Agents } from './agent';
import { runLoop } from './loops';
import type { Commands } from './register';
import { review } from './review';

/** A step, and what performing it needs. */
interface Doing {
  readonly invocation: Invocation;
  readonly step: Step;
  readonly subject: Subject;
  readonly cli: string;
  readonly agents: Agents;
}

export const stepCommands = (cli: string, agents: Agents): Commands => ({
  async doNextStep(invocation) {
    if (!vscode.workspace.isTrusted)
      throw new Error('Steps run programs, so they need a trusted workspace. Trust it first.');
    const root = await invocation.rootToSetUp();
    await invocation.saveFirst(root);
    // What was clicked may be out of date, and the click agreed only to that.
    const shown = await invocation.subject();
    let { step } = await invocation.run({ root }, 'next', {});
    // A card stands for its own spec, whichever is first in the project.
    if (shown?.spec !== undefined && step.spec !== shown.spec)
      ({ step } = await invocation.run({ root }, 'next', { spec: shown.spec }));
    const subject = { root, spec: step.spec ?? undefined, task: step.task ?? undefined };
    const isAsShown =
      shown?.step === step.name && shown.spec === subject.spec && shown.task === subject.task;
    if (shown?.step && !isAsShown)
      await offer(`The next step has changed. ${step.reason}`, 'Do That Step');
    await perform({ invocation, step, subject, cli, agents });
  },
});

async function perform(doing: Doing): Promise<unknown> {
  const { step, subject } = doing;
  const { call } = step;
  if (step.edit || step.name.startsWith('fix-')) return write(doing);
  if (call.kind === 'operation') return operate(doing, call);
  await confirm(doing, 'Run');
  for (const args of call.commands) await runGit(subject.root, args);
  return undefined;
}

/** Shows the place. The person writes there, or has an agent do it. */
async function write(doing: Doing): Promise<void> {
  const { edit, name, call, reason } = doing.step;
  if (name === 'fix-findings') await vscode.commands.executeCommand('specrill.receipts.focus');
  if (edit) {
    const uri = vscode.Uri.joinPath(vscode.Uri.file(doing.subject.root), edit.file);
    // A finding may name a file that is yet to be written.
    if (await exists(uri)) await reveal({ uri: uri.toString(), line: edit.line - 1, character: 0 });
  }
  // A question is for the person alone.
  if (doing.step.who === 'person' && /^(?:answer|decide)$/.test(name))
    return void vscode.window.showInformationMessage(worded(reason));
  const again = name === 'fix-tests' ? ['Run Again'] : [];
  if ((await offer(reason, HAND_OVER, ...again)) === HAND_OVER) await handStepOver(doing);
  else if (call.kind === 'operation') await operate(doing, call);
}

const HAND_OVER = 'Hand to Agent';

function handStepOver({ step, subject, agents }: Doing): Promise<void> {
  const { name, spec, task, reason, edit, command } = step;
  const prompt = [
    `Do this step of ${spec ?? 'the project'}: ${reason}`,
    ...(edit ? [`Start at ${edit.file}:${edit.line}.`] : []),
    `The step's command is \`${command}\`.`,
    `Once "specrill next" no longer names the step "${name}", stop and tell the user what is next.`,
  ];
  const text = prompt.join(' ').replace(/\s+/g, ' ');
  return agents.start({ root: subject.root, name: task ?? spec ?? name, key: text }, () => text);
}

/** Through the editor's own command where there is one, with its prompts and confirmations. */
async function operate(doing: Doing, call: OperationCall): Promise<unknown> {
  const { invocation, step, subject, cli } = doing;
  const { root, spec = '' } = subject;
  const command = (name: string, more?: Partial<Subject>) =>
    vscode.commands.executeCommand(`specrill.${name}`, { subject: { ...subject, ...more } });
  const explain = () => void vscode.window.showInformationMessage(worded(step.reason));
  const loop = async (button: string, ...args: string[]) => {
    await confirm(doing, button);
    return runLoop(cli, root, args);
  };

  switch (call.operation) {
    case 'init':
      return invocation.change(subject, 'init', {});
    case 'spec.create':
      return command('newSpec');
    case 'question.answer':
      return command('answerQuestion', { question: String(call.input.id) });
    case 'task.create': {
      if (call.asks.length === 0) return runAsGiven(doing, call);
      const choice = await vscode.window.showQuickPick([HAND_OVER, 'Add a Task Myself'], {
        title: `Plan ${spec}`,
      });
      return orCancel(choice) === HAND_OVER ? handStepOver(doing) : command('newTask');
    }
    case 'run.open':
      return command('handToAgent');
    case 'anchor':
      return command('handToAgent', { isListed: true });
    case 'run.status':
      return command('decide');
    case 'gate.run': {
      const gate = String(call.input.gate);
      const args = ['gate', 'run', '--gate', gate];
      return vscode.tasks.executeTask(
        cliTask(cli, { type: 'specrill', gate }, root, args, `gate ${gate}`),
      );
    }
    case 'task.start':
    case 'prove':
      return runAsGiven(doing, call);
    case 'review':
      return review(invocation, subject, call.input as Input<'review'>);
    case 'pr.create':
    case 'pr.update':
      return command('previewPr');
    case 'pilot':
      return loop('Run the Pilot', 'pilot', '--spec', spec);
    case 'work':
      return loop('Go On', 'work', spec);
    case 'land':
      return loop('Land and Merge', 'land', spec, '--merge');
    case 'spec.ready':
      await confirm(doing, 'Mark Ready');
      return command('markReady');
    case 'spec.close':
      await confirm(doing, 'Close Spec');
      return command('closeSpec');
    case 'task.unblock':
      await confirm(doing, 'Unblock');
      return command('unblockTask');
    case 'criterion.accept':
      await invocation.open({ root, spec });
      await confirm(doing, 'Accept the New Wording');
      return runAsGiven(doing, call);
    case 'spec.set-branch':
      await confirm(doing, 'Set the Branch');
      return runAsGiven(doing, call);
    case 'check':
      explain();
      return vscode.commands.executeCommand('workbench.actions.view.problems');
    case 'receipts':
      explain();
      return vscode.commands.executeCommand('specrill.receipts.focus');
    case 'show':
      explain();
      return invocation.open(subject);
    case 'next':
      return explain();
  }
}

/** For a call that the editor has no command for. */
async function runAsGiven({ invocation, subject }: Doing, call: OperationCall): Promise<void> {
  const input = { ...call.input };
  for (const { key, prompt, words } of call.asks) {
    const text = await invocation.ask(subject, prompt);
    input[key] = words ? wordsOf(text) : text;
  }
  const result = await invocation.runLong(subject, call.operation, input);
  if ('message' in result && typeof result.message === 'string')
    void vscode.window.showInformationMessage(worded(result.message.replace(/\n.*/s, '')));
}

/** Split at spaces, except within quotes. */
const wordsOf = (text: string) =>
  (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );

const worded = (text: string) => withoutLinks(inEditorWords(text));

const offer = async (text: string, ...buttons: string[]) =>
  orCancel(await vscode.window.showInformationMessage(worded(text), ...buttons));

const confirm = async ({ step: { reason, command, call } }: Doing, button: string) =>
  orCancel(
    await vscode.window.showInformationMessage(
      worded(reason),
      { modal: true, detail: call.kind === 'operation' ? undefined : withoutLinks(command) },
      button,
    ),
  );
