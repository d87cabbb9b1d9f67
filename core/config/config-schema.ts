import * as z from 'zod';
import { once } from '../base/memo';

// What Specrill reads of flow-next's `.flow/config.json`. Other keys are kept, and not looked at.

export const TRACKER_TYPES = ['github', 'gitlab', 'jira', 'linear'] as const;
export type TrackerType = (typeof TRACKER_TYPES)[number];

export const SYNC_MODES = ['pull', 'push', 'reconcile', 'comment'] as const;

/** Blank and null mean not set. */
const text = () =>
  z
    .union([z.string(), z.number()])
    .nullish()
    .transform((value) => value?.toString().trim() || undefined);

/** A list in one string, separated by commas or spaces. */
const names = () => text().transform((value) => value?.split(/[\s,]+/).filter(Boolean) ?? []);

const oneOf = <const Name extends string>(known: readonly Name[]) =>
  z.string().trim().toLowerCase().pipe(z.enum(known));

/** Each is built on first use, since most commands read one section or none. */
export const SECTIONS = {
  artifacts: once(() => z.object({ html: z.object({ enabled: z.boolean() }) })),
  evidence: once(() =>
    z
      .object({
        persist: z
          .unknown()
          .optional()
          .transform((value) => value === 'on'),
        dir: text(),
      })
      .prefault({}),
  ),
  memory: once(() => z.object({ enabled: z.boolean() })),
  pilot: once(() =>
    z.object({
      autonomy: text(),
      gateClasses: z.union([z.string().transform((one) => [one]), z.array(z.string())]),
    }),
  ),
  pipeline: once(() => z.object({ qa: text() })),
  review: once(() =>
    z.object({
      backend: text(),
      maxIterations: z.coerce.number('expected a number').min(1),
    }),
  ),
  spec: once(() => z.object({ approval: z.enum(['local', 'pr']) })),
  land: once(() => landSchema()),
  tracker: once(trackerSchema),
};
export type Config = {
  [Name in keyof typeof SECTIONS]: z.infer<ReturnType<(typeof SECTIONS)[Name]>>;
};

const landSchema = () =>
  z.object({
    patienceMinutes: z.number().min(0),
    ciFixBudget: z.int().min(0),
    release: z.boolean(),
    reviewSignal: z.string().trim().min(1),
    automatedReviewers: names(),
    requestReviewers: names(),
    reviewTrigger: text().transform((comment) => comment ?? ''),
    mergeVerdictCommand: text(),
    cleanReviewCommentPattern: text().transform((source, context) => {
      try {
        return source === undefined ? undefined : new RegExp(source, 'i');
      } catch {
        context.addIssue('not a regular expression');
        return z.NEVER;
      }
    }),
  });

function trackerSchema() {
  const states = z.record(z.string(), z.unknown()).nullish();
  // Any other value means that the event is not synced.
  const mode = oneOf(SYNC_MODES).optional().catch(undefined);
  return z.object({
    enabled: z.boolean().catch(false),
    type: oneOf(TRACKER_TYPES).nullable(),
    conflictTiebreak: oneOf(['always-ask', 'flow-wins', 'tracker-wins']),
    specWins: z.boolean().catch(false),
    readyState: text(),
    staleAfterHours: z.number().min(0),
    specIds: oneOf(['flow', 'tracker']),
    perEvent: z
      .object({
        capture: mode,
        interview: mode,
        question: mode,
        plan: mode,
        completionReview: mode,
        qa: mode,
        makePr: mode,
        resolvePr: mode,
        work: z.object({ firstClaim: mode, done: mode }).catch({}),
        land: z.object({ merged: mode }).catch({}),
      })
      .transform(({ work, land, ...others }) => ({
        ...others,
        'work.firstClaim': work.firstClaim,
        'work.done': work.done,
        'land.merged': land.merged,
      }))
      .optional()
      .catch(undefined),
    perTracker: z.object({
      project: text(),
      projectKey: text(),
      projectId: text(),
      teamId: text(),
      host: text(),
      baseUrl: text(),
      issueType: text(),
      blocksLinkType: text(),
      statusMap: states,
    }),
    transport: z
      .object({
        timeoutS: z.number().positive().max(600).default(30),
        maxRetries: z.int().min(0).max(10).default(2),
        backoffCapS: z.number().min(0).max(3600).default(30),
      })
      .prefault({}),
    resolved: z
      .object({
        destination: z
          .object({
            owner: text(),
            repo: text(),
            projectPath: text(),
            stateIds: states,
            statusIds: states,
          })
          .nullish(),
      })
      .nullish(),
  });
}
