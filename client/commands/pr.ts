import * as vscode from 'vscode';
import type { Input } from '../../core/operations/contracts';
import { isRefusal } from '../failures';
import type { Invocation } from '../invocation';
import type { Previews } from '../previews';
import { orCancel, withoutLinks } from '../prompts';
import type { SpecSubject } from '../subject';
import type { Commands } from './register';

export const prCommands = (previews: Previews): Commands => ({
  async previewPr(invocation) {
    const subject = await invocation.spec();
    const following = follow(invocation, previews, subject);
    const { message, url } = await offer(invocation, previews, subject).finally(() => {
      following.dispose();
    });
    orCancel(await vscode.window.showInformationMessage(withoutLinks(message), 'Open'));
    if (url) await vscode.env.openExternal(vscode.Uri.parse(url));
  },
});

/** Consent is for the preview that it was asked with: a later one may have been drawn in a hidden tab. */
async function offer(invocation: Invocation, previews: Previews, subject: SpecSubject) {
  const { spec, root } = subject;
  await invocation.saveFirst(root, (each) => each.spec === spec);
  let lead = `Previewing the pull request for ${spec}.`;
  for (;;) {
    const { body, digest, specOnly } = await loadPreview(invocation, subject);
    await previews.show(spec, body);
    orCancel(
      await vscode.window.showInformationMessage(
        `${lead}${specOnly ? ' It describes only the spec, since there is no work yet.' : ''}`,
        'Push and Create Pull Request',
      ),
    );
    try {
      return await send(invocation, subject, { spec, specOnly, expect: digest });
    } catch (error) {
      if (!isRefusal(error, 'pr-changed')) throw error;
      lead = `The pull request for ${spec} has changed, so nothing was sent. This is the new preview.`;
    }
  }
}

async function send(invocation: Invocation, subject: SpecSubject, input: Input<'pr.create'>) {
  try {
    return await invocation.runLong(subject, 'pr.create', input);
  } catch (error) {
    if (!isRefusal(error, 'pr-open')) throw error;
    orCancel(
      await vscode.window.showWarningMessage(
        'A pull request is already open for this spec. Replace its description?',
        { modal: true },
        'Replace',
      ),
    );
    return invocation.runLong(subject, 'pr.update', input);
  }
}

function follow(invocation: Invocation, previews: Previews, subject: SpecSubject) {
  let drawCount = 0;
  return invocation.server.onChange(async () => {
    const thisDraw = ++drawCount;
    const text = await loadPreview(invocation, subject).then(
      ({ body }) => body,
      () =>
        'There is no pull request to show now. Run "Specrill: Preview Pull Request" to see why.',
    );
    if (thisDraw === drawCount) previews.update(subject.spec, text);
  });
}

/** The spec alone, while there is no work. As a dry run, or each preview would announce a change. */
async function loadPreview({ server }: Invocation, { root, spec }: SpecSubject) {
  const load = async (specOnly: boolean) => ({
    ...(await server.operate({
      cwd: root,
      name: 'pr.body',
      input: { spec, specOnly },
      dryRun: true,
    })),
    specOnly,
  });
  return load(false).catch((error: unknown) => {
    if (!isRefusal(error, 'pr-empty')) throw error;
    return load(true);
  });
}
