import { counted, listed } from '../../base/prose';
import { hiddenOf, type Hidden } from '../../specs/criteria/hidden';
import type { Rule } from '../engine/rule';

export const criterionHidden: Rule = {
  id: 'criterion-hidden',
  severity: 'warning',
  summary: 'A stray heading, an open fence or an open comment cuts criteria off.',
  *check({ body }) {
    if (!body) return;
    for (const hidden of hiddenOf(body)) {
      const { cause, span, edits } = hidden;
      const { reason, advice, fix } = WORDING[cause];
      yield {
        file: body,
        span,
        message: `${reason}, so ${namesOf(hidden)} not read. ${advice}`,
        // Only the author knows that they are meant as criteria, and where a block was to end.
        fixes: () =>
          fix && edits.length > 0 ? [{ title: fix, safe: false, changes: [body.edit(edits)] }] : [],
      };
    }
  },
};

const WORDING: Record<Hidden['cause'], { reason: string; advice: string; fix?: string }> = {
  heading: {
    reason: 'This heading is outside the acceptance criteria',
    advice: 'Make it a subheading, or move the criteria above it.',
    fix: 'Keep what follows among the criteria',
  },
  section: {
    reason: 'This is outside the acceptance criteria',
    advice: 'Move the text there.',
  },
  fence: { reason: 'This fence is never closed', advice: 'Close it.', fix: 'Close the fence' },
  comment: {
    reason: 'This comment is never closed',
    advice: 'Close it with "-->".',
    fix: 'Close the comment',
  },
};

function namesOf({ ids, unnumbered }: Hidden): string {
  const others =
    unnumbered > 0 ? [counted(unnumbered, 'unnumbered criterion', 'unnumbered criteria')] : [];
  return `${listed([...ids, ...others])} ${ids.length + unnumbered === 1 ? 'is' : 'are'}`;
}
