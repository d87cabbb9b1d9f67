import path from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../base/errors';
import { relativePath } from '../../base/paths';
import type { Project, Spec } from '../../specs/project';
import type { Write } from '../../store/write';
import { proofFolder } from '../../workspace/layout';
import { recordReader } from '../../workspace/records';
import type { SourceFile } from '../../workspace/source-file';

// What tests have shown in this work tree: one file for each spec, under the git directory.

const VERSION = 1;

const outcomeSchema = () => z.enum(['passed', 'failed', 'skipped']);
export type Outcome = z.infer<ReturnType<typeof outcomeSchema>>;

const testSchema = () =>
  z.object({
    name: z.string(),
    /** From the project root. */
    file: z.string().optional(),
    /** From 1. */
    line: z.number().optional(),
    outcome: outcomeSchema(),
    failure: z.string().optional(),
    seconds: z.number().optional(),
    retried: z.boolean().optional(),
  });
export type TestResult = z.infer<ReturnType<typeof testSchema>>;

/** By path, a digest of the content. It is empty for a file that does not exist. */
const digestsSchema = () => z.record(z.string(), z.string());

const resultSchema = () =>
  z.object({
    at: z.string(),
    source: z.enum(['prove', 'gate', 'check', 'import', 'evidence']),
    /** The command, or the reports if none was run. */
    command: z.string(),
    task: z.string().optional(),
    /** The work tree when the tests began: its commit, and the files that differed from that. */
    tree: z.object({ head: z.string().optional(), dirty: digestsSchema() }),
    /** Of the criteria's files. */
    digests: digestsSchema(),
    criteria: z.array(
      z.object({
        id: z.string(),
        text: z.string(),
        files: z.array(z.string()),
        /** None if the command passed without a test that is bound to the criterion. */
        tests: z.array(testSchema()),
      }),
    ),
  });

/** What one command showed of one spec. */
export type Result = z.infer<ReturnType<typeof resultSchema>>;
export type CriterionResult = Result['criteria'][number];

/** Stands for the digest of a file that changed while the tests ran, and equals no other. */
export const MOVED = 'moved';

/** Stands for the digest of a file that is only known to have changed since. */
export const OUTDATED = 'outdated';

const readResults = recordReader(
  z.lazy(() => z.object({ version: z.literal(VERSION), results: z.array(resultSchema()) })),
);

function pathOf({ project, id }: Spec): string {
  return relativePath(
    project.root,
    path.join(proofFolder(project.snapshot.layout), `${id.replaceAll('/', '%2F')}.json`),
  );
}

function fileOf(spec: Spec): SourceFile | undefined {
  const { otherFiles, layout } = spec.project.snapshot;
  return hasResults(spec.project) ? otherFiles.file(pathOf(spec), proofFolder(layout)) : undefined;
}

/** Whether any test has run in this work tree. */
export const hasResults = (project: Project): boolean => project.derive(hasFolder);

const hasFolder = ({ snapshot }: Project) =>
  snapshot.otherFiles.exists(proofFolder(snapshot.layout));

/** Oldest first. None if the file is damaged, or of a newer version. */
export const resultsOf = (spec: Spec): readonly Result[] =>
  readResults(fileOf(spec)).value?.results ?? [];

export const hasNewerResults = (spec: Spec): boolean =>
  Number(readResults(fileOf(spec)).raw?.version) > VERSION;

/** A damaged file is replaced, since running the tests gives all that it held. */
export function planResults(spec: Spec, results: readonly Result[]): Write[] {
  const file = fileOf(spec);
  if (hasNewerResults(spec))
    throw new Refusal(
      'record-newer',
      `The test results of ${spec.id} were stored by a newer Specrill.`,
      `Update Specrill, or delete ${pathOf(spec)}.`,
    );
  if (file?.problem)
    throw new Refusal(
      'file-unreadable',
      `${file.path} ${file.problem.reason}.`,
      'Delete it, then run the tests again.',
    );
  const after = results.length > 0 ? `${JSON.stringify({ version: VERSION, results })}\n` : null;
  return [
    { path: pathOf(spec), before: file ? (file.bom ? '\uFEFF' : '') + file.text : null, after },
  ];
}
