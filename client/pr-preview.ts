import * as vscode from 'vscode';
import type { Input } from '../core/operations/contracts';
import { isRefusal } from './failures';
import { Invocation, type Shared } from './invocation';
import type { Bar, PrSource } from './preview-messages';
import type { Content } from './preview-panel';
import { orCancel } from './prompts';
import type { Server } from './server';
import type { SpecSubject } from './subject';

type Preview = Awaited<ReturnType<typeof loadPr>>;

const OPEN = 'open';
const SPEC_ONLY = 'spec:';

/** The pull request as it would be sent now. A click sends only what the page showed. */
export function prContent(server: Server, source: PrSource): Content {
  const subject = { root: source.root, spec: source.spec };
  let sent: { digest: string; message: string; url: string | null } | undefined;
  let wasOvertaken = false;

  function barOf(preview: Preview): Bar {
    const { branch, base, draft, digest, specOnly } = preview;
    const lead = draft ? 'Draft pull request' : 'Pull request';
    const label = 'Send Pull Request';
    if (branch === null || branch === base) {
      const where = branch === null ? 'on no branch' : `on ${base} itself`;
      const text = `This work is ${where}. Create a branch for it, and then it can be sent.`;
      return { lead, notice: { text, tone: 'warning' }, button: { label } };
    }
    const route = [branch, base] as const;
    if (sent?.digest === digest)
      return {
        lead,
        route,
        notice: { text: sent.message, tone: 'good' },
        button: sent.url === null ? undefined : { label: 'Open in Browser', token: OPEN },
      };
    const sends = specOnly
      ? 'There is no work yet, so sending pushes the spec alone.'
      : `Sending pushes ${branch} to origin.`;
    return {
      lead,
      route,
      notice: wasOvertaken
        ? { text: 'It has changed, so nothing was sent. This is the new preview.', tone: 'warning' }
        : { text: sent ? `${sent.message} · It has changed since.` : sends, tone: 'plain' },
      button: { label, token: (specOnly ? SPEC_ONLY : '') + digest },
    };
  }

  return {
    source,
    title: `Pull Request: ${source.spec}`,
    isLive: true,
    load: () =>
      loadPr(server, subject).then(
        (preview) => ({ bar: barOf(preview), markdown: withLocalLinks(preview.body) }),
        (error: unknown) => {
          const text = error instanceof Error ? error.message : String(error);
          const notice = { text, tone: 'warning' } as const;
          return { bar: { lead: 'No pull request to show', notice }, markdown: '' };
        },
      ),
    async press(token) {
      if (token === OPEN) return sent?.url && vscode.env.openExternal(vscode.Uri.parse(sent.url));
      const specOnly = token.startsWith(SPEC_ONLY);
      const digest = token.slice(specOnly ? SPEC_ONLY.length : 0);
      wasOvertaken = false;
      try {
        const input = { spec: source.spec, specOnly, expect: digest };
        const { message, url } = await send(server, subject, input);
        // Sending may commit a lens or a long body, which is no change of the person's.
        const after = await loadPr(server, subject).catch(() => ({ digest }));
        sent = { digest: after.digest, message, url };
      } catch (error) {
        if (!isRefusal(error, 'pr-changed')) throw error;
        wasOvertaken = true;
      }
      return undefined;
    },
  };
}

async function send(server: Server, subject: SpecSubject, input: Input<'pr.create'>) {
  // The panel lets one press run at a time, and nothing is typed.
  const shared: Shared = { drafts: new Map(), running: new Set() };
  const invocation = new Invocation(server, 'Send Pull Request', { subject }, shared, false);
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

/** The spec alone, while there is no work. As a dry run, or each preview would announce a change. */
export async function loadPr(server: Server, { root, spec }: SpecSubject) {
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

/** The body links to files at a commit that the remote does not have until it is sent. */
const withLocalLinks = (body: string) =>
  body.replace(/(?<!\\)\]\(https?:\/\/[^\s()]+?\/blob\/[0-9a-f]{40,64}\//g, '](');
