import path from 'node:path';
import { Refusal } from '../../../base/errors';
import { quote } from '../../../base/prose';
import { parsedConfigOf, requireConfigSection } from '../../../config/flow-config';
import type { Project, Spec } from '../../../specs/project';

const USUAL = '.flow/evidence';

/** Where evidence is committed, from the root. Nothing if `evidence.dir` is not a folder of the project. */
export function findEvidenceRoot({ config }: Project): string | undefined {
  const folder = path.posix.normalize((config.evidence.dir ?? USUAL).replaceAll('\\', '/'));
  const leadsOut = /^\/|^\w:|(?:^|\/)\.(?:\.|git)(?:\/|$)/i.test(folder);
  return leadsOut ? undefined : folder.replace(/\/$/, '');
}

/** It is read whether or not `evidence.persist` is on: someone else may have had it on. */
export function findEvidenceFolder({
  project,
  id,
}: Pick<Spec, 'project' | 'id'>): string | undefined {
  const root = findEvidenceRoot(project);
  return root && path.posix.join(root, id);
}

/** The spec's folder if evidence is to be written there, and nothing if `evidence.persist` is off. */
export function requirePersistedFolder(spec: Spec): string | undefined {
  const { config, snapshot } = spec.project;
  if (!config.evidence.persist) return undefined;
  const { dir = '' } = requireConfigSection(parsedConfigOf(snapshot), 'evidence');
  const folder = findEvidenceFolder(spec);
  if (folder) return folder;
  throw new Refusal(
    'config-invalid',
    `evidence.dir cannot be ${quote(dir)}: it must be a relative path inside the project.`,
    'Correct it in .flow/config.json.',
  );
}
