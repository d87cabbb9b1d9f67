import { expect } from 'vitest';
import type { FileEdit, TextEdit } from '../../core/base/edits';
import { editsBySpec, editsOf, replayBaselines } from '../../core/dialects/flow/changed/replay';
import { historyPaths, replayHistory } from '../../core/dialects/flow/spec-history';
import { replay, type Tree } from '../../core/dialects/folders/replay';
import { openProject } from '../../core/dialects/open';
import { commitsTouching, type Commit } from '../../core/history/file-log';
import { checkProject, checkSourceFile } from '../../core/rules/engine/check';
import { withChanges } from '../../core/rules/engine/fix-all';
import type { Finding } from '../../core/rules/engine/rule';
import type { History } from '../../core/specs/freeze/history';
import { hasVersions } from '../../core/specs/moves/versions';
import type { Project } from '../../core/specs/project';
import { isInFlowFolder } from '../../core/workspace/layout';
import { Snapshot } from '../../core/workspace/snapshot';
import { SourceFile } from '../../core/workspace/source-file';
import {
  describeMark,
  parseEntries,
  parseFixture,
  SUPPLIED_SECTIONS,
  type Fixture,
} from './fixture';

export interface Opened {
  readonly project: Project;
  readonly history: History;
}

/** Fails on any finding that the fixture does not mark, and on any mark without a finding. */
export function expectFindings(source: string): Finding[] {
  const { project, history } = openFixture(source);
  const findings = checkAll(project, history);
  expect(findings.map(markOf).sort()).toEqual(parseFixture(source).marks);
  return findings;
}

const checkAll = (project: Project, history: History) => [
  ...checkProject(project, history),
  ...sourceFilesOf(project).flatMap((file) => checkSourceFile(project, file)),
];

const sourceFilesOf = ({ snapshot }: Project) =>
  snapshot.listing.paths.flatMap((path) =>
    isInFlowFolder(path) ? [] : (snapshot.file(path) ?? []),
  );

/**
 * Applies the fix with this title. `after` holds every file that it changes, and marks what is left.
 * `tick` chooses among its edits, as a person does in the refactor preview.
 */
export function expectFix(
  before: string,
  title: string,
  after: string,
  tick: (edit: TextEdit) => boolean = () => true,
): void {
  const fixes = expectFindings(before).flatMap((finding) => finding.fixes?.() ?? []);
  expect(fixes.map((fix) => fix.title)).toContain(title);
  const opened = openFixture(before);
  const project = expectChanges(
    opened,
    (fixes.find((fix) => fix.title === title)?.changes ?? []).map((change) =>
      'edits' in change ? { ...change, edits: change.edits.filter(tick) } : change,
    ),
    after,
  );
  expect(checkAll(project, opened.history).map(markOf).sort()).toEqual(parseFixture(after).marks);
}

/** Checks that the changes give exactly the files in `after`, and returns the project with them. */
export function expectChanges(
  { project }: Opened,
  changes: readonly FileEdit[],
  after: string,
): Project {
  const { layout, saved, buffers } = project.snapshot;
  const changed = withChanges(new Snapshot(layout, new Map([...saved, ...buffers])), changes);
  const texts = changes.map(({ path }) => [
    path,
    changed.file(path)?.text.replace(SUPPLIED_SECTIONS, ''),
  ]);
  expect(Object.fromEntries(texts)).toEqual(
    Object.fromEntries(
      parseEntries(after).map(({ path, text }) => [path, text.replace(SUPPLIED_SECTIONS, '')]),
    ),
  );
  return openProject(new Snapshot(layout, saved, changed.saved));
}

export function openFixture(source: string): Opened {
  const fixture = parseFixture(source);
  const project = projectOf(fixture.files, fixture.buffers);
  return { project, history: historyOf(fixture, project) };
}

export function projectOf(
  files: Iterable<readonly [string, string]>,
  buffers: Iterable<readonly [string, string]> = [],
): Project {
  const sources = (texts: typeof files) =>
    new Map([...texts].map(([path, text]) => [path, SourceFile.of(path, text)]));
  const layout = { root: '/project', git: undefined, state: '.flow/state' };
  return openProject(new Snapshot(layout, sources(files), sources(buffers)));
}

/** Commit 1 is `1111111…`, and a blob's id is its text. */
function historyOf({ commits }: Fixture, project: Project): History {
  const idOf = (index: number) => String(index + 1).repeat(40);
  const log = commits.map((changes, index) => ({
    id: idOf(index),
    parents: index > 0 ? [idOf(index - 1)] : [],
    changes,
  }));
  const past = {
    commits: log,
    commitsByPath: commitsTouching(
      log,
      project.specs.flatMap(({ id }) => historyPaths(id)),
    ),
    blob: (text: string, path: string) => SourceFile.of(path, text),
    triggers: project.settings.freeze,
    mainline: new Set<string>(),
  };
  const specs = new Map(
    commits.length > 0 ? project.specs.map(({ id }) => [id, replayHistory(id, past)]) : [],
  );
  const earlier = [...specs].map(([id, { confusedSince }]) => {
    const files =
      commits[(confusedSince ? Number(confusedSince[0]) - 1 : commits.length) - 1] ?? [];
    return [
      id,
      new Map([...files].map(([path, text]) => [path, SourceFile.of(path, text)])),
    ] as const;
  });
  const edits = editsBySpec(log);
  const baselines = project.specs.flatMap((spec) =>
    Object.entries(replayBaselines(spec, log, editsOf(spec, edits), past.blob)),
  );
  return {
    specs,
    versions: versionsOf(log, project),
    earlier: new Map(earlier),
    baselines: new Map(baselines),
    citingFiles: (spec) => sourceFilesOf(spec.project),
  };
}

function versionsOf(log: readonly Commit[], project: Project) {
  const open = (tree: Tree) => projectOf(Object.entries(tree)).specs[0];
  return new Map(
    project.specs.filter(hasVersions).flatMap(({ id, files }) => {
      const paths = files.map(({ path }) => path);
      const version = replay(log, paths, open)?.version;
      return version ? [[id, version] as const] : [];
    }),
  );
}

export function markOf({ file, span, rule }: Finding): string {
  const { line, character } = file.lines.positionAt(span.start);
  return describeMark(
    file.path,
    line,
    character,
    Math.min(span.end, file.lines.span(line).end) - span.start,
    rule,
  );
}
