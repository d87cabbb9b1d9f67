import {
  CodeActionKind,
  CodeActionTriggerKind,
  type CancellationToken,
  type ClientCapabilities,
  type CodeAction,
  type CodeActionParams,
  type Connection,
  type ServerCapabilities,
} from 'vscode-languageserver';
import { hasDoubt } from '../core/base/edits';
import { quickFixes } from '../core/language/actions';
import { deletions, insertions } from '../core/language/list-actions';
import { retirements } from '../core/language/retire';
import { DELETE_CRITERION, INSERT_CRITERION } from '../core/protocol';
import { editSupportOf } from './translate';
import type { Workspace } from './workspace';

/** Editors ask for actions whenever the caret moves. A `slow` one searches the project for its edit. */
const SOURCES = [
  { kind: CodeActionKind.QuickFix, find: quickFixes, slow: false },
  { kind: CodeActionKind.RefactorRewrite, find: retirements, slow: true },
  { kind: INSERT_CRITERION, find: insertions, slow: true },
  { kind: DELETE_CRITERION, find: deletions, slow: true },
];

export function serveCodeActions(
  connection: Connection,
  workspace: Workspace,
  client: ClientCapabilities,
): ServerCapabilities {
  const support = editSupportOf(client);
  const { dataSupport, resolveSupport } = client.textDocument?.codeAction ?? {};
  // Without a preview, only the edit tells whether the action can be offered.
  const canDefer = support.preview && dataSupport && resolveSupport?.properties.includes('edit');

  async function findActions(params: CodeActionParams, token: CancellationToken, defer = false) {
    const { textDocument, range, context } = params;
    const opened = await workspace.open(textDocument.uri, token);
    if (!opened) return [];
    // Asked for by a person, so the edit can wait for citations that were written a moment ago.
    if (context.triggerKind === CodeActionTriggerKind.Invoked) await opened.live.sources.refresh();
    const document = { ...opened, history: await opened.live.historyForFixes(opened) };
    const { file, translate } = document;
    return SOURCES.filter(
      ({ kind }) => context.only?.some((wanted) => kind.startsWith(wanted)) ?? true,
    ).flatMap(({ kind, find, slow }) =>
      find(document, translate.span(file, range)).flatMap((action): CodeAction[] => {
        const { title, finding, preferred } = action;
        if (slow && defer) {
          const data = {
            textDocument,
            range,
            context: { diagnostics: [], only: [kind], triggerKind: CodeActionTriggerKind.Invoked },
          };
          return [{ title, kind, data }];
        }
        const { changes } = action;
        const edit = translate.edit(changes, support);
        const isPreferred = preferred && !changes.some(hasDoubt);
        const diagnostics = finding && [translate.diagnostic(finding)];
        return edit ? [{ title, edit, kind, isPreferred, diagnostics }] : [];
      }),
    );
  }

  connection.onCodeAction((params, token) => findActions(params, token, canDefer));
  connection.onCodeActionResolve(async (action, token) => {
    const params = action.data as CodeActionParams | undefined;
    const actions = params ? await findActions(params, token) : [];
    return actions.find(({ title }) => title === action.title) ?? action;
  });
  return {
    codeActionProvider: { codeActionKinds: SOURCES.map(({ kind }) => kind), resolveProvider: true },
  };
}
