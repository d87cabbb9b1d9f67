import path from 'node:path';
import type { Connection } from 'vscode-languageserver';
import { messageOf } from '../core/base/errors';
import { isInside } from '../core/base/paths';
import { isSamePlace } from '../core/host/files';
import { openGit } from '../core/host/git';
import { findGitFolders } from '../core/host/git-folders';
import { findAnyRoot, type Layout } from '../core/workspace/layout';
import { Diagnostics } from './diagnostics';
import { LiveProject } from './live-project';
import type { Publisher } from './publisher';
import { SourceDiagnostics } from './source-diagnostics';
import type { Identify } from './translate';

/** A loaded project, with the checks that follow it. */
export interface Root {
  readonly live: LiveProject;
  readonly inSource: SourceDiagnostics;
  readonly isCopy: boolean;
  dispose(): void;
}

interface Owner {
  readonly connection: Connection;
  readonly publisher: Publisher;
  readonly identify: Identify;
  readonly trusted: boolean;
  changed(live: LiveProject, edited?: string): void;
  sourceChanged(live: LiveProject, verdicts: boolean): void;
  moved(): void;
}

export function openRoot(layout: Layout, isCopy: boolean, owner: Owner): Root {
  const { connection, identify } = owner;
  const git = owner.trusted && layout.git ? openGit(layout.root) : undefined;
  const live: LiveProject = new LiveProject(layout, git, {
    changed(edited) {
      diagnostics.invalidate(edited);
      inSource.invalidate();
      owner.changed(live, edited);
    },
    sourceChanged: (verdicts) => owner.sourceChanged(live, verdicts),
    citationsChanged() {
      diagnostics.invalidate();
      inSource.invalidate();
    },
    moved: () => owner.moved(),
    failed: (error) =>
      connection.console.error(`Reading ${layout.root} failed: ${messageOf(error)}`),
  });
  const publisher = isCopy ? forOpenFiles(owner.publisher) : owner.publisher;
  const diagnostics = new Diagnostics(connection, publisher, live, identify);
  const inSource = new SourceDiagnostics(connection, publisher, live, identify);
  return {
    live,
    inSource,
    isCopy,
    dispose() {
      for (const each of [live, diagnostics, inSource]) each.dispose();
    },
  };
}

/** Only an open document has a version. */
const forOpenFiles = (publisher: Publisher): Pick<Publisher, 'send'> => ({
  send: (source, document, diagnostics) =>
    publisher.send(source, document, document.version === null ? [] : diagnostics),
});

/**
 * Whether the project is in a work tree that lies inside another of its clone, which has the project
 * too. A work tree that is itself among the editor's folders was asked for, and is no copy.
 */
export function isCopyIn(folders: readonly string[], root: string): boolean {
  const git = findGitFolders(root);
  if (!git || git.own === git.common) return false;
  const outer = findGitFolders(path.dirname(git.top));
  if (!outer || !isSamePlace(outer.common, git.common)) return false;
  const original = path.join(outer.top, path.relative(git.top, root));
  return (
    findAnyRoot(original) === original &&
    folders.some((folder) => isInside(folder, original) || isInside(original, folder)) &&
    !folders.some((folder) => isInside(git.top, folder))
  );
}
