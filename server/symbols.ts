import {
  SymbolKind,
  SymbolTag,
  type Connection,
  type ServerCapabilities,
  type SymbolInformation,
} from 'vscode-languageserver';
import { documentSymbols, listSymbols, searchSymbols, symbolOf } from '../core/language/symbols';
import type { Named } from '../core/language/marks';
import { bestFirst } from '../core/search/search';
import { gather } from './requests';
import type { Workspace } from './workspace';

const KINDS = {
  criterion: SymbolKind.EnumMember,
  global: SymbolKind.Constant,
  group: SymbolKind.Enum,
  spec: SymbolKind.Module,
  task: SymbolKind.Method,
  term: SymbolKind.Key,
  question: SymbolKind.Event,
};

/** For each project. The editor asks again as the query grows. */
const MAX_SYMBOLS = 500;

const describe = ({ kind, name, retired }: Named) => ({
  name,
  kind: KINDS[kind],
  tags: retired ? [SymbolTag.Deprecated] : undefined,
});

export function serveSymbols(connection: Connection, workspace: Workspace): ServerCapabilities {
  connection.onDocumentSymbol(async ({ textDocument: { uri } }, token) => {
    const document = await workspace.open(uri, token);
    if (!document) return [];
    const { file, translate } = document;
    return documentSymbols(document).map((symbol) => ({
      ...describe(symbol),
      detail: symbol.detail,
      range: translate.range(file, symbol.span),
      selectionRange: translate.range(file, symbol.nameSpan),
    }));
  });

  connection.onWorkspaceSymbol(async ({ query }, token) => {
    const symbols: SymbolInformation[] = [];
    for (const live of workspace.projects) {
      await live.whenLoaded('');
      const translate = workspace.translator(live);
      const found = query.trim()
        ? bestFirst(await gather(searchSymbols(live.project, query), token))
            .slice(0, MAX_SYMBOLS)
            .map(symbolOf)
        : await gather(listSymbols(live.project), token, MAX_SYMBOLS);
      for (const symbol of found)
        symbols.push({
          ...describe(symbol),
          containerName: symbol.detail,
          location: translate.location(symbol),
        });
    }
    return symbols;
  });

  return { documentSymbolProvider: { label: 'Specrill' }, workspaceSymbolProvider: true };
}
