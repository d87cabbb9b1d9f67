import { eachUnreadableFile } from '../engine/files';
import type { Rule } from '../engine/rule';

export const mergeConflict: Rule = {
  id: 'merge-conflict',
  severity: 'error',
  summary: 'A file holds git conflict markers.',
  ...eachUnreadableFile((file) =>
    file.conflicts.map((span) => ({
      file,
      span,
      message:
        'Resolve this merge conflict. Until then the file is neither checked nor written to.',
    })),
  ),
};
