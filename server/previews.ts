import type { Connection, ServerCapabilities } from 'vscode-languageserver';
import { findGitFolders } from '../core/host/git-folders';
import { PREVIEW } from '../core/protocol';
import { onRequest } from './own-messages';

/** Draws the Markdown of our client's previews. */
export function servePreviews(connection: Connection): ServerCapabilities {
  onRequest(connection, PREVIEW, async ({ root, markdown }) => {
    const { renderPreview } = await import('../core/lenses/render');
    return { html: renderPreview(markdown), folder: findGitFolders(root)?.top ?? root };
  });
  return {};
}
