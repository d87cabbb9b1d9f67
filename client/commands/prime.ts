import * as vscode from 'vscode';
import { inEditorWords } from '../../core/protocol';
import type { Invocation } from '../invocation';
import type { Previews } from '../previews';
import { orCancel, pickFolder, withoutLinks } from '../prompts';
import type { Commands } from './register';

export const primeCommands = (previews: Previews): Commands => ({
  prime: (invocation) => prime(invocation, previews),
});

const RUN = 'Run the commands';

async function prime(invocation: Invocation, previews: Previews): Promise<void> {
  const subject = { root: await pickFolder() };
  const { message, token } = await invocation.run(subject, 'prime.plan', {});
  const run =
    vscode.workspace.isTrusted &&
    message !== '' &&
    orCancel(
      await vscode.window.showWarningMessage(
        'Run these commands to check that an agent can build, test and start the project?',
        { modal: true, detail: withoutLinks(message) },
        RUN,
        'Report without running',
      ),
    ) === RUN;
  const { markdown } = await invocation.runLong(subject, 'prime', { run, confirm: token });
  previews.showReport({
    ...subject,
    name: 'Readiness',
    markdown: inEditorWords(markdown),
    command: 'specrill.prime',
  });
}
