import path from 'node:path';
import { isFolder, listFolder, readContent } from '../host/files';
import { isSpecKitText } from './spec-kit-text';

// Where the formats other than `.flow/` keep their specs, a folder for each spec.

export const KIRO_SPECS = '.kiro/specs';
export const SPEC_KIT_SPECS = 'specs';
/** Spec Kit's own templates and scripts, beside its specs. */
export const SPEC_KIT_HOME = '.specify';
export const OPENSPEC = 'openspec';

export interface SpecFolder {
  /** Relative to the root. */
  readonly path: string;
  /** Matches the root-relative folders below it whose files count. */
  readonly within: RegExp;
  readonly names: RegExp;
  /** Whether the folder, given by its absolute path, makes its root a project. */
  readonly isInUse: (folder: string) => boolean;
}

export const SPEC_FOLDERS: readonly SpecFolder[] = [
  {
    path: KIRO_SPECS,
    within: /^\.kiro\/specs\/[^/]+$/,
    names: /^(?:(?:requirements|bugfix|design|tasks)\.md|spec\.json)$/i,
    isInUse: (folder) => subfolders(folder).length > 0,
  },
  {
    path: SPEC_KIT_SPECS,
    within: /^specs\/\d[^/]*$/,
    names: /^(?:spec|plan|tasks)\.md$/i,
    isInUse: (folder) =>
      subfolders(folder).some(
        (name) =>
          /^\d/.test(name) &&
          (isFolder(path.join(folder, '..', SPEC_KIT_HOME)) ||
            isSpecKitText(readContent(path.join(folder, name, 'spec.md')).text)),
      ),
  },
  {
    path: OPENSPEC,
    within: /^openspec\/(?:specs|changes)(?:\/.+)?$/,
    names: /^(?:spec|proposal|design|tasks)\.md$/i,
    isInUse: (folder) => ['specs', 'changes'].some((name) => isFolder(path.join(folder, name))),
  },
];

const subfolders = (folder: string) =>
  isFolder(folder)
    ? listFolder(folder).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []))
    : [];
