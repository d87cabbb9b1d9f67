import * as vscode from 'vscode';
import type { Destination, Row } from '../core/views/row';
import { iconOf } from './icons';

/** The user pressed Escape. The command ends, and says nothing. */
export class Cancelled extends Error {}

/** A prompt resolves to nothing when it is dismissed. */
export function orCancel<T>(answer: T | undefined): T {
  if (answer === undefined) throw new Cancelled();
  return answer;
}

/** Quick picks and the status bar would draw `$(name)` as an icon. */
export const withoutIcons = (text: string): string => text.replaceAll('$(', '\\$(');

/** Notifications and prompts would make `[text](command:…)` a link. */
export const withoutLinks = (text: string): string => text.replaceAll('](', ']\u200b(');

export interface TextOptions {
  readonly optional?: boolean;
  readonly value?: string;
  readonly password?: boolean;
  /** Gets the text as it is typed. */
  readonly onType?: (text: string) => void;
}

export async function askText(
  title: string,
  prompt: string,
  options: TextOptions = {},
): Promise<string> {
  const validateInput = (text: string) => {
    options.onType?.(text);
    return options.optional || text.trim() !== ''
      ? undefined
      : 'Enter a value, or press Escape to cancel.';
  };
  return orCancel(
    await vscode.window.showInputBox({
      title,
      prompt: withoutLinks(prompt),
      value: options.value,
      password: options.password,
      validateInput,
      ignoreFocusOut: true,
    }),
  ).trim();
}

export const itemOf = (row: Row) => ({
  row,
  label: withoutIcons(row.label),
  description: row.description && withoutIcons(row.description),
  iconPath: iconOf(row),
});

export async function pickRow(
  title: string,
  rows: readonly Row[],
  whenEmpty: string,
): Promise<Row> {
  if (rows.length === 0) throw new Error(whenEmpty);
  return orCancel(
    await vscode.window.showQuickPick(rows.map(itemOf), { title, matchOnDescription: true }),
  ).row;
}

export async function pickRows(title: string, rows: readonly Row[]): Promise<Row[]> {
  if (rows.length === 0) return [];
  return orCancel(
    await vscode.window.showQuickPick(rows.map(itemOf), { title, canPickMany: true }),
  ).map(({ row }) => row);
}

export async function reveal(destination: Destination | undefined): Promise<void> {
  if (!destination) return;
  const { uri, line, character } = destination;
  // The top of a file is no reason to move a caret that is already somewhere in it.
  const selection =
    line + character > 0 ? new vscode.Range(line, character, line, character) : undefined;
  await showFile(vscode.Uri.parse(uri), selection);
}

async function showFile(uri: vscode.Uri, selection?: vscode.Range): Promise<void> {
  try {
    await vscode.window.showTextDocument(uri, { selection });
  } catch (error) {
    const why = (await exists(uri))
      ? 'cannot be opened as text.'
      : 'does not exist. It may have been moved or deleted, or be on another branch.';
    throw new Error(`${vscode.workspace.asRelativePath(uri)} ${why}`, { cause: error });
  }
}

export const exists = (uri: vscode.Uri): Thenable<boolean> =>
  vscode.workspace.fs.stat(uri).then(Boolean, () => false);

/** Asks before a change that loses something, and says what. */
export async function confirmLoss(
  question: string,
  losses: readonly string[],
  button: string,
): Promise<void> {
  if (losses.length === 0) return;
  const detail = withoutLinks(losses.join('\n'));
  orCancel(
    await vscode.window.showWarningMessage(withoutLinks(question), { modal: true, detail }, button),
  );
}

export async function openFile(root: string, file: string): Promise<void> {
  await showFile(vscode.Uri.joinPath(vscode.Uri.file(root), file));
}

/** A folder of the workspace that has no `.flow/` yet. If each has one, any of them. */
export async function pickNewFolder(title: string): Promise<string> {
  const all = vscode.workspace.workspaceFolders ?? [];
  const taken = await Promise.all(
    all.map(async ({ uri }) => exists(vscode.Uri.joinPath(uri, '.flow'))),
  );
  const items = all
    .filter((_, index) => !taken[index])
    .map(({ name, uri: { fsPath } }) => ({
      label: withoutIcons(name),
      description: withoutIcons(fsPath),
      fsPath,
    }));
  if (all.length < 2 || items.length === 0) return pickFolder();
  return orCancel(await vscode.window.showQuickPick(items, { title })).fsPath;
}

export async function pickFolder(): Promise<string> {
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Error('Open a folder first.');
  return (others.length === 0 ? first : orCancel(await vscode.window.showWorkspaceFolderPick())).uri
    .fsPath;
}
