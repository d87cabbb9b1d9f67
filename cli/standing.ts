import { counted } from '../core/base/prose';
import { dispatch } from '../core/dispatch';
import { CURRENT } from '../core/specs/project';
import { caller, plain, print, printJson } from './output';
import { renderNextStep } from './render/next-step';
import { renderList, renderStatus } from './render/work';

const MAX_SPECS = 8;
const HELP = 'See "specrill --help" for the commands.';

/** What `specrill` with no command prints: where the project stands, and what is next. */
export async function printStanding(json: boolean): Promise<void> {
  const status = await dispatch('status', {}, caller());
  const hasProject = status.flow_exists || Boolean(status.formats);
  const { open, waiting } = hasProject ? await loadWork() : { open: [], waiting: 0 };
  const { step } = await dispatch('next', {}, caller());
  if (json) return printJson({ success: true, ...status, open, waiting, step });

  // The spec with the next step, and then the newest.
  const shown = open
    .toReversed()
    .toSorted((a, b) => Number(b.id === step.spec) - Number(a.id === step.spec))
    .slice(0, MAX_SPECS);
  const more = open.length - shown.length;
  const parts = [
    hasProject &&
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
  return {
    open: specs.filter(({ status }) => status !== 'done' && status !== CURRENT),
    waiting: items.length,
  };
}
