import * as vscode from 'vscode';
import { isRefusal } from '../failures';
import { askText, orCancel, withoutLinks } from '../prompts';

/** If the evidence stands in the way, says why, and offers to go on regardless. */
export async function withOverride<Result>(
  title: string,
  button: string,
  act: (forcing: { force?: boolean; reason?: string }) => Promise<Result>,
): Promise<Result> {
  try {
    return await act({});
  } catch (error) {
    if (!isRefusal(error, 'not-established')) throw error;
    const why = error.message.replace(/ A person can override this with --force\.$/, '');
    orCancel(await vscode.window.showWarningMessage(withoutLinks(why), button));
    const prompt = 'Why? This is recorded, and shown in the pull request. It may be left empty.';
    return act({ force: true, reason: await askText(title, prompt, { optional: true }) });
  }
}
