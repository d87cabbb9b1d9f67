import * as vscode from 'vscode';
import type { Row } from '../core/views/row';
import { itemOf, orCancel } from './prompts';

/** A quick pick that shows `initial` until something is typed, and then what `find` returns for it. */
export async function pickFound(
  title: string,
  initial: readonly Row[],
  find: (text: string) => Promise<Row[]>,
): Promise<Row> {
  const picker = vscode.window.createQuickPick<ReturnType<typeof itemOf>>();
  // VS Code would sort by label. It has long had this switch, though not in its typings.
  Object.assign(picker, { title, sortByLabel: false, placeholder: 'An id, or some words' });
  let shown = '';
  const show = (rows: readonly Row[]) =>
    (picker.items = rows.map((row) => ({ ...itemOf(row), alwaysShow: true })));

  /** One request at a time, so that fast typing queues no searches. */
  async function catchUp(): Promise<void> {
    picker.busy = true;
    while (shown !== picker.value) {
      const text = picker.value;
      const rows = text.trim() === '' ? initial : await find(text);
      if (text !== picker.value) continue;
      show(rows);
      shown = text;
    }
    picker.busy = false;
  }

  try {
    return orCancel(
      await new Promise<Row | undefined>((resolve, reject) => {
        let pending: Promise<void> | undefined;
        picker.onDidChangeValue(() => {
          pending ??= catchUp()
            .catch(reject)
            .finally(() => (pending = undefined));
        });
        picker.onDidAccept(async () => {
          // Enter before the results are in means the best of them.
          const [chosen] = pending ? await pending.then(() => picker.items) : picker.selectedItems;
          if (chosen) resolve(chosen.row);
        });
        picker.onDidHide(() => resolve(undefined));
        show(initial);
        picker.show();
      }),
    );
  } finally {
    picker.dispose();
  }
}
