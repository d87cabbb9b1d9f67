import { counted } from '../core/base/prose';
import { dispatch } from '../core/dispatch';
import { caller, plain, print, printJson } from './output';
import { renderNextStep } from './render/next-step';
import { renderList, renderStatus } from './render/work';

const MAX_SPECS = 8;
const HELP = 'See "specrill --help" for the commands.';

/** What `specrill` with no command prints: where the project stands, and what is next. */
export async function printStanding(json: boolean): Promise<void> {
  const status = await dispatch('status', {}, caller());
  const standing = status.flow_exists ? await loadWork() : NO_PROJECT;
  if (json) return printJson({ success: true, ...status, ...standing });

  const { open, waiting, step } = standing;
  // The spec with the next step, and then the newest.
  const shown = open
    .toReversed()
    .toSorted((a, b) => Number(b.id === step.spec) - Number(a.id === step.spec))
    .slice(0, MAX_SPECS);
  const more = open.length - shown.length;
  const parts = [
    renderStatus(status) +
      (waiting > 0 ? `\nInbox: ${counted(waiting, 'item')} (see "specrill inbox")` : ''),
    shown.length > 0 &&
      renderList(shown, []) + (more > 0 ? `\nAnd ${more} more (see "specrill specs")` : ''),
    renderNextStep(step),
    HELP,
  ];
  print(plain(parts.filter(Boolean).join('\n\n')));
}

async function loadWork() {
  const { specs } = await dispatch('specs', {}, caller());
  const { items } = await dispatch('inbox', {}, caller());
  const { step } = await dispatch('next', {}, caller());
  return { open: specs.filter(({ status }) => status !== 'done'), waiting: items.length, step };
}

const NO_PROJECT: Awaited<ReturnType<typeof loadWork>> = {
  open: [],
  waiting: 0,
  step: {
    name: 'init',
    who: 'person',
    command: 'specrill init',
    reason: 'Make the folder that holds specs and tasks.',
    spec: null,
    task: null,
    call: { kind: 'operation', operation: 'init', input: {}, asks: [] },
  },
};
