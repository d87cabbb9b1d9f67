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

export async function askText(
  title: string,
  prompt: string,
  options: { optional?: boolean; value?: string; password?: boolean } = {},
): Promise<string> {
  const validateInput = (text: string) =>
    options.optional || text.trim() !== ''
      ? undefined
      : 'Enter a value, or press Escape to cancel.';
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
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection });
}

export async function openFile(root: string, file: string): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.joinPath(vscode.Uri.file(root), file));
}

export async function pickFolder(): Promise<string> {
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Error('Open a folder first.');
  return (others.length === 0 ? first : orCancel(await vscode.window.showWorkspaceFolderPick())).uri
    .fsPath;
}
