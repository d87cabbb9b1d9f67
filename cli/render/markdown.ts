import { stripVTControlCharacters } from 'node:util';
import { counted } from '../../core/base/prose';
import type { Output } from '../../core/dispatch';
import { cellText, literalText, markdownText } from '../../core/formats/markdown-text';
import type { CheckResult } from '../../core/rules/engine/check-saved';
import { plain } from '../output';
import { renderTally } from './proof';
import { repositoryPaths } from './repository-path';
import { renderSummary, worthListing } from './text';

// Sections for a CI job's summary.

/** GitHub drops a step's summary that is over 1 MiB. */
const MAX_ROWS = 200;

export function checkMarkdown(result: CheckResult): string {
  const pathOf = repositoryPaths(result.root);
  const rows = worthListing(result).map(({ severity, file, line, rule, message }) => [
    severity,
    literalText(`${pathOf(file)}:${line}`),
    cellText(message, 500),
    `\`${rule}\``,
  ]);
  return section('Findings', [
    markdownText(stripVTControlCharacters(renderSummary(result))),
    table(['Severity', 'Where', 'What', 'Rule'], rows),
    ...result.notChecked.map(({ rule, reason }) =>
      markdownText(`Not checked: ${rule}, because ${reason}.`),
    ),
  ]);
}

export function proveMarkdown(result: Output<'prove'>): string {
  const rows = result.specs.flatMap(({ id: spec, criteria }) =>
    criteria.map(({ id, text, proof, reason, required }) => ({
      stops: proof === 'failing' || (required && proof !== 'passing'),
      cells: [literalText(`${spec} ${id}`), cellText(text, 200), proof, cellText(reason, 300)],
    })),
  );
  return section('Proof', [
    renderTally(result),
    table(
      ['', 'Criterion', 'Text', 'Proof', 'Why'],
      rows
        .toSorted((a, b) => Number(b.stops) - Number(a.stops))
        .map(({ stops, cells }) => [stops ? '**Fails the job**' : '', ...cells]),
    ),
    ...result.notes.map(markdownText),
  ]);
}

const section = (title: string, blocks: readonly string[]) =>
  plain(`${[`## ${title}`, ...blocks.filter(Boolean)].join('\n\n')}\n`);

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  const lines = [head, head.map(() => '---'), ...rows.slice(0, MAX_ROWS)];
  const more =
    rows.length > MAX_ROWS ? `\n\n${counted(rows.length - MAX_ROWS, 'more row')} left out.` : '';
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n') + more;
}
