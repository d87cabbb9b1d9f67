import path from 'node:path';
import {
  SemanticTokensBuilder,
  type ClientCapabilities,
  type Connection,
  type Location,
  type ServerCapabilities,
} from 'vscode-languageserver';
import { messageOf } from '../core/base/errors';
import { URI } from 'vscode-uri';
import { touches } from '../core/base/text';
import { gapsOnDisplay } from '../core/evidence/established/established';
import { staysInside } from '../core/host/files';
import { actionLensesOf } from '../core/language/action-lenses';
import { hintsOf, lensesOf, pathLinksOf, retiredSpans } from '../core/language/annotations';
import { homeOf } from '../core/language/targets';
import { SHOW_TASKS } from '../core/protocol';
import type { Workspace } from './workspace';

/** Lets typing pause before every visible editor is asked to redraw. */
const REFRESH_DELAY_MS = 150;

/** What the editor draws over a file: lenses, hints, links and strike-through. */
export function serveAnnotations(
  connection: Connection,
  workspace: Workspace,
  client: ClientCapabilities,
): ServerCapabilities {
  connection.onCodeLens(async ({ textDocument: { uri } }, token) => {
    const document = await workspace.open(uri, token);
    if (!document) return [];
    const { file, translate } = document;
    const spec = homeOf(document.project, file);
    const gaps =
      spec?.body === file && spec.supports('records')
        ? gapsOnDisplay(spec, await document.live.established())
        : [];
    const proof = spec?.body === file ? await document.live.proof.facts([spec]) : undefined;
    const actions = (
      workspace.ownClient && workspace.trusted ? actionLensesOf(document, gaps) : []
    ).map(({ span, title, command, subject }) => ({
      range: translate.range(file, span),
      command: { title, command: `specrill.${command}`, arguments: [{ subject }] },
    }));
    const states = lensesOf(document, gaps, proof).map(({ span, title, links }) => {
      const range = translate.range(file, span);
      const locations = links.map((link) => translate.location(link));
      return {
        range,
        command: { title, command: SHOW_TASKS, arguments: [uri, range.start, locations] },
      };
    });
    return [...states, ...actions];
  });

  connection.onExecuteCommand(async ({ arguments: [, , locations] = [] }) => {
    const [first] = (locations ?? []) as Location[];
    if (first && client.window?.showDocument?.support)
      await connection.window.showDocument({
        uri: first.uri,
        selection: first.range,
        takeFocus: true,
      });
  });

  connection.languages.inlayHint.on(async ({ textDocument: { uri }, range }, token) => {
    const document = await workspace.open(uri, token);
    if (!document) return [];
    const { file, translate } = document;
    return hintsOf(document)
      .filter(({ offset }) => touches(translate.span(file, range), offset))
      .map(({ offset, label, full }) => ({
        position: translate.range(file, { start: offset, end: offset }).start,
        label,
        tooltip: full,
        paddingLeft: true,
      }));
  });

  connection.onDocumentLinks(async ({ textDocument: { uri } }, token) => {
    const document = await workspace.open(uri, token);
    if (!document) return [];
    const { root } = document.project;
    return pathLinksOf(document).flatMap(({ span, path: file, line }) => {
      const absolute = path.join(root, file);
      const target = URI.file(absolute)
        .with({ fragment: line ? `L${line}` : '' })
        .toString();
      return staysInside(root, absolute)
        ? [{ range: document.translate.range(document.file, span), target }]
        : [];
    });
  });

  connection.languages.semanticTokens.on(async ({ textDocument: { uri } }, token) => {
    const document = await workspace.open(uri, token);
    const builder = new SemanticTokensBuilder();
    if (!document) return builder.build();
    const { file, translate } = document;
    for (const span of retiredSpans(document)) {
      const { start, end } = translate.range(file, span);
      // A token may not span lines.
      for (let line = start.line; line <= end.line; line++) {
        const from = line === start.line ? start.character : 0;
        const to =
          line === end.line
            ? end.character
            : translate.range(file, file.lines.span(line)).end.character;
        if (to > from) builder.push(line, from, to - from, 0, 1);
      }
    }
    return builder.build();
  });

  // A lens in a spec changes with a task's file, which the editor cannot know.
  const redraw = setTimeout(() => {
    const { codeLens, inlayHint, semanticTokens } = client.workspace ?? {};
    for (const [name, feature] of Object.entries({ codeLens, inlayHint, semanticTokens }))
      if (feature?.refreshSupport)
        connection
          .sendRequest(`workspace/${name}/refresh`)
          .catch((error: unknown) =>
            connection.console.warn(`The editor did not refresh ${name}: ${messageOf(error)}`),
          );
  }, REFRESH_DELAY_MS).unref();
  workspace.onChange(() => redraw.refresh());

  return {
    codeLensProvider: {},
    executeCommandProvider: { commands: [SHOW_TASKS] },
    inlayHintProvider: true,
    documentLinkProvider: {},
    semanticTokensProvider: {
      legend: { tokenTypes: ['comment'], tokenModifiers: ['deprecated'] },
      full: true,
    },
  };
}
