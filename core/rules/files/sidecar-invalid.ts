import { replace } from '../../base/edits';
import { sidecarFaultsOf } from '../../dialects/flow/sidecar-faults';
import type { Rule } from '../engine/rule';

export const sidecarInvalid: Rule = {
  id: 'sidecar-invalid',
  severity: 'error',
  summary: 'A sidecar or runtime state file is not JSON, or has the wrong shape.',
  *check({ spec }) {
    for (const { kind, file, span, message, expected } of sidecarFaultsOf(spec))
      yield expected === undefined
        ? { file, span, message: `${message}. ${ADVICE[kind]}` }
        : {
            file,
            span,
            message: `${message}. Make them agree.`,
            fixes: () => [
              {
                title: `Change to ${expected}`,
                safe: false,
                changes: [file.edit([replace(span, expected)])],
              },
            ],
          };
  },
};

const ADVICE = {
  sidecar: 'Correct it, or restore the file from git.',
  state: "The task's status is unknown until this runtime state file is corrected or deleted.",
};
