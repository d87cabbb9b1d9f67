import { groupBy, unique } from '../../core/base/collections';
import { counted, excerpt, listed } from '../../core/base/prose';
import type { Output } from '../../core/dispatch';

type Impact = Output<'impact'>;

export function renderImpact(impact: Impact): string {
  const { criteria, test_files: tests, changed, omitted } = impact;
  if (changed?.length === 0) return 'No file has changed. Name some paths, or another --base.';
  const specs = [...groupBy(criteria, ({ spec }) => spec)].map(([spec, own]) =>
    [`${spec}${own[0]?.closed ? ' (closed)' : ''}`, ...own.flatMap(renderCriterion)].join('\n'),
  );
  const summary =
    criteria.length > 0
      ? `${counted(criteria.length, 'criterion', 'criteria')} at risk.`
      : omitted === 0 && 'No criterion is known to rest on these files.';
  return [
    ...specs,
    tests.length > 0 && ['Tests to run:', ...tests.map((file) => `  ${file}`)].join('\n'),
    [summary, ...notesOf(impact)].filter(Boolean).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function renderCriterion({ id, text, files, tests }: Impact['criteria'][number]): string[] {
  const names = unique(
    tests.map(({ file, line, name }) =>
      file ? `${file}${line ? `:${line}` : ''}` : excerpt(name ?? ''),
    ),
  );
  return [
    `  ${id}  ${excerpt(text, 160)}`,
    `      files: ${listed(files, 4)}`,
    `      tests: ${listed(names, 4) || 'none known'}`,
  ];
}

function notesOf({ criteria, omitted, crowded, untraced, shallow, ...impact }: Impact) {
  const shared = crowded.map(({ file, specs }) => `${file} (${specs} specs)`);
  const bare = impact.tasks_without_criteria;
  return [
    omitted > 0 &&
      `Left out: ${counted(omitted, 'task')} tied only to files or commits that other specs share${shared.length > 0 ? `, such as ${listed(shared, 3)}` : ''}. Add --all to list their criteria.`,
    bare.length > 0 && `These tasks changed the files, and name no criterion: ${listed(bare, 4)}.`,
    criteria.length > 0 && untraced.length > 0 && `No task is known for ${listed(untraced, 4)}.`,
    shallow &&
      'This is a shallow clone, so older work is not seen. Run "git fetch --unshallow" to get it.',
  ];
}
