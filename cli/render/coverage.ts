import { counted, excerpt } from '../../core/base/prose';
import type { SpecCoverage } from '../../core/operations/specs/coverage';
import { colours } from './colours';
import { renderProof } from './proof';

const TINTS = {
  unplanned: colours.yellow,
  planned: colours.reset,
  'in-progress': colours.cyan,
  done: colours.green,
  retired: colours.dim,
  changed: colours.yellow,
};

export function renderCoverage(specs: readonly SpecCoverage[]): string {
  const shown =
    specs.length === 1
      ? specs
      : specs.filter(
          ({ criteria, unnumbered, broken }) => criteria.length + unnumbered.length > 0 || broken,
        );
  return shown.map(renderSpec).join('\n') || 'No spec has criteria yet.';
}

function renderSpec(spec: SpecCoverage): string {
  const { id, title, broken, criteria, unnumbered, inferredDone } = spec;
  const live = criteria.filter(({ state }) => state !== 'retired');
  const done = live.filter(({ state }) => state === 'done');
  const width = criteria.reduce((widest, criterion) => Math.max(widest, criterion.id.length), 1);
  // Without a test result, the proof says no more than the state.
  const isTested = criteria.some(({ tests }) => tests.length > 0);
  const rows = criteria.map((criterion) => {
    const tasks = criterion.tasks.map((task) => task.slice(id.length)).join(' ');
    const proof = isTested ? `${renderProof(criterion.proof)}  ` : '';
    const state = criterion.changed ? 'changed' : criterion.state;
    const isNoGap = spec.citingIsOptional && state === 'unplanned';
    const shown = isNoGap ? colours.dim('no task'.padEnd(11)) : TINTS[state](state.padEnd(11));
    return `  ${criterion.id.padEnd(width)}  ${shown}  ${proof}${excerpt(criterion.text, 70)}  ${colours.dim(tasks)}`.trimEnd();
  });
  const counts = [
    ...(live.length > 0 || unnumbered.length === 0
      ? [
          spec.citingIsOptional
            ? counted(live.length, 'criterion', 'criteria')
            : `${done.length} of ${live.length} done`,
        ]
      : []),
    ...(unnumbered.length > 0 ? [`${unnumbered.length} unnumbered`] : []),
  ];
  return [
    `${colours.bold(id)} ${title === id ? '' : `${excerpt(title)} `}${colours.dim(`(${counts.join(', ')})`)}`,
    ...(broken ? [colours.red(`  Broken: ${broken}. Run "specrill check".`)] : []),
    ...rows,
    ...unnumbered.map(
      ({ text }) => `  ${'-'.padEnd(width)}  ${colours.dim('unnumbered ')}  ${excerpt(text, 70)}`,
    ),
    ...(unnumbered.length > 0 && criteria.length === 0
      ? [colours.dim(`  To link them to tasks, run "specrill spec number ${id}".`)]
      : []),
    ...(criteria.some(({ changed }) => changed)
      ? [
          colours.dim(
            `  To decide on a changed one, run "specrill criterion accept|reopen ${id} <id>".`,
          ),
        ]
      : []),
    ...(inferredDone.length > 0
      ? [
          colours.dim(
            `  ${counted(inferredDone.length, 'task')} counted as done from the committed files; this clone has no task status of its own.`,
          ),
        ]
      : []),
    '',
  ].join('\n');
}
