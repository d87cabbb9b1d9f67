import * as vscode from 'vscode';
import { isSpecKitText } from '../core/protocol';

// What wakes the server. Until then the extension shows nothing.

const selectorOf = (...patterns: string[]) =>
  patterns.map((pattern) => ({ scheme: 'file', pattern }));

/** Files that their path alone shows to be a project's. */
export const PROJECT_FILES = selectorOf(
  '**/{.flow,.Knowledge}/**/*.{md,json}',
  '**/.kiro/specs/*/*.{md,json}',
  '**/openspec/{specs,changes}/**/*.md',
);

/** Any project may have such files, so they count only beside a spec of Spec Kit's. */
export const SPEC_KIT_FILES = 'specs/[0-9]*/{spec,plan,tasks}.md';

export const OWN_FILES = [
  ...PROJECT_FILES,
  ...selectorOf(`**/${SPEC_KIT_FILES}`, '**/GLOSSARY.md'),
];

/** A project may have begun when one of these appears. */
export const FIRST_FILES =
  '**/{.flow,.flow/meta.json,.Knowledge,.Knowledge/manifest-routing.json,.kiro,.kiro/specs,.kiro/specs/*,.kiro/specs/*/*.md,openspec,openspec/*,openspec/**/*.md,specs,specs/*,specs/*/spec.md}';

export const isProjectFile = (document: vscode.TextDocument): boolean =>
  vscode.languages.match(PROJECT_FILES, document) > 0 ||
  (vscode.languages.match(selectorOf('**/specs/[0-9]*/spec.md'), document) > 0 &&
    isSpecKitText(document.getText()));

export async function hasProject(): Promise<boolean> {
  if (vscode.workspace.textDocuments.some(isProjectFile)) return true;
  const known = [
    ...['.flow', '.Knowledge'].flatMap((top) => [`${top}/*.json`, `${top}/specs/*`]),
    '.kiro/specs/*/*',
    'openspec/specs/**/*.md',
    'openspec/changes/**/*.md',
  ];
  if ((await findNearTop(known, 1)).length > 0) return true;
  for (const uri of await findNearTop(['specs/[0-9]*/spec.md']))
    if (await isSpecKitSpec(uri)) return true;
  const above = (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => foldersAbove(uri));
  return (await Promise.all(above.map(isProject))).includes(true);
}

function foldersAbove(uri: vscode.Uri): vscode.Uri[] {
  const parent = vscode.Uri.joinPath(uri, '..');
  return uri.scheme !== 'file' || parent.path.length >= uri.path.length
    ? []
    : [parent, ...foldersAbove(parent)];
}

/** For a folder outside the workspace, where the editor cannot search. */
async function isProject(folder: vscode.Uri): Promise<boolean> {
  const at = (...parts: string[]) => vscode.Uri.joinPath(folder, ...parts);
  const signs = [
    '.flow/meta.json',
    '.flow/specs',
    '.Knowledge/manifest-routing.json',
    '.kiro/specs',
    'openspec/specs',
    'openspec/changes',
  ];
  if ((await Promise.all(signs.map((sign) => exists(at(sign))))).includes(true)) return true;
  for (const [name] of await vscode.workspace.fs
    .readDirectory(at('specs'))
    .then(undefined, () => []))
    if (/^\d/.test(name) && (await isSpecKitSpec(at('specs', name, 'spec.md')))) return true;
  return false;
}

async function isSpecKitSpec(uri: vscode.Uri): Promise<boolean> {
  if (await exists(vscode.Uri.joinPath(uri, '../../../.specify'))) return true;
  return vscode.workspace.fs.readFile(uri).then(
    (bytes) => isSpecKitText(new TextDecoder().decode(bytes)),
    () => false,
  );
}

const exists = (uri: vscode.Uri) => vscode.workspace.fs.stat(uri).then(Boolean, () => false);

/** In a workspace folder, or up to two levels below it. */
function findNearTop(patterns: readonly string[], most?: number): Thenable<vscode.Uri[]> {
  const all = ['', '*/', '*/*/'].flatMap((above) => patterns.map((each) => above + each));
  return vscode.workspace.findFiles(`{${all.join()}}`, '**/node_modules', most);
}
