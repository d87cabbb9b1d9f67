import { excerpt } from '../base/prose';
import { fenced, markdownText } from '../formats/markdown-text';
import type { Axis, Classification } from './classify';
import type { Verdict } from './verdict';

/** One layout for the terminal and the editor. Every string in it is plain text. */
export interface Section {
  readonly title: string;
  readonly columns?: readonly string[];
  readonly rows?: readonly (readonly string[])[];
  readonly lines?: readonly string[];
  readonly output?: string;
}

export function reportSections(
  verdict: Verdict,
  classification: Classification,
  omitted: number,
): Section[] {
  const { surfaces, gates, maturity, nextMove } = verdict;
  const note = maturity.capped
    ? ', capped by a failed basic check'
    : maturity.provisional
      ? ', provisional until every basic check has run'
      : '';
  return [
    {
      title: 'Readiness',
      lines: [
        `Operability: tier ${tierOf(verdict)}`,
        `Maturity: level ${maturity.level} of 5 (${maturity.percent}%)${note}`,
        ...gates
          .filter(({ status }) => status === 'failed')
          .map(({ id, detail }) => `${id} failed: ${detail}`),
        ...(omitted > 0 ? [`Surfaces that were not assessed: ${omitted}`] : []),
        `Next step: ${nextMove}`,
      ],
    },
    ...surfaces.map((surface): Section => {
      const { folder, stack, shapes, probes } = surface;
      const kinds = [stack ?? [], shapes].flat().join(', ') || 'unknown';
      return {
        title: `${folder === '.' ? 'This folder' : folder} (${kinds}): tier ${tierOf(surface)}`,
        columns: ['Step', 'Result', 'Command'],
        rows: probes.map(({ step, status, command, detail }) => [
          step,
          spaced(status),
          command ? `${command} (${detail})` : detail,
        ]),
        lines: probes.length === 0 ? ['There is no command to probe.'] : [],
        output: probes.flatMap(({ output }) => output ?? []).join('\n\n'),
      };
    }),
    {
      title: 'Basic checks',
      columns: ['Check', 'Result', 'Why'],
      rows: gates.map(({ id, name, status, detail }) => [`${id} ${name}`, spaced(status), detail]),
    },
    {
      title: 'Pillars',
      columns: ['Pillar', 'Score', 'Lacking'],
      rows: maturity.pillars.map(({ name, percent, criteria }) => [
        name,
        percent === undefined
          ? 'not scored'
          : `${criteria.filter(({ passed }) => passed).length}/${criteria.length}`,
        criteria.flatMap((each) => (each.passed ? [] : [each.name])).join(', '),
      ]),
    },
    classificationSection(classification),
  ];
}

export function classificationSection({
  lifecycle,
  topology,
  size,
  stacks,
  shapes,
  scope,
}: Classification): Section {
  const axes: Record<string, Axis<string | boolean | readonly string[]>> = {
    lifecycle,
    ...topology,
    size,
    stacks,
    shapes,
    scope,
  };
  return {
    title: 'Classification',
    columns: ['Axis', 'Value', 'Confidence', 'Evidence'],
    rows: Object.entries(axes).flatMap(([name, { value, confidence, evidence }]) => {
      const text =
        typeof value === 'boolean' ? (value ? 'yes' : 'no') : [value].flat().join(', ') || 'none';
      return evidence.map((line, index) =>
        index === 0 ? [name, text, confidence, line] : ['', '', '', line],
      );
    }),
  };
}

const spaced = (status: string) => status.replace('-', ' ');
const tierOf = ({ tier, ceiling }: { tier: number; ceiling: number }) =>
  `${tier}/${ceiling}${tier === ceiling ? ' at ceiling' : ''}`;

export const renderText = (sections: readonly Section[]): string =>
  sections
    .map(({ title, columns = [], rows = [], lines = [], output }) => {
      const table = rows.length > 0 ? [columns, ...rows] : [];
      const widths = columns.map((_, index) =>
        Math.max(...table.map((row) => row[index]?.length ?? 0)),
      );
      const body = [
        ...lines,
        ...table.map((row) =>
          row.map((cell, index) => excerpt(cell, 2000).padEnd(widths[index] ?? 0)).join('  '),
        ),
        ...(output ? ['', ...output.split('\n').map((line) => `| ${line}`)] : []),
      ];
      return [title, ...body.map((line) => `  ${line}`.trimEnd())].join('\n');
    })
    .join('\n\n');

export function renderMarkdown(sections: readonly Section[]): string {
  const row = (cells: readonly string[]) => `| ${cells.map(markdownText).join(' | ')} |`;
  const blocks = sections.flatMap(
    ({ title, columns = [], rows = [], lines = [], output }, index) => [
      `${index === 0 ? '#' : '##'} ${markdownText(title)}`,
      lines.map((line) => `- ${markdownText(line)}`).join('\n'),
      rows.length > 0
        ? [row(columns), `|${' --- |'.repeat(columns.length)}`, ...rows.map(row)].join('\n')
        : '',
      output ? fenced(output) : '',
    ],
  );
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
