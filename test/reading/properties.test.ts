import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../../core/dialects/open';
import { checkProject } from '../../core/rules/engine/check';
import { planFixAll, withChanges } from '../../core/rules/engine/fix-all';
import { NO_HISTORY } from '../../core/specs/freeze/history';
import type { Project } from '../../core/specs/project';
import { layoutOf } from '../../core/workspace/layout';
import { loadSnapshot, rescan } from '../../core/workspace/scan';
import { Snapshot } from '../../core/workspace/snapshot';
import { SourceFile } from '../../core/workspace/source-file';
import { markOf, projectOf } from '../support/findings';
import { parseFixture } from '../support/fixture';
import { anchor, LAMP, SIDECAR, SPEC, TASK_1, TASK_2 } from '../support/lamp';
import { Repo } from '../support/repo';

const SEED = 20_260_101;
const BASE = parseFixture(LAMP).files;

const PIECES = [
  ...[
    '- **R1:** One.',
    '- **R3:** Three.',
    '- R5: Five',
    '1. **R2a** x',
    '- **R4:** DROPPED',
    '- **R-2:**',
    '  wrapped 😀',
  ],
  ...[
    '## Acceptance Criteria',
    '## Open Questions',
    '## Done Summary',
    '```',
    '<!--',
    '-->',
    '> ',
    '---',
    '| R1 | x |',
    '| - | - |',
  ],
  ...[
    'satisfies: [R1, r2, R9]',
    'satisfies:',
    '- R2',
    'requires: [.2, .1]',
    '<<<<<<< HEAD',
    '\r',
    '\t',
    '\uFEFF',
    '`',
  ],
  ...[
    `- Why? ${anchor('a', 'open')}`,
    anchor('a', 'answered'),
    anchor('', 'x'),
    '<!-- flow-next:answer id=b',
    '"depends_on": ["fn-1-lamp.1"],',
    '{',
  ],
].flatMap((piece) => [piece, `\n${piece}\n`]);

const edits = fc.record({
  file: fc.constantFrom(
    SPEC,
    SPEC,
    SPEC,
    SIDECAR,
    TASK_1,
    TASK_2,
    '.flow/tasks/fn-1-lamp.2.json',
    '.flow/specs/fn-2-fan.md',
    '.flow/tasks/fn-1-lamp.3.md',
  ),
  at: fc.nat(400),
  cut: fc.nat(6),
  piece: fc.constantFrom(...PIECES),
});
type Edit = typeof edits extends fc.Arbitrary<infer T> ? T : never;

const spliced = (text = '', { at, cut, piece }: Edit) =>
  (text.slice(0, at) + piece + text.slice(at + cut)).replace(/\p{Cs}/gu, '?');

function mangled(steps: readonly Edit[]): Project {
  const files = new Map(BASE);
  for (const step of steps) files.set(step.file, spliced(files.get(step.file), step));
  return projectOf(files);
}

const view = (project: Project) => ({
  specs: project.specs.map(({ id, criteria, tasks }) => [
    id,
    criteria.all.map(({ id, span, label, text, source, retired }) => [
      id,
      span,
      label,
      text,
      source,
      retired,
    ]),
    tasks.map((task) => [task.id, task.satisfies]),
  ]),
  findings: checkProject(project, NO_HISTORY).map(
    (finding) => `${markOf(finding)} ${finding.message}`,
  ),
});

test('an updated snapshot equals a fresh one', async () => {
  const steps = fc.array(
    fc.tuple(fc.constantFrom('type', 'type', 'close', 'write', 'write', 'delete'), edits),
    { minLength: 4, maxLength: 12 },
  );
  await fc.assert(
    fc.asyncProperty(steps, async (actions) => {
      const repo = new Repo().writeAll(BASE);
      const layout = layoutOf(repo.root, {});
      const buffers = new Map<string, string>();
      let live = new Snapshot(layout, await rescan(layout, new Map()));
      for (const [action, edit] of actions) {
        const { file } = edit;
        view(openProject(live));
        const saved = repo.has(file) ? repo.read(file) : undefined;
        if (action === 'type') buffers.set(file, spliced(buffers.get(file) ?? saved, edit));
        else if (action === 'close') buffers.delete(file);
        else if (action === 'write') repo.write(file, spliced(saved, edit));
        else if (saved !== undefined) repo.remove(file);

        const text = buffers.get(file);
        live =
          action === 'type' || action === 'close'
            ? live.withBuffer(file, text === undefined ? undefined : SourceFile.of(file, text))
            : live.withSaved(await rescan(layout, live.saved));
        const fresh = new Snapshot(
          layout,
          loadSnapshot(layout).saved,
          projectOf([], buffers).snapshot.buffers,
        );
        expect(view(openProject(live))).toEqual(view(openProject(fresh)));
      }
    }),
    { seed: SEED, numRuns: 60 },
  );
});

test('any text gives findings inside the file, with fixes that can be applied', () => {
  fc.assert(
    fc.property(fc.array(edits, { maxLength: 20, size: 'max' }), (steps) => {
      const project = mangled(steps);
      for (const { file, span, fixes } of checkProject(project, NO_HISTORY)) {
        expect(0 <= span.start && span.start <= span.end && span.end <= file.text.length).toBe(
          true,
        );
        for (const { changes } of fixes?.() ?? []) {
          const after = withChanges(project.snapshot, changes);
          expect(
            changes.some(
              ({ path }) => after.file(path)?.text !== project.snapshot.file(path)?.text,
            ),
          ).toBe(true);
        }
      }
    }),
    { seed: SEED, numRuns: 1000 },
  );
});

test('fixing everything comes to an end, and loses no criterion', () => {
  const count = (project: Project) => project.entry('fn-1-lamp')?.criteria.all.length ?? 0;
  fc.assert(
    fc.property(fc.array(edits, { maxLength: 12, size: 'max' }), (steps) => {
      const before = mangled(steps);
      const { project, applied } = planFixAll(before, NO_HISTORY);
      expect(applied.length).toBeLessThan(40);
      expect(count(project)).toBeGreaterThanOrEqual(count(before));
    }),
    { seed: SEED, numRuns: 1000 },
  );
});
