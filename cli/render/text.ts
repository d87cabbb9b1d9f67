import path from 'node:path';
import stringWidth from 'fast-string-width';
import { groupBy } from '../../core/base/collections';
import { isInside } from '../../core/base/paths';
import { counted, listed } from '../../core/base/prose';
import type { CheckResult } from '../../core/rules/engine/check-saved';
import type { Location, ReportedFinding } from '../../core/rules/engine/reported-finding';
import { plain } from '../output';
import { colours } from './colours';

const TINTS = {
  error: colours.red,
  warning: colours.yellow,
  info: colours.cyan,
  hint: colours.dim,
};

export function renderText(result: CheckResult): string {
  const nearby = isInside(result.root, process.cwd()) || isInside(process.cwd(), result.root);
  const where = ({ file, line, column }: Location) => {
    const absolute = path.join(result.root, file);
    return `${nearby ? path.relative('.', absolute) : absolute}:${line}:${column}`;
  };
  const verb = result.would_write ? colours.yellow('would fix') : colours.green('fixed');
  const fixed = result.fixed
    .map(({ file, rule, fix }) => `${verb} ${rule} in ${file}: ${plain(fix)}\n`)
    .join('');
  const skipped = [...groupBy(result.notChecked, ({ reason }) => reason)].map(
    ([reason, entries]) =>
      `${colours.yellow('Not checked:')} ${listed(entries.map(({ rule }) => rule))}, because ${plain(reason)}.\n`,
  );
  return [
    fixed,
    ...worthListing(result).map((finding) => renderFinding(finding, where)),
    skipped.join('') + renderSummary(result),
  ]
    .filter(Boolean)
    .join('\n');
}

const MAX_HINTS = 10;

/** A flood of hints would bury the errors, so it is only counted. */
export function worthListing({ findings }: CheckResult): readonly ReportedFinding[] {
  const others = findings.filter(({ severity }) => severity !== 'hint');
  return findings.length - others.length > MAX_HINTS ? others : findings;
}

function renderFinding(finding: ReportedFinding, where: (location: Location) => string): string {
  const { source, line, column, endLine, endColumn, severity } = finding;
  const tint = TINTS[severity];
  const shown = (from: number, to?: number) =>
    plain(source.text.slice(from, to)).replaceAll('\t', '  ');
  const start = column - source.column;
  const marked = shown(start, endLine === line ? endColumn - source.column : undefined);
  const gutter = (label: string) => colours.dim(`  ${label.padStart(String(line).length)} |`);
  const carets =
    ' '.repeat(stringWidth(shown(0, start))) + tint('^'.repeat(Math.max(1, stringWidth(marked))));
  return [
    `${colours.bold(where(finding))} ${tint(severity)} ${colours.dim(finding.rule)}`,
    `  ${plain(finding.message)}`,
    ...(source.text === ''
      ? []
      : [`${gutter(String(line))} ${shown(0)}`, `${gutter('')} ${carets}`]),
    ...finding.related
      .slice(0, 5)
      .map((related) => colours.dim(`  ${where(related)}: ${plain(related.message)}`)),
    '',
  ].join('\n');
}

export function renderSummary(result: CheckResult): string {
  const { findings, checked } = result;
  const scope = listed([
    ...(checked.specs > 0 || checked.topics === 0
      ? [counted(checked.specs, 'spec'), counted(checked.tasks, 'task')]
      : []),
    ...(checked.topics > 0 ? [counted(checked.topics, 'topic')] : []),
  ]);
  if (findings.length === 0) return `No findings in ${scope}.`;
  const bySeverity = groupBy(findings, ({ severity }) => severity);
  const counts = (['error', 'warning', 'info', 'hint'] as const).flatMap((severity) => {
    const count = bySeverity.get(severity)?.length;
    return count ? [TINTS[severity](counted(count, severity === 'info' ? 'note' : severity))] : [];
  });
  const fixable = findings.filter((finding) => finding.fixable).length;
  return [
    `${listed(counts)} in ${scope}.`,
    ...(fixable > 0 ? [`Run "specrill check --fix" to fix ${fixable} of them.`] : []),
    ...(worthListing(result) === findings ? [] : ['"--json" lists the hints.']),
  ].join(' ');
}
