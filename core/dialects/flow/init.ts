import path from 'node:path';
import { INITIAL_CONFIG, merged, storedConfig } from '../../config/flow-config';
import { withIgnoreBlock } from '../../config/ignore-block';
import { renderFlowJson } from '../../formats/flow-json';
import { isFolder } from '../../host/files';
import type { Project } from '../../specs/project';
import { CONFIG_LOCK } from '../../store/flowctl-locks';
import { writeRecord } from '../../store/record-write';
import { writeText } from '../../store/write';
import { CONFIG_FILE, IGNORE_FILE, MEMORY, META_FILE, SPECS, TASKS } from '../../workspace/layout';

/** Makes `.flow/`, or adds what it lacks. */
export function planInit({ root, snapshot }: Project) {
  const folders = [SPECS, TASKS, MEMORY].filter((folder) => !isFolder(path.join(root, folder)));
  const [ignore, config, stored] = [
    snapshot.file(IGNORE_FILE),
    snapshot.file(CONFIG_FILE),
    storedConfig(snapshot),
  ];
  const complete = merged(INITIAL_CONFIG, stored);
  const writes = [
    writeText(IGNORE_FILE, ignore, withIgnoreBlock(ignore?.text ?? '')),
    ...(snapshot.file(META_FILE)
      ? []
      : [writeRecord(META_FILE, undefined, { next_spec: 1, schema_version: 3 })]),
    ...(renderFlowJson(complete) === renderFlowJson(stored)
      ? []
      : [writeRecord(CONFIG_FILE, config, complete)]),
  ].filter(({ before, after }) => before !== after);
  const actions = [
    ...folders.map((folder) => `created ${path.basename(folder)}/`),
    ...writes.map(
      (write) =>
        `${write.path === IGNORE_FILE ? 'wrote' : write.before === null ? 'created' : 'completed'} ${path.basename(write.path)}`,
    ),
  ];
  const message =
    actions.length > 0 ? `Set up .flow: ${actions.join(', ')}.` : '.flow is up to date.';
  return {
    writes,
    folders,
    locks: config ? [CONFIG_LOCK] : [],
    result: { message, path: path.join(root, '.flow'), actions },
  };
}
