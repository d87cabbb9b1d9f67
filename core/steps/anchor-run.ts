import { excerpt } from '../base/prose';
import { codeSpan, fenced } from '../formats/markdown-text';
import { standingOf, type RunReport } from '../runs/report';
import { isLive } from '../runs/transitions';
import type { Task } from '../specs/project';

/** Where a live run stands, without the criteria and boundaries that the anchor has already. */
export function renderRun({ title, spec }: Task, report: RunReport): string {
  if (!isLive(report)) return '';
  const { stage, intent, criteria, checks } = report;
  const gates = Object.values(spec.project.settings.gates).filter((line) => line.trim());
  const last = checks.at(-1);
  const lines = [
    `Stage: ${stage}`,
    // A run that was opened without a request has the task's own text as one.
    ...(intent.request.startsWith(`${title}: `)
      ? []
      : [`Request: ${excerpt(intent.request, 2000)}`]),
    ...criteria
      .filter(({ proof }) => proof !== 'none')
      .map(({ id, proof, reason }) => `${id} is ${proof}: ${excerpt(reason, 120)}`),
    ...standingOf(report),
  ];
  return [
    gates.length > 0 && `Finishing runs the gates: ${gates.map(codeSpan).join(', ')}.`,
    last?.current && !last.passed && `${codeSpan(last.name)} fails:\n\n${fenced(last.tail)}`,
    fenced(lines.join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n');
}
