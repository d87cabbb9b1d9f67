import { excerpt } from '../base/prose';
import type { RunReport } from '../runs/report';
import { facts, type Node } from './node';

const PROOFS = {
  current: { icon: 'pass-filled', tone: 'good' },
  failing: { icon: 'error', tone: 'bad' },
  stale: { icon: 'history', tone: 'warning' },
  none: { icon: 'circle-large-outline' },
} as const;

export const describeStage = ({ stage, next }: Pick<RunReport, 'stage' | 'next'>): string =>
  facts(stage.toLowerCase().replace('_', ' '), next?.who === 'person' && 'waits for you');

/** A live run, to stand under its task. */
export function runNode(report: RunReport, subject: Node['subject']): Node {
  const { budget, next } = report;
  return {
    key: 'run',
    label: `Run: ${describeStage(report)}`,
    description: `${budget.remaining} of ${budget.maxCommands} commands left`,
    tooltip: report.text,
    icon: 'shield',
    tone: next?.who === 'person' ? 'warning' : 'active',
    context: 'run',
    subject,
    expanded: true,
    children: () => [
      ...report.criteria.map(({ id, text, proof, reason }) => ({
        ...PROOFS[proof],
        key: id,
        label: `${id} ${excerpt(text)}`,
        description: reason,
        tooltip: `${text}\n${reason}`,
      })),
      ...report.stale.map(({ record, reason }): Node => ({
        key: record,
        label: `Stale: ${record}`,
        description: reason,
        icon: 'history',
        tone: 'warning',
      })),
      ...report.unexplained.map((file): Node => ({
        key: `path ${file}`,
        label: file,
        description: 'outside the scope',
        icon: 'warning',
        tone: 'warning',
      })),
      ...(next
        ? [
            {
              key: 'next',
              label: 'Next',
              description: excerpt(next.why, 200),
              tooltip: `${next.why}\n${next.command}`,
              icon: 'arrow-right',
            },
          ]
        : []),
    ],
  };
}
