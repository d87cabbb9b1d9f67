import * as vscode from 'vscode';
import { isRefusal } from '../failures';
import type { Invocation } from '../invocation';
import type { Previews } from '../previews';
import { orCancel, withoutLinks } from '../prompts';
import type { SpecSubject } from '../subject';
import type { Commands } from './register';

export const prCommands = (previews: Previews): Commands => ({
  async previewPr(invocation) {
    const subject = await invocation.spec();
    const specOnly = await preview(invocation, previews, subject);
    const { spec } = subject;
    orCancel(
      await vscode.window.showInformationMessage(
        `Previewing the pull request for ${spec}.${specOnly ? ' It describes only the spec, since there is no work yet.' : ''}`,
        'Push and Create Pull Request',
      ),
    );
    const send = (name: 'pr.create' | 'pr.update') =>
      invocation.runLong(subject, name, { spec, specOnly });
    const { message, url } = await send('pr.create').catch(async (error: unknown) => {
      if (!isRefusal(error, 'pr-open')) throw error;
      orCancel(
        await vscode.window.showWarningMessage(
          'A pull request is already open for this spec. Replace its description?',
          { modal: true },
          'Replace',
        ),
      );
      return send('pr.update');
    });
    orCancel(await vscode.window.showInformationMessage(withoutLinks(message), 'Open'));
    if (url) await vscode.env.openExternal(vscode.Uri.parse(url));
  },
});

/** Returns whether it shows the spec alone. */
async function preview(
  invocation: Invocation,
  previews: Previews,
  subject: SpecSubject,
  specOnly = false,
): Promise<boolean> {
  try {
    const { body } = await invocation.run(subject, 'pr.body', { spec: subject.spec, specOnly });
    await previews.show(subject.spec, body);
    return specOnly;
  } catch (error) {
    if (!isRefusal(error, 'pr-empty') || specOnly) throw error;
    return preview(invocation, previews, subject, true);
  }
}
