/** What a search can find. Of two equal matches, the earlier kind comes first. */
export const SEARCH_KINDS = [
  'spec',
  'topic',
  'task',
  'memory',
  'criterion',
  'answer',
  'decision',
  'question',
] as const;

export type Kind = (typeof SEARCH_KINDS)[number];
