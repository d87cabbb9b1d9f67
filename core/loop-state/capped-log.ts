/** In characters. With them a log stays small enough to open, however much a gate prints. */
const MAX_WHOLE = 1_000_000;
const MAX_TAIL = 20_000;

/** A log that keeps each of the loop's own lines. Once it is long, it keeps only the end of what each program prints. */
export class CappedLog {
  private room = MAX_WHOLE;
  private tail = '';
  private held = 0;

  constructor(private readonly append: (text: string) => void) {}

  output(text: string): void {
    const [kept, rest] = [text.slice(0, this.room), text.slice(this.room)];
    this.room -= kept.length;
    if (kept) this.append(kept);
    this.held += rest.length;
    this.tail = (this.tail + rest).slice(-MAX_TAIL);
  }

  line(text: string): void {
    const dropped = this.held - this.tail.length;
    const gap = dropped > 0 ? `\n[${dropped} characters are left out]\n` : '';
    const tail = this.tail.replace(/[^\n]$/, '$&\n');
    this.tail = '';
    this.held = 0;
    this.append(`${gap}${tail}${text}\n`);
  }
}
