import * as vscode from 'vscode';
import type { CriterionItem, SpecItem } from '../../core/views/testing';
import type { ProjectNames } from '../project-names';
import { withoutIcons } from '../prompts';

export interface Entry {
  readonly item: vscode.TestItem;
  readonly spec: SpecItem;
  readonly criterion: CriterionItem;
}

/** The tree of specs and criteria, and the result that each criterion shows. */
export class CriteriaItems implements vscode.Disposable {
  private entries = new Map<vscode.TestItem, Entry>();
  /** The result that the editor was last given for an item. */
  private readonly shown = new WeakMap<vscode.TestItem, string>();
  private readonly outdated = new WeakSet<vscode.TestItem>();

  constructor(private readonly controller: vscode.TestController) {}

  update(specs: readonly SpecItem[], names: ProjectNames): void {
    const entries = new Map<vscode.TestItem, Entry>();
    const tops = specs.map((spec) => {
      const uri = uriOf(spec, spec.file);
      const folder = names.of(spec.root);
      const description = [folder, spec.description].filter(Boolean).join(' · ');
      const top = this.place(this.controller.items, uri.toString(), uri, { ...spec, description });
      const children = spec.criteria.map((criterion) => {
        const item = this.place(
          top.children,
          criterion.id,
          uriOf(spec, criterion.file ?? spec.file),
          criterion,
        );
        entries.set(item, { item, spec, criterion });
        return item;
      });
      top.children.replace(children);
      return top;
    });
    this.controller.items.replace(tops);
    this.entries = entries;
  }

  chosenBy({ include, exclude = [] }: vscode.TestRunRequest): Entry[] {
    const isIn = (some: readonly vscode.TestItem[], item: vscode.TestItem) =>
      some.some((each) => each === item || each === item.parent);
    return [...this.entries.values()].filter(
      ({ item }) => (!include || isIn(include, item)) && !isIn(exclude, item),
    );
  }

  /** Shows the results that the editor lacks, such as those from the CLI or an agent. */
  showResults(): void {
    const news = this.news();
    if (news.length > 0) {
      const request = new vscode.TestRunRequest(news, undefined, undefined, false, true);
      const run = this.controller.createTestRun(request, 'Stored results', false);
      for (const item of news) this.report(run, item);
      run.end();
    }
    this.markOutdated();
  }

  /** The items whose result is not the one that the editor has. */
  news(): vscode.TestItem[] {
    return [...this.entries.values()]
      .filter(
        ({ item, criterion }) =>
          resultOf(criterion) !== (this.shown.get(item) ?? '') ||
          (this.outdated.has(item) && criterion.proof !== 'stale'),
      )
      .map(({ item }) => item);
  }

  /**
   * Gives the item's present proof as its result. A claim shows as skipped. So does a pass that is
   * stale, since VS Code leaves the green tick of an outdated result in the gutter.
   */
  report(run: vscode.TestRun, item: vscode.TestItem): void {
    const entry = this.entries.get(item);
    if (!entry) return;
    const { spec, criterion } = entry;
    const messages = criterion.failures.map(({ message, file, line }) =>
      Object.assign(new vscode.TestMessage(message), {
        location:
          file === undefined
            ? undefined
            : new vscode.Location(uriOf(spec, file), new vscode.Position(line, 0)),
      }),
    );
    run.appendOutput(`${spec.id} ${criterion.id}: ${criterion.proof}. ${criterion.reason}\r\n`);
    if (messages.length > 0) run.failed(item, messages);
    else if (criterion.proof === 'passing') run.passed(item);
    else run.skipped(item);
    this.shown.set(item, resultOf(criterion));
    this.outdated.delete(item);
  }

  /** A run that gave the item no result has blanked the earlier one, which is to be shown again. */
  forget(item: vscode.TestItem): void {
    this.shown.delete(item);
    this.outdated.delete(item);
  }

  markOutdated(): void {
    const stale = [...this.entries.values()]
      .filter(({ item, criterion }) => criterion.proof === 'stale' && !this.outdated.has(item))
      .map(({ item }) => item);
    for (const item of stale) this.outdated.add(item);
    if (stale.length > 0) this.controller.invalidateTestResults(stale);
  }

  dispose(): void {
    this.controller.dispose();
  }

  /** An item keeps its result only for as long as it is the same object. */
  private place(
    among: vscode.TestItemCollection,
    id: string,
    uri: vscode.Uri,
    { label, description, line }: { label: string; description: string; line?: number },
  ): vscode.TestItem {
    const item = among.get(id) ?? this.controller.createTestItem(id, label, uri);
    return Object.assign(item, {
      label: withoutIcons(label),
      description,
      // A spec has no place in the gutter, where its tick would speak for criteria without a test.
      range: line === undefined ? undefined : new vscode.Range(line, 0, line, 0),
    });
  }
}

/** Differs whenever the result does. Empty if no test has run. */
const resultOf = ({ at, proof, failures }: CriterionItem) =>
  at === undefined ? '' : JSON.stringify([at, failures, proof === 'passing']);

const uriOf = ({ root }: SpecItem, file: string) =>
  vscode.Uri.joinPath(vscode.Uri.file(root), file);
