import { inEditorWords } from '../base/editor-words';
import { handleOf } from '../specs/ids';
import type { Project } from '../specs/project';
import type { Step, StepName } from '../steps/step';
import type { StepRow } from './row';

/** What each step is called. `%` stands for its task, or else its spec. */
const LABELS: Record<StepName, string> = {
  init: 'set up the project',
  'create-spec': 'create a spec',
  'write-spec': 'write %',
  'fix-spec': 'fix %',
  answer: 'answer in %',
  plan: 'plan %',
  'review-plan': 'review the plan of %',
  ready: 'mark % ready',
  branch: 'branch for %',
  work: 'work on %',
  commit: 'commit %',
  gate: 'run the gate for %',
  prove: 'prove %',
  'fix-tests': 'fix the tests of %',
  'fix-findings': 'fix the findings in %',
  review: 'review %',
  qa: 'run QA on %',
  'open-pr': 'pull request for %',
  land: 'land %',
  merge: 'merge %',
  close: 'close %',
  decide: 'decide on %',
  done: 'nothing',
};

/** The next step, as the status bar and the top of the Specs view show it. */
export function stepRow(
  root: string,
  { name, who, reason, spec, task }: Step,
  project?: Project,
): StepRow {
  const id = spec
    ? (project?.spec(spec)?.shortId ?? handleOf(spec)) + (task?.slice(spec.length) ?? '')
    : 'the project';
  return {
    path: [root, 'next step'],
    label: `Next: ${LABELS[name].replace('%', () => id)}`,
    description: who === 'agent' ? 'for an agent' : 'for you',
    tooltip: `${inEditorWords(reason)}\n\nClick to do this step.`,
    icon: 'arrow-circle-right',
    tone: 'active',
    command: 'specrill.doNextStep',
    subject: { root, step: name, ...(spec && { spec }), ...(task && { task }) },
    attention: name === 'answer' || name === 'decide',
  };
}
