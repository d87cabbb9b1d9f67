import * as z from 'zod';
import { SETTINGS_FILE } from '../workspace/layout';
import { recordReader } from '../workspace/records';
import type { Snapshot } from '../workspace/snapshot';

export const SEVERITIES = ['error', 'warning', 'info', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const triggerSchema = z.enum(['review', 'ready', 'merged']);
export type FreezeTrigger = z.infer<typeof triggerSchema> | 'approval';

const evidenceSchema = z.enum(['work', 'gates', 'criteria', 'finding', 'review']);

const reportSchema = () =>
  z
    .string()
    .regex(/^(?![/\\]|\w:)(?!(?:.*[/\\])?\.\.(?:[/\\]|$))./, 'expected a path inside the project');

const VERSION = 1;

export const settingsSchema = z.lazy(() =>
  z.strictObject({
    $schema: z.string().optional(),
    version: z
      .literal(VERSION, `this release reads version ${VERSION}, so update Specrill`)
      .optional()
      .describe('The format version of this file.'),
    rules: z
      .record(z.string(), z.enum([...SEVERITIES, 'off']))
      .optional()
      .describe('A severity, or "off", by rule id.'),
    gates: z
      .record(z.string().regex(/^[a-zA-Z\d][\w.-]{0,63}$/), z.string().min(1))
      .optional()
      .describe('A shell command by gate id, for "specrill gate run" and as a VS Code task.'),
    prove: z
      .strictObject({
        command: z
          .string()
          .min(1)
          .describe('A shell command that runs the tests and writes JUnit XML.'),
        report: z
          .union(
            [reportSchema(), z.array(reportSchema())],
            'expected a path inside the project, or a list of them',
          )
          .describe('The path or glob of its reports, from the project root.'),
        require: z
          .boolean()
          .describe('Refuse to close a spec until each of its criteria is passing.'),
      })
      .partial()
      .optional()
      .describe('How "specrill prove" runs the tests.'),
    requireEvidence: z
      .union(
        [z.boolean(), z.array(evidenceSchema)],
        'expected true, false or a list of "work", "gates", "criteria", "finding" and "review"',
      )
      .optional()
      .describe(
        'Refuse "done" and "spec close" while evidence is missing: of any kind, or of those listed.',
      ),
    agents: z
      .record(z.string(), z.union([z.string().min(1), z.array(z.string()).min(1)]))
      .optional()
      .describe(
        'Further backends by name: a shell line or an argument list that reads a prompt on standard input and prints the answer.',
      ),
    runs: z
      .strictObject({
        profile: z.enum(['full', 'light']),
        maxCommands: z.int().min(0).max(20),
        allowFullSuite: z.boolean(),
        allowManual: z.boolean(),
      })
      .partial()
      .optional()
      .describe('What a guarded run starts with.'),
    loops: z
      .strictObject({
        worker: z
          .string()
          .min(1)
          .describe('The agent that plans and writes, as backend:model:effort.'),
        closeOnBranch: z
          .boolean()
          .describe(
            'Close a spec on its branch, and not after the merge. A protected default branch needs this.',
          ),
        plan: z
          .boolean()
          .describe(
            'The pilot plans a spec that has no tasks, instead of building it as one task.',
          ),
      })
      .partial()
      .optional()
      .describe('What the loops work with.'),
    freeze: z
      .union(
        [triggerSchema, z.array(triggerSchema)],
        'expected "review", "ready", "merged" or a list of them',
      )
      .optional()
      .describe(
        'Freeze R-IDs before the first review: once a spec is ready, or merged into the default branch.',
      ),
  }),
);

export const readSettingsFile = recordReader(settingsSchema);

export interface Settings {
  readonly rules: Readonly<Record<string, Severity | 'off'>>;
  readonly gates: Readonly<Record<string, string>>;
  readonly prove: {
    readonly command: string | undefined;
    /** With none, any JUnit file that a command writes is its report. */
    readonly reports: readonly string[];
    readonly require: boolean;
  };
  /** The kinds of evidence whose absence stops a person too. */
  readonly requireEvidence: readonly z.infer<typeof evidenceSchema>[];
  readonly agents: Readonly<Record<string, string | readonly string[]>>;
  readonly runs: Required<NonNullable<z.infer<typeof settingsSchema>['runs']>>;
  readonly worker: string | undefined;
  readonly plans: boolean;
  readonly closeOnBranch: boolean;
  /** A review and an approval always freeze. */
  readonly freeze: readonly FreezeTrigger[];
}

/** A wrong key falls back to its default, and a file of another version is not applied at all. */
export function settingsOf(snapshot: Snapshot): Settings {
  const { raw, value } = readSettingsFile(snapshot.file(SETTINGS_FILE));
  const chosen = (raw?.version ?? VERSION) === VERSION ? value : undefined;
  const extra = [chosen?.freeze ?? []].flat();
  const required = chosen?.requireEvidence;
  return {
    rules: chosen?.rules ?? {},
    runs: {
      profile: 'full',
      maxCommands: 10,
      allowFullSuite: false,
      allowManual: false,
      ...chosen?.runs,
    },
    worker: chosen?.loops?.worker,
    closeOnBranch: chosen?.loops?.closeOnBranch ?? false,
    plans: chosen?.loops?.plan ?? false,
    gates: chosen?.gates ?? {},
    prove: {
      command: chosen?.prove?.command,
      reports: [chosen?.prove?.report ?? []]
        .flat()
        .map((glob) => glob.replaceAll('\\', '/').replace(/^\.\//, '')),
      require: chosen?.prove?.require ?? false,
    },
    requireEvidence: required === true ? evidenceSchema.options : required || [],
    agents: chosen?.agents ?? {},
    freeze: triggerSchema.options.filter((name) => name === 'review' || extra.includes(name)),
  };
}
