import path from 'node:path';
import * as vscode from 'vscode';
import type { Outputs } from '../../core/protocol';
import type { Invocation } from '../invocation';
import type { Previews } from '../previews';
import { orCancel, reveal, withoutIcons, withoutLinks } from '../prompts';
import type { Commands } from './register';

type Why = Outputs['why'];

interface Item extends vscode.QuickPickItem {
  readonly file?: string | null;
  readonly line?: number | null;
  readonly commit?: Why['commits'][number];
}

export const whyCommands = (previews: Previews): Commands => ({
  why: (invocation) => showWhy(invocation, previews, true),
  whyFile: (invocation) => showWhy(invocation, previews, false),
});

async function showWhy(invocation: Invocation, previews: Previews, ofLine: boolean): Promise<void> {
  const { server, file: uri } = invocation;
  if (uri?.scheme !== 'file') throw new Error('Open a file of the project first.');
  const editor = vscode.window.activeTextEditor;
  const { document, selection } = editor?.document.uri.toString() === uri.toString() ? editor : {};
  const input = {
    file: uri.fsPath,
    line: ofLine && document && selection ? lineAt(document, selection.active) : undefined,
    text: document?.isDirty ? document.getText() : undefined,
  };
  const why = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Reading the history' },
    () => server.operate({ cwd: path.dirname(uri.fsPath), name: 'why', input, dryRun: true }),
  );
  const items = itemsOf(why);
  if (items.length === 0)
    return void vscode.window.showInformationMessage(withoutLinks(why.note ?? ''));

  const more = why.omitted > 0 ? `${why.omitted} weaker links are left out.` : undefined;
  const { file, line, commit } = orCancel(
    await vscode.window.showQuickPick(items, {
      title: withoutIcons(`Why ${why.file}${why.line ? `:${why.line}` : ''} is here`),
      placeHolder: why.note ?? more ?? 'Choose a row to open it',
      matchOnDescription: true,
    }),
  );
  if (commit) {
    await previews.showCommit(why.root, commit.id, commit.file);
  } else if (file) {
    const target = vscode.Uri.file(path.join(why.root, file)).toString();
    await reveal({ uri: target, line: (line ?? 1) - 1, character: 0 });
  }
}

/** An editor shows an empty line after the last line break, which git does not count. */
const lineAt = (document: vscode.TextDocument, { line }: vscode.Position) =>
  line === document.lineCount - 1 && document.lineAt(line).text === ''
    ? line || undefined
    : line + 1;

function itemsOf({ links, earlier, commits, decisions }: Why): Item[] {
  const all = [...links, ...earlier];
  const before = (link: Why['links'][number]) => (earlier.includes(link) ? ', earlier' : '');
  const row = (icon: string, label: string, description: string) => ({
    label: `$(${icon}) ${withoutIcons(label)}`,
    description: withoutIcons(description),
  });
  const groups: Record<string, Item[]> = {
    criteria: all
      .filter(({ criterion }) => criterion)
      .map((link) => ({
        ...row('checklist', `${link.criterion ?? ''} ${link.text ?? ''}`, link.spec),
        file: link.spec_file,
        line: link.spec_line,
      })),
    tasks: all.map((link) => ({
      ...row(
        link.task ? 'tasklist' : 'book',
        link.task_title ?? link.spec_title,
        `${link.task ?? link.spec}${before(link)}`,
      ),
      file: link.task_file ?? link.spec_file,
      line: link.task_line,
    })),
    commits: commits.map((commit) => ({
      ...row('git-commit', commit.subject, `${commit.id.slice(0, 7)}, ${commit.date.slice(0, 10)}`),
      commit,
    })),
    decisions: decisions.map(({ text, spec, file, line }) => ({
      ...row('law', text, spec),
      file,
      line,
    })),
  };
  return Object.entries(groups).flatMap(([label, items]) => {
    const distinct = new Map(
      items.map((item) => [`${item.label} ${item.description ?? ''}`, item]),
    );
    return items.length > 0
      ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...distinct.values()]
      : [];
  });
}
