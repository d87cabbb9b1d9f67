import { spanAt } from '../../base/text';
import { eachUnreadableFile } from '../engine/files';
import type { Rule } from '../engine/rule';

export const fileTooLarge: Rule = {
  id: 'file-too-large',
  severity: 'error',
  summary: 'A file is over 5 MB.',
  ...eachUnreadableFile((file) =>
    file.problem?.kind === 'too-large'
      ? [
          {
            file,
            span: spanAt(0, 0),
            message:
              'This file is over 5 MB, so it is not read. Move logs and data out of it, and link to them.',
          },
        ]
      : [],
  ),
};
