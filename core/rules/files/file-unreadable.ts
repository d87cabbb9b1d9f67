import { spanAt } from '../../base/text';
import { eachUnreadableFile } from '../engine/files';
import type { Rule } from '../engine/rule';

export const fileUnreadable: Rule = {
  id: 'file-unreadable',
  severity: 'error',
  summary: 'A file is not UTF-8, cannot be opened, or links out of the project.',
  ...eachUnreadableFile((file) => {
    const { problem } = file;
    if (!problem || problem.kind === 'too-large') return [];
    return [
      {
        file,
        span: spanAt(0, 0),
        message: `This file ${problem.reason}, so it is not checked. Save it as a plain UTF-8 file in this folder.`,
      },
    ];
  }),
};
