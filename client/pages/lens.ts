import type { FromLens, LensState, ToLens } from '../lens-messages';
import { Diagrams } from './diagrams';
import { connect } from './editor';

// The script of the lens panel. Its content arrives in messages, so that a redraw keeps the scroll position.

const editor = connect<FromLens, LensState>();
const style = document.head.appendChild(document.createElement('style'));
const page = document.body.appendChild(document.createElement('div'));
const diagrams = new Diagrams(page);
let shown: string | undefined;

addEventListener('message', ({ data: { subject, lens } }: MessageEvent<ToLens>) => {
  const top = editor.getState()?.top ?? 0;
  editor.setState({ subject, top });
  if (!lens) {
    shown = undefined;
    page.textContent = 'This spec has been renamed or removed.';
  } else if (lens.html !== shown) {
    style.textContent = lens.style;
    page.innerHTML = shown = lens.html;
    diagrams.draw();
    scrollTo(0, top);
  }
});

addEventListener('scroll', () => {
  const state = editor.getState();
  if (state && shown !== undefined) editor.setState({ ...state, top: scrollY });
});

page.addEventListener('click', (event) => {
  const link = (event.target as Element).closest<HTMLElement>('[data-file]');
  // What a diagram holds was written by the spec's author, and the server has not checked it.
  if (!link?.dataset.file || link.closest('.diagram')) return;
  // VS Code would also try to follow its href.
  event.preventDefault();
  event.stopPropagation();
  editor.postMessage({ type: 'open', file: link.dataset.file, line: Number(link.dataset.line) });
});

editor.postMessage({ type: 'ready' });
