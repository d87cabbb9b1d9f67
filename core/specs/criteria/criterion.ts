import type { Span } from '../../base/text';
import type { ReadLabel } from './criterion-label';
import { isTombstone } from './tombstones';

const SOURCE_TAG = /\[(user|paraphrase|inferred|strategy:[^[\]]*)\]\.?$/i;

/** Its words are read on first use: of a closed spec, most checks want only the ids. */
export class Criterion {
  private words: { text: string; source: string | undefined; retired: boolean } | undefined;

  constructor(
    readonly id: string,
    readonly idSpan: Span,
    /** The whole entry: wrapped lines, sub-bullets and further paragraphs. */
    readonly span: Span,
    /** Absent for a criterion that only a coverage table defines, and outside `.flow/`. */
    readonly label: ReadLabel | undefined,
    private readonly written: () => string,
    readonly scenarios: readonly Scenario[] = [],
  ) {}

  /** On one line, without the label and the source tag. */
  get text(): string {
    return this.read().text;
  }

  /** `user`, `paraphrase`, `inferred` or `strategy:…`. */
  get source(): string | undefined {
    return this.read().source;
  }

  get retired(): boolean {
    return this.read().retired;
  }

  private read() {
    if (this.words) return this.words;
    const { text, source } = splitSourceTag(this.written());
    const struck = this.label?.emphasis.includes('~~') ?? false;
    return (this.words = { text, source, retired: struck || isTombstone(text) });
  }
}

/** A named example under a criterion. */
export interface Scenario {
  readonly name: string;
  /** With its heading. */
  readonly span: Span;
}

/** A numbered heading that a task can cite whole, such as a requirement or a user story. */
export interface Group {
  readonly id: string;
  readonly title: string;
  readonly idSpan: Span;
  /** From its heading to the end of its section. */
  readonly span: Span;
  readonly criteria: readonly Criterion[];
  /** It describes what is so today, as a bugfix spec's defect does. */
  readonly needsNoTask?: boolean;
}

export function splitSourceTag(written: string): { text: string; source: string | undefined } {
  const tag = SOURCE_TAG.exec(written.slice(-200));
  return { text: tag ? written.slice(0, -tag[0].length).trimEnd() : written, source: tag?.[1] };
}
