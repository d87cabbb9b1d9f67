import { CONFIG_FILE } from '../workspace/layout';
import type { Snapshot } from '../workspace/snapshot';
import { parsedConfigOf, readObjectFile, requireConfigSection, storedConfig } from './flow-config';

/** Spares the schema where the key is not used, since `next` asks this. */
const mentionsApproval = (snapshot: Snapshot) =>
  /"(?:spec|approval)"/.test(snapshot.file(CONFIG_FILE)?.text ?? '');

export const findApprovalProblem = (snapshot: Snapshot) =>
  mentionsApproval(snapshot)
    ? parsedConfigOf(snapshot).problems.find(({ key }) => key.split('.')[0] === 'spec')
    : undefined;

/** `spec.approval` is `pr`, or cannot be read: a slip in the file must not lift the requirement. */
export const approvesByPr = (snapshot: Snapshot): boolean =>
  mentionsApproval(snapshot) &&
  (!readObjectFile(snapshot.file(CONFIG_FILE)).raw ||
    findApprovalProblem(snapshot) !== undefined ||
    parsedConfigOf(snapshot).config.spec.approval === 'pr');

export function requireApprovalMode(snapshot: Snapshot): 'local' | 'pr' {
  if (!mentionsApproval(snapshot)) return 'local';
  storedConfig(snapshot);
  return requireConfigSection(parsedConfigOf(snapshot), 'spec').approval;
}
