import type { FromOverview, OverviewState, PageAction, ToOverview } from '../overview-messages';
import { connect } from './editor';
import { Controls } from './overview-controls';
import { all } from './overview-filter';
import { visibleStops } from './overview-keys';

// The script of the overview in the editor. A redraw keeps the filter, the focus and the scroll position.

const editor = connect<FromOverview, OverviewState>();
const style = document.head.appendChild(document.createElement('style'));
const note = document.body.appendChild(document.createElement('p'));
const page = document.body.appendChild(document.createElement('div'));
let shown: { root: string; html: string; controls: Controls } | undefined;

Object.assign(note, { role: 'status', textContent: 'Reading the project…' });
Object.assign(note.style, { margin: '0', padding: '24px' });

addEventListener('message', ({ data }: MessageEvent<ToOverview>) => {
  const { root } = data;
  note.hidden = 'html' in data;
  page.hidden = !note.hidden;
  if (!('html' in data)) {
    note.textContent = data.problem;
    editor.setState({ filter: '', unfolded: [], top: 0, ...editor.getState(), root });
  } else if (!shown) {
    style.textContent = data.style;
    shown = { root, html: data.html, controls: drawFirst(data.html) };
    save();
  } else if (data.html !== shown.html) redraw((shown.html = data.html), shown.controls);
});

function drawFirst(html: string): Controls {
  const { top = 0, focus, filter = '', unfolded = [] } = editor.getState() ?? {};
  page.innerHTML = html;
  const controls = new Controls({ filter, unfolded }, save);
  scrollTo(0, top);
  // A page that is merely beside the editor must not take the caret from it.
  const enter = () => (findKey(focus) ?? controls.input).focus({ preventScroll: true });
  if (document.hasFocus()) enter();
  else
    addEventListener('focus', () => document.activeElement === document.body && enter(), {
      once: true,
    });
  return controls;
}

function redraw(html: string, controls: Controls): void {
  const focused = document.activeElement as HTMLElement;
  const item = focused.closest('[data-item]')?.querySelector<HTMLElement>('[data-stop]');
  const place = visibleStops().indexOf(item ?? focused);
  const hadFocus = document.hasFocus() && focused.closest('main') !== null;
  const inner = all('.cluster, .tasks[open] ul').map((each) => ({
    key: keyAbove(each),
    offset: { left: each.scrollLeft, top: each.scrollTop },
  }));
  const top = scrollY;

  const next = Object.assign(document.createElement('template'), { innerHTML: html }).content;
  const parts = all('[data-live]', next);
  all('[data-live]').forEach((part, index) => part.replaceWith(parts[index] ?? ''));
  controls.apply();

  for (const each of all('.cluster, .tasks[open] ul'))
    each.scrollTo(inner.find(({ key }) => key === keyAbove(each))?.offset);
  scrollTo(0, top);
  if (!hadFocus) return;
  // What had the focus may be gone. Then its card has it, or else what took its place.
  const stops = visibleStops();
  const heir =
    findKey(focused.dataset.key) ?? findKey(item?.dataset.key) ?? stops[place] ?? stops.at(-1);
  (heir ?? controls.input).focus({ preventScroll: true });
}

const keyAbove = (element: Element) => element.closest<HTMLElement>('[data-key]')?.dataset.key;

const findKey = (key: string | undefined) =>
  all('[data-key]').find((each) => each.dataset.key === key && !each.closest('[hidden]'));

function save(): void {
  if (!shown || page.hidden) return;
  const focus = (document.activeElement as HTMLElement | null)?.dataset.key;
  editor.setState({ root: shown.root, ...shown.controls.choices, top: scrollY, focus });
}

addEventListener('scroll', save);
addEventListener('focusin', save);

page.addEventListener('click', (event) => {
  const clicked = (event.target as Element).closest<HTMLElement>('[data-file], [data-action]');
  if (!clicked) return;
  // VS Code would also try to follow a link's href.
  event.preventDefault();
  event.stopPropagation();
  // The second click of a double click would start a second agent.
  if (event.detail > 1) return;
  const { file, line, action } = clicked.dataset;
  if (action) editor.postMessage({ type: 'act', ...(JSON.parse(action) as PageAction) });
  else if (file) editor.postMessage({ type: 'open', file, line: Number(line) });
});

editor.postMessage({ type: 'ready' });
