import type { Row } from '../core/views/row';

type Path = Row['path'];

/**
 * The rows that a tree has been given. While VS Code redraws a tree, a click on a row's button reaches
 * its command without the row. So a tree is redrawn only if it has changed, and from rows already here.
 */
export class RowCache {
  private given = new Map<string, { path: Path; rows: Promise<Row[]> }>();
  private ready = new Map<string, Row[]>();
  private isChecking = false;
  private isDue = false;

  constructor(
    private readonly fetch: (path: Path) => Promise<Row[]>,
    private readonly redraw: () => void,
  ) {}

  rowsAt(path: Path): Promise<Row[]> {
    const key = JSON.stringify(path);
    const ready = this.ready.get(key);
    const rows = ready ? Promise.resolve(ready) : this.fetch(path);
    this.given.set(key, { path, rows });
    return rows;
  }

  /** Redraws at once, from these rows or else from new ones. */
  reset(ready = new Map<string, Row[]>()): void {
    this.given = new Map();
    this.ready = ready;
    this.redraw();
  }

  /** Redraws if any row has changed. One check runs at a time, and the last call always gets one. */
  async check(): Promise<void> {
    this.isDue = true;
    if (this.isChecking) return;
    this.isChecking = true;
    while (this.isDue) {
      this.isDue = false;
      // The redraw asks again, and shows the error if it stays.
      await this.compare().catch(() => this.reset());
    }
    this.isChecking = false;
  }

  private async compare(): Promise<void> {
    const { given } = this;
    this.ready = new Map();
    const all = await Promise.all(
      [...given].map(async ([key, { path, rows }]) => {
        const [before, now] = await Promise.all([rows, this.fetch(path)]);
        return { key, now, isSame: JSON.stringify(before) === JSON.stringify(now) };
      }),
    );
    if (given === this.given && all.some(({ isSame }) => !isSame))
      this.reset(new Map(all.map(({ key, now }) => [key, now])));
  }
}
