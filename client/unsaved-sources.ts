import * as vscode from 'vscode';
import { FINDING_SOURCE, type UnsavedSource } from '../core/protocol';

/** Tells the server what is typed in a source file with review findings. */
export function followUnsavedSources(send: (source: UnsavedSource) => void): vscode.Disposable {
  const sent = new Set<string>();
  const tell = (document: vscode.TextDocument) => {
    const uri = document.uri.toString();
    const isWanted =
      document.isDirty &&
      !document.isClosed &&
      (sent.has(uri) ||
        vscode.languages
          .getDiagnostics(document.uri)
          .some(({ source }) => source === FINDING_SOURCE));
    if (isWanted) sent.add(uri);
    if (isWanted || sent.delete(uri)) send({ uri, text: isWanted ? document.getText() : null });
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => tell(document)),
    vscode.workspace.onDidSaveTextDocument(tell),
    vscode.workspace.onDidCloseTextDocument(tell),
    // A file may have had its edits before the review, or before the server started.
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      const changed = new Set(uris.map(String));
      for (const document of vscode.workspace.textDocuments)
        if (changed.has(document.uri.toString())) tell(document);
    }),
  );
}
