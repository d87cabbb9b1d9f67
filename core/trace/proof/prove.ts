import path from 'node:path';
import { Refusal, UsageError } from '../../base/errors';
import { counted, listed, quote } from '../../base/prose';
import { findMergeBase, requireCommit } from '../../history/refs';
import { isFolder } from '../../host/files';
import { runProgram } from '../../host/program';
import { readProjectWithBaselines } from '../../session/baselines';
import { requireGit, requireTrust } from '../../session/guards';
import { readProject, type Session } from '../../session/session';
import { coverageOf } from '../../specs/coverage';
import { requireSpec } from '../../specs/lookup';
import type { Project, Spec } from '../../specs/project';
import { folderSpecsOf } from '../citations/spec-names';
import { loadProjectAt } from '../diff/project-at';
import { finishedSince } from './finished-since';
import { requireRunner } from './found-command';
import { loadProofFacts } from './load-facts';
import { proofOf } from './proof';
import { loadStart, recordReports, watchTests, type Recorded } from './record';
import { findReports, globFrom } from './reports/find-reports';

export interface ProveRequest {
  readonly spec?: string | undefined;
  /** Replaces the configured globs. They are relative to the working directory. */
  readonly report?: readonly string[] | undefined;
  /** Replaces the configured command. No shell is used. */
  readonly command?: readonly string[] | undefined;
  readonly require?: boolean | undefined;
  /** Narrows `require` to the criteria that were finished since the merge base with this ref. */
  readonly base?: string | undefined;
  readonly import?: boolean | undefined;
}

interface Outcome extends Recorded {
  /** Null if nothing was run. */
  readonly command: string | null;
  readonly exitCode: number | null;
  readonly notes: readonly string[];
}

const TAIL = 2000;

/** Runs the tests, stores what their reports show, and gives the proof of the spec, or of every spec that is open or tested. */
export async function prove(session: Session, request: ProveRequest) {
  requireTrust(session);
  const before = await readProject(session);
  // Without git, results are kept under `.flow/`.
  if (!hasOwnFolder(before) && folderSpecsOf(before).length > 0) requireGit(session);
  const asked = request.spec === undefined ? undefined : requireSpec(before, request.spec).id;
  const atBase = await loadBase(session, before, request);
  const typed = request.report?.length
    ? request.report.map((glob) => globFrom(before.root, session.cwd, glob))
    : undefined;
  const {
    command,
    exitCode,
    reports,
    tests,
    notes,
    leftBehind = [],
  } = request.import
    ? await importReports(session, before, request, typed)
    : await runTests(session, before, request, asked, typed);

  const project = await readProjectWithBaselines(session, asked);
  const isTested = new Set(tests.flatMap(({ criteria }) => criteria.map(({ spec }) => spec.id)));
  const due = atBase && new Set(project.specs.flatMap((spec) => finishedSince(atBase, spec)));
  const isDue = (spec: Spec) => spec.criteria.all.some((criterion) => due?.has(criterion));
  const chosen = project.specs.filter((spec) =>
    asked === undefined ? !spec.done || isTested.has(spec.id) || isDue(spec) : spec.id === asked,
  );
  const facts = await loadProofFacts(project, session.git, chosen);
  const proved = chosen.map((spec) => ({
    id: spec.id,
    title: spec.title,
    criteria: coverageOf(spec)
      .filter(({ state }) => state !== 'retired')
      .map(({ criterion, state }) => ({
        id: criterion.id,
        text: criterion.text,
        state,
        required: request.require === true && (due?.has(criterion) ?? true),
        ...proofOf(spec, criterion, facts),
      })),
  }));
  const specs = proved.filter(
    ({ criteria }) =>
      !due || criteria.some(({ required, proof }) => required || proof === 'failing'),
  );
  const criteria = specs.flatMap((spec) => spec.criteria);
  const count = (state: string) => criteria.filter(({ proof }) => proof === state).length;
  const unbound = tests.filter(({ criteria }) => criteria.length === 0);
  return {
    passed: criteria.every(({ required, proof }) =>
      required ? proof === 'passing' : proof !== 'failing',
    ),
    base: request.base ?? null,
    command,
    exitCode,
    imported: request.import === true,
    reports,
    testCount: tests.length,
    boundCount: tests.length - unbound.length,
    specs,
    counts: {
      passing: count('passing'),
      failing: count('failing'),
      stale: count('stale'),
      claimed: count('claimed'),
      none: count('none'),
    },
    notes: [
      ...notes,
      ...leftBehind,
      ...notesOnUnbound(
        leftBehind.length > 0 ? 0 : tests.length,
        unbound,
        exampleOf(chosen[0] ?? project.specs[0]),
      ),
      ...[...facts.problems.values()].flat(),
    ],
  };
}

/** Before the tests run, so that a wrong ref is refused at once. */
async function loadBase(session: Session, project: Project, { base, require }: ProveRequest) {
  if (base === undefined) return undefined;
  if (!require) throw new UsageError('--base needs --require, which it narrows.');
  const git = requireGit(session);
  const commit = await requireCommit(git, base);
  return loadProjectAt(project, git, (await findMergeBase(git, commit)) ?? commit);
}

async function runTests(
  session: Session,
  project: Project,
  request: ProveRequest,
  spec: string | undefined,
  typed: readonly string[] | undefined,
): Promise<Outcome> {
  const { root, settings } = project;
  const words = request.command?.length ? request.command : undefined;
  const set = words ?? settings.prove.command;
  const found = set === undefined ? await requireRunner(session, project) : undefined;
  const command = set ?? found?.command ?? '';
  const wanted = found ? [found.report, ...(typed ?? [])] : typed;
  const name = [command].flat().join(' ');
  const run = { source: 'prove', command: name, spec, isFound: found !== undefined } as const;
  const finish = await watchTests(session, run, wanted);
  const { how, code, stdout, stderr } = await runProgram({
    command,
    cwd: words ? session.cwd : root,
    env: { ...session.env, SPECRILL_SPEC: spec },
    signal: session.signal,
    onOutput: session.output ?? (() => undefined),
  });
  if (how === 'missing') throw new UsageError(`${quote(words?.[0] ?? name)} is not on the PATH.`);
  if (how !== 'exit' || code === null)
    throw new Refusal('cancelled', 'The tests were stopped.', 'Earlier results are kept.');

  const recorded = await finish(code === 0);
  const globs = wanted ?? settings.prove.reports;
  const report = globs.length > 0 ? `report at ${listed(globs)}` : 'JUnit report';
  if (code !== 0 && recorded.reports.length === 0) {
    const tail = session.output ? '' : `\n${(stdout + stderr).slice(-TAIL)}`.trimEnd();
    throw new Refusal(
      'report-missing',
      `${quote(name)} exited with ${code} and wrote no ${report}.${tail}`,
      'Earlier results are kept. Fix the command, then try again.',
    );
  }
  const notes =
    recorded.reports.length === 0
      ? [`${quote(name)} wrote no ${report}, so this run proves nothing.`]
      : code !== 0 && recorded.tests.every(({ test }) => test.outcome !== 'failed')
        ? [`${quote(name)} exited with ${code}, though no test in its reports failed.`]
        : [];
  return { ...recorded, command: name, exitCode: code, notes };
}

async function importReports(
  session: Session,
  { root, settings }: Project,
  { command }: ProveRequest,
  typed: readonly string[] | undefined,
): Promise<Outcome> {
  if (command?.length) throw new UsageError('--import runs nothing, so it takes no command.');
  const globs = typed ?? settings.prove.reports;
  if (globs.length === 0) throw new UsageError('Say which reports to import, with --report.');
  const reports = findReports(root, globs);
  if (reports.length === 0)
    throw new Refusal(
      'report-missing',
      `There is no report at ${listed(globs)}.`,
      'Correct the path, or leave out --import to run the tests.',
    );
  const run = { source: 'import', command: globs.join(' ') } as const;
  const recorded = await recordReports(session, await loadStart(session), run, reports, true);
  return { ...recorded, command: null, exitCode: null, notes: [] };
}

const hasOwnFolder = ({ root }: Project) => isFolder(path.join(root, '.flow'));

function exampleOf(spec: Spec | undefined): string {
  if (!spec || spec.supports('records')) return `${spec?.id ?? 'fn-1'}:R1`;
  const [named] = spec.namedCriteria;
  return named
    ? `${named.owner}: ${named.name}`
    : `${spec.id}:${spec.criteria.all[0]?.id ?? '1.1'}`;
}

function notesOnUnbound(all: number, unbound: Recorded['tests'], example: string): string[] {
  const failed = unbound.filter(({ test }) => test.outcome === 'failed');
  const names = listed(
    failed.map(({ test }) => quote(test.name)),
    3,
  );
  return [
    ...(all > 0 && unbound.length === all
      ? [
          `No test cites a criterion. Put an id such as "${example}" in a test's name, or in the comment above it.`,
        ]
      : []),
    ...(failed.length > 0
      ? [`${counted(failed.length, 'test')} that no criterion is bound to failed: ${names}.`]
      : []),
  ];
}
