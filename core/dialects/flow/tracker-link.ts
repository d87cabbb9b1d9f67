import * as z from 'zod';
import { isRecord } from '../../base/collections';
import { sha256 } from '../../base/digest';
import { Refusal } from '../../base/errors';
import { requireBody } from '../../specs/lookup';
import type { Spec } from '../../specs/project';
import { fieldsOf, type Fields } from '../../store/record-write';
import { wholeText, type Write } from '../../store/write';
import { reviewsTakenBack } from './lifecycle/review-status';
import { updateSpec } from './record-plans';
import { readSpecSidecar } from './sidecars';
import { emptyTracker } from './templates';

// The `tracker` block of a spec's sidecar, as flowctl keeps it.

const text = z.string().nullish();
const relationSchema = z.looseObject({
  key: z.string(),
  dep_spec: z.string(),
  from_tracker_id: z.coerce.string(),
  to_tracker_id: z.coerce.string(),
  status: text,
});
export type Relation = z.infer<typeof relationSchema>;

const linkSchema = z.object({
  id: z.union([z.string(), z.number().transform(String)]).nullish(),
  identifier: text,
  url: text,
  lastSyncedAt: text,
  mergeBaseFlow: text,
  mergeBaseTracker: text,
  projectId: text,
  depRelations: z.array(relationSchema).nullish(),
});
export type Link = z.infer<typeof linkSchema>;

const parseLink = (spec: Spec) =>
  linkSchema.safeParse(readSpecSidecar(spec.sidecar).raw?.tracker ?? {});

/** Empty for a block that cannot be read. */
export const linkOf = (spec: Spec): Link => spec.derive(parseLink).data ?? {};

/** A block that is misread would pass for no link, and get a second issue. */
export function requireLink(spec: Spec): Link {
  fieldsOf(spec.sidecar, readSpecSidecar);
  const { data, error } = spec.derive(parseLink);
  if (data && (data.identifier ?? !data.id)) return data;
  throw new Refusal(
    'record-invalid',
    `tracker.${error?.issues[0]?.path.join('.') ?? 'identifier'} in the sidecar of ${spec.id} cannot be read.`,
    'Correct it, then try again.',
  );
}

/** Half a base is none. */
export function baseOf({ mergeBaseFlow: baseFlow, mergeBaseTracker: baseTracker }: Link) {
  return typeof baseFlow === 'string' && typeof baseTracker === 'string'
    ? { baseFlow, baseTracker }
    : { baseFlow: '', baseTracker: '' };
}

/** `replanned` says that the spec's text changes with it. */
export function updateLink(spec: Spec, now: string, changes: Fields, replanned = false): Write {
  const { tracker } = fieldsOf(spec.sidecar, readSpecSidecar);
  return updateSpec(spec, now, {
    tracker: { ...emptyTracker(), ...(isRecord(tracker) && tracker), ...changes },
    ...(replanned && reviewsTakenBack(spec)),
  });
}

export const linkFields = ({
  id,
  identifier,
  url,
}: Record<'id' | 'identifier' | 'url', string>) => ({
  id,
  identifier,
  url,
  linkState: 'linked',
});

/** Both halves and their hashes, which are only ever written together. */
export const baseFields = (flow: string, tracker: string, now: string): Fields => ({
  mergeBaseFlow: flow,
  mergeBaseTracker: tracker,
  baseHashFlow: sha256(flow),
  baseHashTracker: sha256(tracker),
  lastSyncedAt: now,
});

export const relationKey = (blocked: string, blocker: string): string =>
  sha256(`${blocked}\0${blocker}`).slice(0, 16);

/** What a new link forgets of the old one. */
export const NO_LINK: Fields = {
  mergeBaseFlow: null,
  mergeBaseTracker: null,
  baseHashFlow: null,
  baseHashTracker: null,
  lastSyncedAt: null,
  depRelations: [],
};

/** A body that is missing or half merged must not reach the tracker as an edit. */
export function textOf(spec: Spec): string {
  const body = requireBody(spec);
  wholeText(body);
  return body.text;
}
