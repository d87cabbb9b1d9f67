const [OPEN, CLOSE] = ['<!-- flow:deps -->', '<!-- /flow:deps -->'];

export interface SplitBody {
  /** The body in the form that is hashed and merged. */
  readonly text: string;
  /** With its markers, or empty. */
  readonly block: string;
}

/** Nothing if the markers are repeated or unbalanced. One inside a line is only a mention. */
export function splitBody(body: string): SplitBody | undefined {
  const markers = [...body.matchAll(/^<!-- \/?flow:deps -->(?=[ \t]*$)/gm)];
  const [open, close] = markers;
  if (!open) return { text: withoutFinalBreaks(body), block: '' };
  if (markers.length !== 2 || open[0] !== OPEN || close?.[0] !== CLOSE) return undefined;
  const end = close.index + CLOSE.length;
  return {
    text: withoutFinalBreaks(body.slice(0, open.index) + body.slice(end)),
    block: body.slice(open.index, end),
  };
}

export const joinBody = ({ text, block }: SplitBody): string =>
  [text, block].filter(Boolean).join('\n\n');

export const renderBlock = (identifiers: readonly string[]): string =>
  identifiers.length > 0 ? `${OPEN}\n**Blocked by:** ${identifiers.join(', ')}\n${CLOSE}` : '';

function withoutFinalBreaks(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n') end--;
  return text.slice(0, end);
}
