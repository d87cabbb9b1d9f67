import * as plain from '../formats/markdown-text';

// A user's words in a pull request, where `@media` or `@types/node` would notify whoever has that name.

export const markdownText = (text: string): string => withoutMentions(plain.markdownText(text));

export const literalText = (text: string): string => withoutMentions(plain.literalText(text));

/** A backslash does not stop a mention, and a space of no width does. Code is never one. */
const withoutMentions = (markdown: string) =>
  markdown.replace(/\\.|`[^`]+`|(?<![a-z\d])@(?=[a-z\d])/gi, (match) =>
    match === '@' ? '@&#8203;' : match,
  );
