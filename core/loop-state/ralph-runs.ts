import path from 'node:path';
import { findStats } from '../host/files';
import { RALPH_RUNS } from '../workspace/layout';
import { loadFile, subfoldersOf } from '../workspace/loose-files';

export interface RalphRun {
  readonly id: string;
  readonly folder: string;
  /** The last value of each `key=value` in its progress file. */
  readonly fields: Readonly<Record<string, string | undefined>>;
  /** A run that crashed looks unfinished for ever. */
  readonly finished: boolean;
  readonly paused: boolean;
  readonly stopped: boolean;
  readonly updated: Date;
}

/** Oldest first. */
export function loadRalphRuns(root: string): RalphRun[] {
  return subfoldersOf(root, RALPH_RUNS).flatMap((folder) => {
    const stats = (name: string) => findStats(path.join(root, folder, name));
    const updated = stats('progress.txt')?.mtime;
    if (!updated) return [];
    const text = loadFile(root, `${folder}/progress.txt`)?.text ?? '';
    // Several pairs may share a line. Raw log lines follow them, and do not start with one.
    const pairs = (text.match(/^\w+=.*/gm) ?? []).flatMap((line) => [
      ...line.matchAll(/(\w+)=(.*?)(?=\s+\w+=|\s*$)/g),
    ]);
    const fields: RalphRun['fields'] = Object.fromEntries(
      pairs.map(([, key = '', value = '']) => [key === 'epic' ? 'spec' : key, value || undefined]),
    );
    const finished = fields.completion_reason !== undefined && fields.promise === 'COMPLETE';
    return [
      {
        id: path.basename(folder),
        folder,
        fields,
        finished,
        updated,
        paused: !!stats('PAUSE'),
        stopped: !!stats('STOP'),
      },
    ];
  });
}
