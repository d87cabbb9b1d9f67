import path from 'node:path';
import type { EvidenceFacts } from '../evidence/freshness';
import { findReasonToRun, loadGreenFiles } from '../evidence/green-receipts';
import type { Project } from '../specs/project';
import type { Environment } from '../workspace/layout';
import type { Node } from './node';

/** The green receipts, each with why it would or would not be used now. */
export function greenView(
  { root, settings }: Project,
  { tree }: EvidenceFacts,
  env: Environment,
): Node[] {
  const nodes = loadGreenFiles(root).map((file): Node => {
    const name = path.posix.basename(file.path, '.json');
    const gate = name.slice(9);
    const command = Object.hasOwn(settings.gates, gate) ? settings.gates[gate] : undefined;
    const reason = findReasonToRun({ root, gate, command, tree, env, now: Date.now() }, file);
    const description = reason
      ? `not used: ${reason}`
      : `used${command ? '' : ', for the command that it names'}`;
    return {
      key: name,
      label: `${gate} at ${name.slice(0, 8)}`,
      description,
      tooltip: description,
      icon: reason ? 'history' : 'verified-filled',
      tone: reason ? 'muted' : 'good',
      place: { path: file.path, line: 1 },
    };
  });
  const current = nodes.filter(({ tone }) => tone === 'good');
  if (nodes.length === 0) return [];
  return [
    {
      key: 'gates',
      label: 'Gates',
      description: `${current.length} of ${nodes.length} current`,
      icon: 'beaker',
      tone: current.length > 0 ? undefined : 'muted',
      expanded: true,
      children: () => [...current, ...nodes.filter((node) => !current.includes(node))],
    },
  ];
}
