import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Element } from 'hast';
import { toHtml } from 'hast-util-to-html';
import { h } from 'hastscript';
import { counted, listed, shortCommit } from '../../base/prose';
import type { Overview } from '../model';
import { board } from './board';
import { dependencies } from './graph';
import { notices, shelf, verdicts } from './lists';
import { button, type Host } from './parts';
import { FILE_STYLE, PANEL_STYLE } from './style';

// The entry of dist/overview.js, which keeps dagre out of the other bundles. Reach it only with `import()`.

export const renderOverviewPanel = (overview: Overview, trusted: boolean) => ({
  style: PANEL_STYLE,
  html: toHtml(pageOf({ kind: 'editor', trusted }, overview)),
});

/** A file that needs no other. It may run only its own script, and shows everything without it. */
export function renderOverviewFile(
  overview: Overview,
  toRoot: string,
  commit: string | undefined,
  now: number,
): string {
  const script = readFileSync(path.join(__dirname, 'overview-file.js'), 'utf8');
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  const stamp = [
    'staleness stamp',
    `repo commit ${commit ? shortCommit(commit) : 'none'}`,
    `rendered ${new Date(now).toISOString().slice(0, 10)}`,
  ];
  const head = h('head', [
    h('meta', { charset: 'utf-8' }),
    h('meta', { httpEquiv: 'Content-Security-Policy', content: policy }),
    h('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    h('title', `${overview.name} · Overview`),
    // A browser would otherwise ask a server for its icon.
    h('link', { rel: 'icon', href: 'data:,' }),
    h('style', FILE_STYLE),
  ]);
  const page = pageOf({ kind: 'file', toRoot }, overview, h('p.stamp', stamp.join(' · ')));
  const body = h('body', page, h('script', script));
  return `<!doctype html>\n${toHtml(h('html', { lang: 'en' }, head, body))}\n`;
}

/** A redraw replaces the `data-live` parts, and so leaves the filter box alone. */
function pageOf(host: Host, overview: Overview, stamp?: Element): Element {
  const isEmpty = overview.formats.length === 0;
  return h('.overview', [
    h('header', [
      h('div', { dataLive: 'title' }, h('h1', overview.name), h('p.note', summaryOf(overview))),
      h('.filter', { role: 'search', hidden: true }, [
        h('span.note', { role: 'status' }),
        h('input', {
          type: 'search',
          placeholder: 'Filter by id, title, task, holder…',
          ariaLabel: 'Filter',
          ariaKeyShortcuts: '/',
          spellCheck: 'false',
        }),
      ]),
    ]),
    h('main', { dataLive: 'main' }, [
      host.kind === 'editor' && !host.trusted
        ? h('p.banner', 'Trust this workspace to see next steps, and what git knows of the work.')
        : null,
      ...(isEmpty ? [welcome(host)] : []),
      ...(isEmpty && overview.waiting.length === 0 ? [] : partsOf(host, overview)),
    ]),
    h('footer', h('p.keys', { hidden: true }, KEYS), stamp),
  ]);
}

const KEYS = [
  ...[h('kbd', '/'), ' filter', h('kbd', '←↑↓→'), ' move', h('kbd', 'Enter'), ' open'],
  ...[h('kbd', 'Tab'), ' tasks and next step'],
];

function summaryOf({ formats, columns, shelves }: Overview): string {
  if (formats.length === 0) return 'Overview';
  const cards = columns.flatMap((column) => column.cards);
  const tasks = cards.flatMap((card) => card.tasks);
  const done = tasks.filter(({ status }) => status === 'done').length;
  return [
    counted(cards.length, 'open spec'),
    ...(tasks.length > 0 ? [`${done} of their ${counted(tasks.length, 'task')} done`] : []),
    ...shelves.map(({ label, specs }) => `${specs.length} ${label.toLowerCase()}`),
    `${listed(formats)} ${formats.length > 1 ? 'formats' : 'format'}`,
  ].join(' · ');
}

function partsOf(host: Host, overview: Overview): (Element | null)[] {
  const { waiting, stuck, columns, shelves, dependencies: clusters, verdicts: recent } = overview;
  const calm = [
    ...(waiting.length + stuck.length === 0
      ? ['Nothing waits for you, and nothing is stuck.']
      : []),
    ...(columns.every(({ cards }) => cards.length === 0) ? ['No spec is open.'] : []),
  ];
  return [
    h('p.unmatched', { hidden: true }, 'Nothing matches the filter. Escape clears it.'),
    calm.length > 0 ? h('p.calm', calm.join(' ')) : null,
    h('.pair', [
      waiting.length > 0 ? notices(host, 'asks', 'Waiting for you', waiting) : null,
      stuck.length > 0 ? notices(host, 'stuck', 'Stuck', stuck) : null,
    ]),
    columns.some(({ cards }) => cards.length > 0)
      ? h('section', { dataGroup: true }, h('h2.unseen', 'Open specs'), board(host, columns))
      : null,
    clusters.length > 0 ? dependencies(host, clusters) : null,
    h('.pair', [
      recent.length > 0 ? verdicts(host, recent) : null,
      ...shelves.map((each) => shelf(host, each)),
    ]),
  ];
}

const welcome = (host: Host) =>
  h('.welcome', [
    h('h2', 'No specs yet'),
    h('p.note', 'Each spec will be a card here, with its tasks, its proof and its next step.'),
    host.kind === 'file'
      ? h('code', 'specrill next')
      : button(host, 'new', { label: 'New Spec', command: 'newSpec', subject: {} }),
  ]);
