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
  for (const uri of await findNearTop(['specs/[0-9]*/spec.md'])) {
    const home = vscode.Uri.joinPath(uri, '../../../.specify');
    if (await vscode.workspace.fs.stat(home).then(Boolean, () => false)) return true;
    const bytes = await vscode.workspace.fs.readFile(uri).then(
      (read) => read,
      () => undefined,
    );
    if (isSpecKitText(new TextDecoder().decode(bytes))) return true;
  }
  return false;
}

/** In a workspace folder, or up to two levels below it. */
function findNearTop(patterns: readonly string[], most?: number): Thenable<vscode.Uri[]> {
  const all = ['', '*/', '*/*/'].flatMap((above) => patterns.map((each) => above + each));
  return vscode.workspace.findFiles(`{${all.join()}}`, '**/node_modules', most);
}
