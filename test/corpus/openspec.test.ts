import { expect, test } from 'vitest';
import { groupBy, unique } from '../../core/base/collections';
import { applyEdits } from '../../core/base/edits';
import { slice } from '../../core/base/text';
import { checkProject } from '../../core/rules/engine/check';
import type { Finding } from '../../core/rules/engine/rule';
import { NO_HISTORY } from '../../core/specs/freeze/history';
import type { Project, Spec } from '../../core/specs/project';
import { isDone } from '../../core/specs/status';
import { describeCorpus } from '../support/corpus';
import { nativeFaults, nativeProgress, nativeRequirementCounts } from '../support/openspec-oracle';
import { Repo } from '../support/repo';
import { cloneDialect, describeCited, expectedOf, projectIn } from './dialects';

const REPOSITORIES = [
  {
    name: 'openspec-openspec',
    rules: { 'satisfies-unknown': 16, 'scenario-dropped': 8, 'delta-overlap': 11 },
    // The validator does not compare changes.
    overlaps: [
      'Path configuration for supported tools',
      'Skill Generation',
      'Slash Command Updates',
      'ToolCommandAdapter interface',
    ],
    // A change may be a proposal alone for now, so we do not ask for deltas.
    onlyNative: ['schema-alias-support: Change must have at least one delta'],
  },
  {
    name: 'openspec-agent-bridge-mcp',
    rules: { 'scenario-dropped': 1 },
    overlaps: [],
    onlyNative: [],
  },
];

describeCorpus('OpenSpec', () => {
  test.for(REPOSITORIES)('$name', { timeout: 120_000 }, ({ name, rules, overlaps, onlyNative }) => {
    const [repo, expected] = [cloneDialect(name), expectedOf(name)];
    const project = projectIn(repo);
    const [mains, changes] = [true, false].map((isMain) =>
      project.specs.filter(({ isCurrent }) => isCurrent === isMain),
    );
    expect(byId(mains, countMainSpec)).toEqual(expected.specs);
    expect(byId(changes, countChange)).toEqual(expected.changes);
    expect(requirementCounts(project)).toEqual(nativeRequirementCounts(repo));
    expect(progressIn(project)).toEqual(nativeProgress(repo));

    const byRule = groupBy(checkProject(project, NO_HISTORY), ({ rule }) => rule);
    const found = (rule: string) => byRule.get(rule) ?? [];
    expect(Object.fromEntries([...byRule].map(([rule, all]) => [rule, all.length]))).toEqual(rules);
    expect(found('satisfies-unknown').map(placeOf)).toEqual(expected.dangling.map(describeCited));
    expect(unique(found('delta-overlap').map(nameIn)).sort()).toEqual(overlaps);

    const native = groupBy(nativeFaults(repo), ({ message }) =>
      /omits scenario|not found/.exec(message)?.at(0),
    );
    const quoted = (message: string) => /"(?:### Requirement: )?(.+?)"/.exec(message)?.[1];
    expect(found('scenario-dropped').map((each) => `${each.file.path} ${nameIn(each)}`)).toEqual(
      native
        .get('omits scenario')
        ?.map(
          ({ id, path, message }) =>
            `openspec/changes/${id}/specs/${path} ${quoted(message) ?? ''}`,
        ),
    );
    // The validator stops at the first unknown name in each file, and passes. Archiving fails on any.
    const firsts = [...groupBy(found('satisfies-unknown'), ({ file }) => file).values()];
    expect(firsts.map((all) => all.map(nameIn)[0])).toEqual(
      (native.get('not found') ?? []).map(({ message }) => quoted(message)),
    );
    expect(
      (native.get(undefined) ?? []).map(
        ({ id, message }) => `${id}: ${message.split('.')[0] ?? ''}`,
      ),
    ).toEqual(onlyNative);

    // Bringing the scenarios back only inserts, and satisfies the validator.
    for (const [file, findings] of groupBy(found('scenario-dropped'), (each) => each.file)) {
      const edits = findings
        .flatMap(({ fixes }) => fixes?.()[0]?.changes ?? [])
        .flatMap((change) => ('edits' in change ? change.edits : []));
      expect(edits.filter(({ start, end }) => start !== end)).toEqual([]);
      repo.write(file.path, applyEdits(file.text, edits));
    }
    expect(nativeFaults(repo).filter(({ message }) => message.includes('omits'))).toEqual([]);
  });
});

test('odd files are counted as OpenSpec counts them, but for two reasons', () => {
  const block = (name: string) =>
    `### Requirement: ${name}\nIt SHALL hold.\n#### Scenario: S\n- THEN it does\n`;
  const spec = (text: string) => `# Spec\n## Purpose\nTo be counted.\n## Requirements\n${text}`;
  const boxes = ['[x] 1.1 a', '[X] b', '[ x ] c', '[] d', '[~] e', '[  ] f', '[x](g)', '[xx] h'];
  const repo = Repo.of().writeAll(
    Object.entries({
      'specs/shop/cart/spec.md': `\uFEFF${spec(block('A') + block('名前 ##'))}`.replaceAll(
        '\n',
        '\r\n',
      ),
      'specs/fenced/spec.md': spec(`${block('A')}~~~\n${block('B')}~~~\n`),
      'specs/comment/spec.md': spec(`${block('A')}<!--\n${block('B')}-->\n`),
      'specs/hidden/spec.md': spec(`${block('A')}## ADDED Requirements\n${block('B')}`),
      'changes/a/proposal.md': '## Why\n',
      'changes/a/tasks.md': `\uFEFF${boxes.map((box) => `- ${box}\r\n`).join('')}~~~\r\n2) [ ] i\r\n~~~\r\n`,
    }),
    'openspec',
  );
  const [project, native] = [projectIn(repo), nativeRequirementCounts(repo)];
  expect(progressIn(project)).toEqual(nativeProgress(repo));
  expect(native).toMatchObject({ comment: 2, hidden: 1 });
  expect(requirementCounts(project)).toEqual({
    ...native,
    // No reader sees what is in a comment.
    comment: 1,
    // We report the heading that hides it, and not each delta that names it.
    hidden: 2,
  });
});

const byId = <T>(specs: readonly Spec[] | undefined, read: (spec: Spec) => T) =>
  Object.fromEntries((specs ?? []).map((spec) => [spec.id, read(spec)]));

const requirementCounts = ({ specs }: Project) =>
  byId(
    specs.filter(({ isCurrent }) => isCurrent),
    ({ criteria }) => criteria.all.length,
  );

const progressIn = ({ specs }: Project) =>
  byId(
    specs.filter(({ isOpen }) => isOpen),
    ({ tasks }) => `${tasks.filter(isDone).length}/${tasks.length}`,
  );

const countMainSpec = ({ criteria: { all } }: Spec) => ({
  criteria: all.length,
  nativeCount: all.length,
  scenarios: all.flatMap(({ scenarios }) => scenarios).length,
});

function countChange({ criteria, deltas, tasks }: Spec) {
  const kinds = ['added', 'modified', 'removed', 'renamed'].map(
    (kind) => [kind, deltas.filter((delta) => delta.kind === kind).length] as const,
  );
  return {
    ...Object.fromEntries(kinds),
    criteria: criteria.all.length,
    tasks: tasks.length,
    done: tasks.filter(isDone).length,
  };
}

const nameIn = ({ file, span }: Finding) => slice(file.text, span);

const placeOf = (finding: Finding) =>
  describeCited({
    file: finding.file.path,
    line: finding.file.lines.positionAt(finding.span.start).line + 1,
    id: nameIn(finding),
  });
