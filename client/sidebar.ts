import * as vscode from 'vscode';
import { SUMMARY } from '../core/protocol';
import type { Filter, Summary } from '../core/views/row';
import { registerCommand } from './commands/register';
import { withoutIcons } from './prompts';
import { ScopeMarks } from './scope-marks';
import type { Server } from './server';
import { showBadges, Tree } from './tree';

const FILTER_LABELS: Record<NonNullable<Filter['show']>, string> = {
  all: 'All specs',
  open: 'Open',
  ready: 'Marked ready',
  active: 'With a task in progress',
  blocked: 'Blocked or waiting for an answer',
};

const LOOP_POLL_MS = 5000;

/** The views and the status bar items, kept up with the server. */
export function showSidebar(server: Server): vscode.Disposable {
  const specs = new Tree('specs', server);
  const inbox = new Tree('inbox', server);
  const trees = [specs, inbox, new Tree('receipts', server), new Tree('knowledge', server)];
  const marks = new ScopeMarks();
  const { Left } = vscode.StatusBarAlignment;
  const item = vscode.window.createStatusBarItem('specrill.status', Left, 1);
  item.name = 'Specrill';
  const next = vscode.window.createStatusBarItem('specrill.step', Left, 0);
  next.name = 'Specrill: Next Step';

  let timer: NodeJS.Timeout | undefined;
  const refresh = () =>
    void redraw().catch((error: unknown) => {
      item.hide();
      next.hide();
      server.logError('Updating the sidebar failed.', error);
    });

  async function redraw(): Promise<void> {
    for (const tree of trees) tree.refresh();
    const { uses, waiting, status, steps, outOfScope } = await server.request(SUMMARY, {});
    marks.show(outOfScope);
    // A loop that is killed changes no file, so nothing else would stop the spinner.
    clearTimeout(timer);
    if (uses.loopRunning) timer = setTimeout(refresh, LOOP_POLL_MS);
    for (const [name, value] of Object.entries(uses)) await setContext(name, value);
    inbox.view.badge =
      waiting > 0 ? { value: waiting, tooltip: `${waiting} waiting for you` } : undefined;
    specs.setLead(steps);
    show(item, status, status?.subject ? 'specrill.goTo' : 'specrill.showVerdicts');
    const step = steps.find(({ attention }) => attention) ?? steps[0];
    // One highlight is enough.
    const calm = step && status?.attention ? { ...step, attention: false } : step;
    show(next, calm, 'specrill.doNextStep');
  }

  async function setFilter(change: Filter): Promise<void> {
    const { search, show = 'all' } = (specs.filter = { ...specs.filter, ...change });
    specs.view.description = [show === 'all' ? '' : FILTER_LABELS[show], search && `"${search}"`]
      .filter(Boolean)
      .join(', ');
    await setContext('filtered', specs.view.description !== '');
    specs.refresh();
  }

  return vscode.Disposable.from(
    ...trees,
    item,
    next,
    marks,
    showBadges(),
    server.onChange(refresh),
    { dispose: () => clearTimeout(timer) },
    registerCommand(server, 'specrill.search', async () => {
      const search = await vscode.window.showInputBox({
        title: 'Search specs',
        prompt: 'Words to find in ids, titles, criteria and tasks',
        value: specs.filter.search,
      });
      if (search !== undefined) await setFilter({ search });
    }),
    registerCommand(server, 'specrill.filter', async () => {
      const choices = Object.entries(FILTER_LABELS).map(([show, label]) => ({
        label,
        show: show as Filter['show'],
      }));
      const choice = await vscode.window.showQuickPick(choices, { title: 'Filter specs' });
      if (choice) await setFilter({ show: choice.show });
    }),
    registerCommand(server, 'specrill.clearFilter', () => setFilter({ search: '', show: 'all' })),
  );
}

function show(item: vscode.StatusBarItem, status: Summary['status'], command: string): void {
  if (!status) return item.hide();
  item.text = `$(${status.icon}) ${withoutIcons(status.label)}`;
  item.tooltip = status.tooltip;
  item.backgroundColor = status.attention
    ? new vscode.ThemeColor('statusBarItem.warningBackground')
    : undefined;
  item.command = { command, title: status.label, arguments: [status] };
  item.show();
}

const setContext = (name: string, value: boolean) =>
  vscode.commands.executeCommand('setContext', `specrill.${name}`, value);
