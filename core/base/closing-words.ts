// GitHub and GitLab close an issue when a merged description or commit says "Closes #7".

const KEYWORD = String.raw`clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?`;
const KEYWORDS = new RegExp(String.raw`(?<![a-z\d])(?:${KEYWORD})(?![a-z\d])`, 'gi');

/** Marks that Markdown may put between the keyword and its reference. */
const GAP = /^(?:<\/?(?:del|ins)>|[\s:*_\\[<(`])*(?:issues?\s[\s*_\\[<(`]*)?/i;

/** `#7`, `group/project#7`, `GH-7`, `[issue:7]`, or an address. */
const REFERENCE = /^(?:[\w./\\-]*#\d|g[hl]-\d|(?:issue|work\\?_item):|https?:\/\/)/i;
/** An issue of an outside tracker, such as `WOR-17`. In small letters it is one of our ids. */
const OUTSIDE_REFERENCE = /^[A-Z][A-Z\d_\\]+-\d/;

/** Longer than any project's path. */
const LOOK_AHEAD = 600;

/**
 * The text with a space of no width inside each keyword that would close an issue. It reads the same,
 * and the reference still links. Code gets it too: a squash makes a description a commit message.
 */
export const withoutClosing = (text: string): string =>
  text.replace(KEYWORDS, (keyword, at: number) => {
    const end = at + keyword.length;
    const rest = text.slice(end, end + LOOK_AHEAD).replace(GAP, '');
    return REFERENCE.test(rest) || OUTSIDE_REFERENCE.test(rest)
      ? `${keyword.slice(0, 1)}\u200b${keyword.slice(1)}`
      : keyword;
  });
