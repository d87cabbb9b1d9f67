import * as vscode from 'vscode';
import { ROWS } from '../core/protocol';
import type { Filter, Row, ViewName } from '../core/views/row';
import { iconOf } from './icons';
import type { Server } from './server';

const LABEL_WIDTH = 40;

/** One of the views. The server decides what its rows are. */
export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  filter: Filter = {};

  private lead: readonly Row[] = [];
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(
    private readonly name: ViewName,
    private readonly server: Server,
  ) {
    this.view = vscode.window.createTreeView(`specrill.${name}`, {
      treeDataProvider: this,
      showCollapseAll: name === 'specs',
    });
  }

  refresh(): void {
    this.changed.fire(undefined);
  }

  /** Rows that stand above the server's, unless those are filtered, or there are none: an empty view has its own welcome. */
  setLead(rows: readonly Row[]): void {
    if (JSON.stringify(rows) === JSON.stringify(this.lead)) return;
    this.lead = rows;
    this.refresh();
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (!(await this.server.isInUse())) return [];
    const rows = await this.server.request(ROWS, {
      view: this.name,
      path: parent?.path ?? [],
      filter: this.filter,
    });
    const { search, show = 'all' } = this.filter;
    return parent || search || show !== 'all' || rows.length === 0 ? rows : [...this.lead, ...rows];
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const state =
      row.children === undefined ? None : row.children === 'expanded' ? Expanded : Collapsed;
    // A long label would push the row's state out of sight. The tooltip has all of it.
    const isLong = row.description && row.label.length > LABEL_WIDTH;
    const label = isLong
      ? `${Array.from(row.label)
          .slice(0, LABEL_WIDTH - 1)
          .join('')
          .trimEnd()}…`
      : row.label;
    const command = row.command ?? (row.destination && 'specrill.open');
    return Object.assign(new vscode.TreeItem(label, state), {
      // A row that gains children must not keep the state that it had without them.
      id: JSON.stringify([row.path, state !== None]),
      description: row.description,
      tooltip: row.tooltip ?? row.label,
      iconPath: iconOf(row),
      contextValue: row.context,
      command: command && { command, title: 'Open', arguments: [row] },
    });
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}
