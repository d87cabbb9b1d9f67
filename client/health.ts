import * as vscode from 'vscode';
import { PROJECT_FILES, SPEC_KIT_FILES } from './projects';
import type { Server } from './server';

/** The server's state, in the language status of a project's files. */
export function showHealth(server: Server): vscode.Disposable {
  const item = vscode.languages.createLanguageStatusItem('specrill.health', PROJECT_FILES);
  const showLog = { command: 'specrill.showLog', title: 'Show Log' };
  Object.assign(item, { name: 'Specrill', text: 'Specrill', busy: true, command: showLog });

  const subscription = server.onHealth((health) => {
    const notChecked = health?.projects.find((project) => project.notChecked)?.notChecked;
    const { Error, Warning, Information } = vscode.LanguageStatusSeverity;
    if (health)
      item.selector = [
        ...PROJECT_FILES,
        ...health.projects.map(({ root }) => ({
          pattern: new vscode.RelativePattern(root, SPEC_KIT_FILES),
        })),
      ];
    item.busy = false;
    item.severity = !health ? Error : notChecked ? Warning : Information;
    item.detail = !health
      ? 'The language server has stopped'
      : notChecked
        ? `Renumbering is not fully checked: ${notChecked}`
        : 'Checking as you type';
    item.command = health ? showLog : { command: 'specrill.restart', title: 'Restart' };
  });
  return vscode.Disposable.from(item, subscription);
}
