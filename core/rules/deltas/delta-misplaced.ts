import type { Stray } from '../../specs/deltas/delta';
import type { Rule } from '../engine/rule';

export const deltaMisplaced: Rule = {
  id: 'delta-misplaced',
  severity: 'error',
  summary: 'A main spec has a delta heading, or a requirement stands where it is not read.',
  needs: 'deltas',
  check: ({ spec }) =>
    spec.strays.map(({ kind, file, span, repair }) => ({
      file,
      span,
      message: MESSAGES[kind],
      // The change can be archived all the same.
      severity: kind === 'outside-deltas' ? 'warning' : undefined,
      fixes: () =>
        repair
          ? [
              {
                title: repair.text ? `Change to "${repair.text}"` : 'Remove the heading',
                safe: false,
                changes: [file.edit([repair])],
              },
            ]
          : [],
    })),
};

const MESSAGES: Record<Stray['kind'], string> = {
  'delta-heading':
    'This heading belongs in a change. In a main spec it hides the requirements below it, and no change to this spec can be archived. Put those that hold under "## Requirements", and remove the rest.',
  'outside-requirements':
    'The requirements here are outside the first "## Requirements" section, so no change to this spec can be archived. Move them into it.',
  'outside-deltas':
    'The requirements here are under no delta heading, so archiving leaves them out. Put them under "## ADDED Requirements" or "## MODIFIED Requirements".',
  'half-rename':
    'This is half a rename, so this change cannot be archived. Write a "FROM:" line and then its "TO:" line.',
};
