import * as vscode from 'vscode';
import { ROWS } from '../core/protocol';
import type { Filter, Row, ViewName } from '../core/views/row';
import { iconOf } from './icons';
import { RowCache } from './row-cache';
import type { Server } from './server';

const LABEL_WIDTH = 40;
const BADGE_SCHEME = 'specrill-row';

/** One of the views. The server decides what its rows are. */
export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly view: vscode.TreeView<Row>;
  filter: Filter = {};

  /** What the person folded or unfolded, by path. VS Code forgets it when a row moves to another group. */
  private readonly unfolded = new Map<string, boolean>();
  private readonly ids = new WeakMap<Row, string>();
  private lead: readonly Row[] = [];
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly cache = new RowCache(
    (path) => this.fetch(path),
    () => this.changed.fire(undefined),
  );

  constructor(
    private readonly name: ViewName,
    private readonly server: Server,
  ) {
    this.view = vscode.window.createTreeView(`specrill.${name}`, {
      treeDataProvider: this,
      showCollapseAll: name === 'specs',
    });
    this.view.onDidExpandElement(({ element }) => this.unfolded.set(this.keyOf(element), true));
    this.view.onDidCollapseElement(({ element }) => this.unfolded.set(this.keyOf(element), false));
  }

  refresh(): void {
    void this.cache.check();
  }

  /** Rows that stand above the server's, unless those are filtered, or there are none: an empty view has its own welcome. */
  setLead(rows: readonly Row[]): void {
    if (JSON.stringify(rows) === JSON.stringify(this.lead)) return;
    this.lead = rows;
    this.refresh();
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    const rows = await this.cache.rowsAt(parent?.path ?? []);
    // A row that changes group may be in both for a moment, and VS Code refuses a repeated id.
    const above = parent ? (this.ids.get(parent) ?? '') : '';
    for (const row of rows) this.ids.set(row, above + this.keyOf(row));
    return rows;
  }

  private async fetch(path: Row['path']): Promise<Row[]> {
    if (!(await this.server.isInUse())) return [];
    const rows = await this.server.request(ROWS, { view: this.name, path, filter: this.filter });
    const { search, show = 'all' } = this.filter;
    const isPlain = path.length === 0 && !search && show === 'all' && rows.length > 0;
    return isPlain ? [...this.lead, ...rows] : rows;
  }

  /** Each search starts afresh, with its matches showing. */
  private keyOf({ path }: Row): string {
    return JSON.stringify([this.filter.search ?? '', ...path]);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const isUnfolded = this.unfolded.get(this.keyOf(row)) ?? row.children === 'expanded';
    const state = row.children === undefined ? None : isUnfolded ? Expanded : Collapsed;
    // At the default width only the start of a row shows, so its leading fact goes there.
    const description = row.description
      ?.split(' · ')
      .filter((fact) => fact !== row.lead)
      .join(' · ');
    const label = [row.lead, description ? shortened(row.label) : row.label]
      .filter(Boolean)
      .join(' · ');
    const command = row.command ?? (row.destination && 'specrill.open');
    return Object.assign(new vscode.TreeItem(label, state), {
      // A row that gains children must not keep the state that it had without them.
      id: `${this.ids.get(row) ?? this.keyOf(row)} ${String(state !== None)}`,
      description,
      tooltip: row.tooltip ?? row.label,
      iconPath: row.isHeading ? undefined : iconOf(row),
      resourceUri:
        row.badge && vscode.Uri.from({ scheme: BADGE_SCHEME, path: '/badge', query: row.badge }),
      contextValue: row.context,
      command: command && { command, title: 'Open', arguments: [row] },
    });
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

/** A long label would push the row's state out of sight. The tooltip has all of it. */
function shortened(label: string): string {
  const characters = Array.from(label);
  if (characters.length <= LABEL_WIDTH) return label;
  return `${characters
    .slice(0, LABEL_WIDTH - 1)
    .join('')
    .trimEnd()}…`;
}

/** A tree's rows can have badges only as files do, so a row with one names a file that spells it. */
export const showBadges = (): vscode.Disposable =>
  vscode.window.registerFileDecorationProvider({
    provideFileDecoration: ({ scheme, query }) =>
      scheme === BADGE_SCHEME
        ? new vscode.FileDecoration(
            query,
            query === '!' ? 'Its evidence is against it' : `${query} waiting for you`,
          )
        : undefined,
  });
