import { all } from './overview-filter';

const WAYS: Readonly<Record<string, readonly [number, number] | undefined>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** In pixels. What is in line wins, unless it is this much further away. */
const OUT_OF_LINE = 300;

export const visibleStops = (): HTMLElement[] =>
  all('[data-stop]').filter((stop) => !stop.closest('[hidden]'));

/** `/` goes to the filter, Escape clears it, and the arrow keys move between the items as they lie on the screen. */
export function handleKey(event: KeyboardEvent, input: HTMLInputElement): void {
  const { key, altKey, ctrlKey, metaKey, shiftKey, isComposing } = event;
  if (altKey || ctrlKey || metaKey || isComposing) return;
  const from = event.target as HTMLElement;
  const way = shiftKey ? undefined : WAYS[key];
  if (key === 'Escape' && input.value !== '') {
    input.value = '';
    input.dispatchEvent(new Event('input'));
  } else if (from === input) {
    if (key !== 'ArrowDown' && key !== 'Enter') return;
    moveTo(visibleStops()[0]);
  } else if (key === '/') {
    input.focus();
    input.select();
  } else if (way && from.closest('main')) {
    const next = findNearest(from, way) ?? (key === 'ArrowUp' ? input : undefined);
    if (!next) return;
    moveTo(next);
  } else return;
  event.preventDefault();
}

function moveTo(stop: HTMLElement | undefined): void {
  stop?.focus({ preventScroll: true });
  if (stop) areaOf(stop).scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

const areaOf = (element: HTMLElement) => element.closest('.node, li[data-item]') ?? element;

function findNearest(from: HTMLElement, [x, y]: readonly [number, number]) {
  const here = areaOf(from).getBoundingClientRect();
  let best: { stop: HTMLElement; cost: number } | undefined;
  for (const stop of visibleStops()) {
    const there = areaOf(stop).getBoundingClientRect();
    const across = Math.max(there.left - here.right, here.left - there.right);
    const down = Math.max(there.top - here.bottom, here.top - there.bottom);
    const [right, below] = [there.left - here.left, there.top - here.top];
    const [ahead, aside, offset] = x ? [across, down, below] : [down, across, right];
    // Sideways, only what lies level with it. Up and down, what is in line comes first.
    if (ahead < -1 || x * right + y * below <= 0 || (x && aside >= 0 && !from.matches('.node')))
      continue;
    const cost = ahead + (aside < 0 ? 0 : OUT_OF_LINE + aside) + Math.abs(offset) / 100;
    if (!best || cost < best.cost) best = { stop, cost };
  }
  return best?.stop;
}
