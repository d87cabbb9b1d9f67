import { withoutClosing } from '../base/closing-words';
import * as plain from '../formats/markdown-text';

// A user's words in a pull request, where `@media` or `@types/node` would notify whoever has that name,
// and "Closes #7" would close that issue.

export const markdownText = (text: string): string => inert(plain.markdownText(text));

export const literalText = (text: string): string => inert(plain.literalText(text));

export const cellText = (text: string, limit: number): string => inert(plain.cellText(text, limit));

export const codeSpan = (text: string): string => withoutClosing(plain.codeSpan(text));

const inert = (markdown: string) => withoutClosing(withoutMentions(markdown));

/** A backslash does not stop a mention, and a space of no width does. Code is never one. */
const withoutMentions = (markdown: string) =>
  markdown.replace(/\\.|`[^`]+`|(?<![a-z\d])@(?=[a-z\d])/gi, (match) =>
    match === '@' ? '@&#8203;' : match,
  );
