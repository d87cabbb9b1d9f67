/** What a preview shows. The page keeps it, so that the preview comes back after a reload. */
export type PreviewSource = PrSource | ReportSource;

export interface PrSource {
  readonly kind: 'pr';
  readonly root: string;
  readonly spec: string;
}

export interface ReportSource {
  readonly kind: 'report';
  readonly root: string;
  readonly name: string;
  readonly markdown: string;
  /** In milliseconds since 1970. */
  readonly madeAt: number;
  /** The id of the command that makes it. */
  readonly command: string;
}

/** The strip above a preview's text. Everything in it is plain text. */
export interface Bar {
  readonly lead: string;
  /** A pull request's branch and base. */
  readonly route?: readonly [string, string];
  readonly notice?: { readonly text: string; readonly tone: 'plain' | 'warning' | 'good' };
  /** `token` comes back with a click, and says what was on the page then. Without one, the button is off. */
  readonly button?: { readonly label: string; readonly token?: string; readonly quiet?: boolean };
}

/** To the page, once it is ready and after each change. */
export interface ToPreview {
  readonly source: PreviewSource;
  readonly bar: Bar;
  readonly html: string;
}

export type FromPreview =
  { type: 'ready' } | { type: 'open'; file: string } | { type: 'press'; token: string };

export interface PreviewState {
  readonly source: PreviewSource;
  readonly top: number;
}
