import * as z from 'zod';
import { compareText } from '../base/collections';
import { listed } from '../base/prose';
import { parseJsonRecord } from '../formats/json';
import { loadFolder } from '../workspace/loose-files';
import { findOverlap } from './memory/recall';

export const FEATURES = '.clawpatch/features';

const paths = z
  .array(z.union([z.string(), z.object({ path: z.string() }).transform(({ path }) => path)]))
  .default([]);
const text = z.string().nullable().default(null);

const featureSchema = z.object({
  schemaVersion: z.literal(1),
  featureId: z.string(),
  title: text,
  kind: text,
  confidence: text,
  tags: z.array(z.string()).default([]),
  updatedAt: text,
  ownedFiles: paths,
  entrypoints: paths,
});

/** The feature slices that clawpatch has mapped. Files of another version or shape are counted and skipped. */
export function loadFeatures(root: string) {
  const files = loadFolder(root, FEATURES, /\.json$/);
  const features = files
    .flatMap((file) => {
      const { value, problems } = parseJsonRecord(file.text, featureSchema);
      return value && problems.length === 0 ? [{ ...value, path: file.path }] : [];
    })
    .sort((a, b) => compareText(a.featureId, b.featureId));
  return { features, count: features.length, skipped: files.length - features.length };
}

/** The slices that own one of these paths. `last_mapped` lets the reader judge how stale each is. */
export const renderAnchoredFeatures = (root: string, paths: readonly string[]): string =>
  loadFeatures(root)
    .features.filter(({ ownedFiles, entrypoints }) =>
      [...ownedFiles, ...entrypoints].some((file) => findOverlap(file, paths)),
    )
    .map(
      ({ featureId, title, updatedAt, ownedFiles }) =>
        `${featureId}: ${title ?? 'untitled'} (last_mapped ${updatedAt ?? 'unknown'})\n  ${listed(ownedFiles, 20)}`,
    )
    .join('\n');
