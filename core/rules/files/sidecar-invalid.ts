import { replace } from '../../base/edits';
import { quote } from '../../base/prose';
import { locateValue, type JsonRecord } from '../../formats/json';
import { readSpecSidecar, readStateFile, readTaskSidecar } from '../../dialects/flow/sidecars';
import type { SourceFile } from '../../workspace/source-file';
import type { Report, Rule } from '../engine/rule';

export const sidecarInvalid: Rule = {
  id: 'sidecar-invalid',
  severity: 'error',
  summary: 'A sidecar or runtime state file is not JSON, or has the wrong shape.',
  *check({ spec }) {
    if (spec.exists) {
      yield* problems(spec.sidecar, readSpecSidecar, 'Correct it, or restore the file from git.');
      yield* mismatch(spec.sidecar, 'id', spec.record?.id, spec.id);
    }
    for (const { id, sidecar, state, record } of spec.tasks) {
      yield* problems(sidecar, readTaskSidecar, 'Correct it, or restore the file from git.');
      yield* problems(
        state,
        readStateFile,
        "The task's status is unknown until this runtime state file is corrected or deleted.",
      );
      yield* mismatch(sidecar, 'id', record?.id, id);
      yield* mismatch(
        sidecar,
        record?.spec ? 'spec' : 'epic',
        record?.spec ?? record?.epic,
        spec.id,
      );
    }
  },
};

function problems(
  file: SourceFile | undefined,
  read: (file: SourceFile) => JsonRecord<unknown>,
  advice: string,
): Report[] {
  return file
    ? read(file).problems.map(({ span, message }) => ({
        file,
        span,
        message: `${message}. ${advice}`,
      }))
    : [];
}

function mismatch(
  file: SourceFile | undefined,
  key: string,
  found: string | null | undefined,
  expected: string,
): Report[] {
  if (!file || typeof found !== 'string' || found === expected) return [];
  const span = locateValue(file.text, [key]);
  return [
    {
      file,
      span,
      message: `"${key}" is ${quote(found)}, and the file's name says ${expected}. Make them agree.`,
      fixes: () => [
        {
          title: `Change to ${expected}`,
          safe: false,
          changes: [file.edit([replace(span, expected)])],
        },
      ],
    },
  ];
}
