import path from 'node:path';
import { Refusal } from '../base/errors';
import { relativePath } from '../base/paths';
import { makeFolder } from '../host/files';
import { replaceFile } from '../host/replace-file';
import type { Session } from '../session/session';
import type { Spec } from '../specs/project';
import { loadProofFacts } from '../trace/proof/load-facts';
import { ownFolder } from '../workspace/layout';

/** Such a project has no place for our files, so the page is kept with the caches, in git's folder. */
export async function writeListedLens(session: Session, spec: Spec, commit: string | undefined) {
  const { layout, git } = session;
  const { id } = spec;
  if (!layout.git)
    throw new Refusal(
      'no-git',
      `The page of ${id} is kept in git's folder, and this is not a git repository.`,
      'Run "git init", or show the lens in VS Code.',
    );
  const body = spec.body ?? spec.files[0];
  if (!body) throw new Refusal('body-missing', `${id} has no files.`, 'Write the spec first.');
  const { renderSpecLens } = await import('./render');
  const proof = await loadProofFacts(spec.project, git, [spec]);
  const folder = path.join(ownFolder(layout, 'work-tree'), 'lenses');
  const page = path.join(folder, `${id.replaceAll('/', '-')}.html`);
  const file = relativePath(layout.root, page);
  const result = { id, path: file, message: `Wrote ${file}.` };
  if (session.dryRun) return { ...result, would_write: [file] };
  const html = renderSpecLens(spec, body, [], proof, commit, new Date().toISOString());
  // A page's links start three folders below the root.
  const up = relativePath(folder, layout.root).split('/').map(encodeURIComponent).join('/');
  writeBesideCaches(
    page,
    html.replaceAll('href="../../../', () => `href="${up}/`),
  );
  return result;
}

/** For a page that is no part of the project, and so needs no plan. */
export function writeBesideCaches(page: string, html: string): void {
  makeFolder(path.dirname(page));
  replaceFile(page, html);
}
