import type { Bar, FromPreview, PreviewState, ToPreview } from '../preview-messages';
import { Diagrams } from './diagrams';
import { connect } from './editor';
import { STYLE } from './preview-style';

// The script of a preview. Its content arrives in messages, so that a redraw keeps the scroll position.

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const editor = connect<FromPreview, PreviewState>();
const lead = element('div', 'lead', 'Loading…');
const notice = Object.assign(element('div', 'notice'), { role: 'status' });
const button = Object.assign(element('button', ''), { hidden: true });
const page = element('main', '');
const diagrams = new Diagrams(page);
let token: string | undefined;
let shown: string | undefined;

document.head.append(element('style', '', STYLE));
document.body.append(
  element('header', '', element('div', 'bar', element('div', 'about', lead, notice), button)),
  page,
);

addEventListener('message', ({ data: { source, bar, html } }: MessageEvent<ToPreview>) => {
  const top = editor.getState()?.top ?? 0;
  editor.setState({ source, top });
  showBar(bar);
  if (html === shown) return;
  page.innerHTML = shown = html;
  // Or an id would break at its hyphen.
  for (const cell of page.querySelectorAll('td'))
    cell.classList.toggle('short', cell.textContent.length <= 20);
  diagrams.draw();
  scrollTo(0, top);
});

function showBar(bar: Bar): void {
  const [branch, base] = bar.route?.map((name) => element('code', '', name)) ?? [];
  lead.replaceChildren(
    element('strong', '', bar.lead),
    ...(branch && base ? [' ', element('span', 'route', branch, ' into ', base)] : []),
  );
  const text = bar.notice?.text ?? '';
  // A screen reader would say it again.
  if (notice.textContent !== text) notice.textContent = text;
  notice.className = `notice ${bar.notice?.tone ?? ''}`;
  button.hidden = !bar.button;
  button.textContent = bar.button?.label ?? '';
  button.className = bar.button?.quiet ? 'quiet' : '';
  arm(bar.button?.token);
}

/** A button that is `disabled` would lose the focus. */
function arm(next: string | undefined): void {
  token = next;
  button.ariaDisabled = String(token === undefined);
}

button.addEventListener('click', () => {
  if (token !== undefined) editor.postMessage({ type: 'press', token });
  arm(undefined);
});

addEventListener('scroll', () => {
  const state = editor.getState();
  if (state && shown) editor.setState({ ...state, top: scrollY });
});

page.addEventListener('click', (event) => {
  const link = (event.target as Element).closest<HTMLElement>('[data-file]');
  if (!link?.dataset.file || link.closest('.diagram')) return;
  // VS Code would also try to follow its href.
  event.preventDefault();
  event.stopPropagation();
  editor.postMessage({ type: 'open', file: link.dataset.file });
});

editor.postMessage({ type: 'ready' });
