import { spanAt } from '../../base/text';
import { findTaskContent, writtenCommits } from '../../specs/task-body';
import type { Rule } from '../engine/rule';

export const evidenceUnreachable: Rule = {
  id: 'evidence-unreachable',
  severity: 'warning',
  summary: "A task's evidence cites a commit that HEAD does not contain.",
  *check({ spec, history: { unreachable } }) {
    for (const { body: file } of unreachable?.size ? spec.tasks : []) {
      for (const hash of writtenCommits(file)) {
        if (!file || !unreachable?.has(hash)) continue;
        yield {
          file,
          span: spanAt(
            file.text.indexOf(hash, findTaskContent(file, 'Evidence')?.start),
            hash.length,
          ),
          message: `HEAD does not contain ${hash}. It was probably amended, rebased or squashed. Cite the commit that replaced it.`,
        };
      }
    }
  },
};
