import { markdownText } from '../../formats/markdown-text';
import { renderMarker } from '../../specs/questions/markers';
import type { Comment } from '../tracker';
import { comparable } from './sync-log';
import { withoutIssueTags } from './units';

/** A comment, with what its marker says. `text` is the rest. */
export type ParsedComment = Comment & { readonly text: string } & (
    | { readonly kind: 'person' }
    | { readonly kind: 'ours'; readonly marker: string }
    | { readonly kind: 'question' | 'answer'; readonly id: string }
  );

const OURS = /^\s*\\?<!--\s*flow-next:(sync|status|question)\b([^>]{0,1000})-->/;
// People may leave out the comment's delimiters, which some editors will not let them type.
const ANSWER =
  /(?:\\?<!--\s{0,9}|^\s*(?:`|\{\{)?)flow-next:answer\s+id=([\w.:-]*\w)(?:\s{0,9}--\\?>|`|\}\})?/;

export function parseComment(comment: Comment): ParsedComment {
  const body = withoutIssueTags(comment.body);
  const ours = OURS.exec(body);
  const answer = ours ? undefined : ANSWER.exec(body);
  const text = body.replace((ours ?? answer)?.[0] ?? '', '').trim();
  const asked = ours?.[1] === 'question' && /\bid=([\w.:-]*\w)/.exec(ours[2] ?? '')?.[1];
  if (asked) return { ...comment, text, kind: 'question', id: asked };
  if (ours) return { ...comment, text, kind: 'ours', marker: comparable(ours[0]) };
  if (answer?.[1] && text !== '') return { ...comment, text, kind: 'answer', id: answer[1] };
  return { ...comment, text, kind: 'person' };
}

/** The newest marker for an id decides. */
export const latestOn = (
  comments: readonly ParsedComment[],
  id: string,
): ParsedComment | undefined =>
  comments.findLast((comment) => 'id' in comment && comment.id === id);

/** What people wrote, without pasted copies of our own comments. */
export function byPeople(comments: readonly ParsedComment[]): ParsedComment[] {
  const ours = new Set(
    comments
      .filter(({ kind }) => kind === 'ours' || kind === 'question')
      .map(({ text }) => comparable(text)),
  );
  return comments.filter(
    ({ kind, text }) =>
      (kind === 'person' || kind === 'answer') &&
      text !== '' &&
      !ours.has(comparable(text)) &&
      !/^Flow-Next PR: \S+$/.test(text),
  );
}

export const syncMarker = (issue: string, spec: string, event: string, evidence: string): string =>
  `<!-- flow-next:sync issue=${issue} spec=${spec} evt=${event} evidence=${evidence.replace(/[\s>]/g, '_')} -->`;

export const isPosted = (comments: readonly ParsedComment[], marker: string): boolean =>
  comments.some((comment) => comment.kind === 'ours' && comment.marker === comparable(marker));

export const renderQuestion = (id: string, text: string): string =>
  `${renderMarker('question', id, 'open')}\n\n${markdownText(text)}\n\nTo answer, start a comment with \`flow-next:answer id=${id}\`.`;

export const renderAnswer = (id: string, text: string): string =>
  `${renderMarker('answer', id, 'answered')}\n\n${markdownText(text)}`;
