import type { Step } from '../../core/steps/step';

/** The command stands on a line of its own, to be copied. */
export const renderNextStep = ({ who, reason, edit, command }: Omit<Step, 'call'>): string =>
  [
    `Next${who === 'person' ? ', for a person' : ''}: ${reason}`,
    ...(edit ? [`  Edit ${edit.file}:${edit.line}, then run:`] : []),
    `  ${command}`,
  ].join('\n');
