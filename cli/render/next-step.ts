import type { Step } from '../../core/steps/step';

/** The same lines for `next`, for `specrill` alone, and after a change. */
export function renderNextStep({ name, who, spec, task, reason, command, edit }: Step): string {
  const lead = `Next, for ${who === 'agent' ? 'an agent' : 'a person'}: ${name}`;
  return [
    name === 'done' ? 'Nothing to do.' : [lead, task ?? spec ?? []].flat().join(' '),
    `  ${reason}`,
    ...(edit ? [`  Edit: ${edit.file}:${edit.line}`] : []),
    `  Run: ${command}`,
  ].join('\n');
}
