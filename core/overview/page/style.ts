import { DARK, LIGHT } from '../../lenses/style';

const RULES = `
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding: 96px 0 24px; }
body { margin: 0; padding: 0; background: var(--page); color: var(--ink); font: 13px/1.45 var(--sans); }
h1, h2, h3, p, ul { margin: 0; padding: 0; }
ul { list-style: none; }
.overview { --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; max-width: 1680px; margin: auto; padding: 0 24px 24px; }
.overview a, .overview a:hover { color: inherit; text-decoration: none; }
.overview a:hover { color: var(--link); }
.overview :focus { outline: none; }
.overview :focus-visible { outline: 2px solid var(--focus); outline-offset: 1px; }
.overview code { padding: 4px 6px; border-radius: 4px; background: var(--raised); color: inherit; font: 12px/1.5 var(--mono); }
.good, .passing, .ready { --tone: var(--good); } .active, .in-progress, .in_progress, .done { --tone: var(--link); }
.warning, .stale, .needs-you, .asks { --tone: var(--warning); } .bad, .failing, .blocked, .missing, .stuck { --tone: var(--bad); }
.waiting { --tone: var(--path); }
.muted, .draft, .closed, .current, .claimed, .todo, .retired, .unknown { --tone: var(--muted); }
.note, .id, time, footer { color: var(--muted); }
.id { font: 11.5px var(--mono); }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }

header { position: sticky; top: 0; z-index: 3; display: flex; flex-wrap: wrap; gap: 8px 24px; align-items: center;
  justify-content: space-between; margin: 0 -24px; padding: 14px 24px 12px; border-bottom: 1px solid var(--line); background: var(--page); }
header > :first-child { flex: 1 1 300px; min-width: 0; }
h1 { font-size: 20px; font-weight: 600; line-height: 1.3; overflow-wrap: anywhere; }
.filter { position: relative; flex: 0 1 280px; }
.filter input { width: 100%; height: 28px; padding: 0 10px; border: 1px solid var(--edge); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit; }
.filter input:focus-visible { outline-offset: -1px; }
.filter input::placeholder { color: var(--muted); }
.filter .note { position: absolute; top: 6px; right: 30px; font-size: 11.5px; pointer-events: none; }
main { display: flex; flex-direction: column; gap: 22px; margin-top: 16px; }
h2, h3 { display: flex; gap: 7px; align-items: center; font-size: 13px; font-weight: 600; }
h2 { margin-bottom: 6px; font-size: 14px; }
.count { color: var(--muted); font-weight: 400; font-variant-numeric: tabular-nums; }
.chip { flex: none; max-width: 100%; padding: 0 7px; overflow: hidden; border: 1px solid var(--outline); border-radius: 9px;
  background: color-mix(in srgb, var(--tone) var(--tint), transparent); color: var(--tone);
  font-size: 11px; font-weight: 600; line-height: 17px; white-space: nowrap; text-overflow: ellipsis; }
button, .step { padding: 3px 10px; border: 1px solid var(--edge); border-radius: 5px; background: var(--card); color: inherit; font: inherit; font-size: 12px; cursor: pointer; }
button:hover, .step:hover { border-color: var(--link); }
button.more { margin-top: 6px; padding: 2px 0; border: 0; background: none; color: var(--link); }
button.more:hover { text-decoration: underline; }
.calm, .banner, .unmatched { padding: 9px 14px; border: 1px solid var(--outline); border-radius: 8px; background: var(--raised); color: var(--muted); }
.filtered .calm { display: none; }
.welcome { display: grid; gap: 10px; justify-items: center; padding: 18vh 0; text-align: center; }
.welcome h2 { margin: 0; font-size: 17px; }

.pair { display: flex; flex-wrap: wrap; gap: 22px 24px; }
.pair:not(:has(> :not([hidden]))) { display: none; }
.pair > * { flex: 1 1 360px; min-width: 0; }
.pair:has(.panel) { gap: 10px; }
.panel { padding: 10px 14px 8px; border: 1px solid var(--line); border-left: 3px solid var(--tone); border-radius: 8px; }
.panel h2 { margin-bottom: 8px; }
.panel .more { margin-top: 0; }
.rows { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); column-gap: 28px; }
.rows > * { min-width: 0; border-top: 1px solid var(--line); }
.verdicts .rows { grid-template-columns: minmax(0, 1fr); }
.notice { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 3px 12px; align-items: center; align-content: start; padding: 8px 0; }
.notice button { grid-area: 1 / 2 / 3; max-width: 180px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.top { display: flex; gap: 8px; align-items: center; min-width: 0; }
.about { color: var(--muted); font-size: 12px; }
.about, .verdict > :nth-child(2), .shelved > :first-child, .node span, .top > .id, .holder {
  overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.text, .title { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow-wrap: anywhere; }
.text { grid-column: 1; }

.board { display: flex; flex-wrap: wrap; gap: 10px; }
.column { flex: var(--share) 1 176px; min-width: 0; padding: 10px 8px 8px; border: 1px solid var(--outline); border-radius: 10px; background: var(--raised); }
.column h3 { padding: 0 4px 9px; }
.column h3::before { content: ''; flex: none; width: 8px; height: 8px; border-radius: 50%; background: var(--tone); }
.column .more { margin-left: 4px; }
.column.empty { flex: 0 0 32px; padding: 14px 0; }
.column.empty h3 { margin: auto; padding: 0; color: var(--muted); font-weight: 400; writing-mode: vertical-lr; }
.column.empty h3::before { border: 1.5px solid var(--tone); background: none; }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 184px), 1fr)); gap: 8px; }
.card { position: relative; display: flex; flex-direction: column; gap: 6px; min-width: 0; max-width: 400px; padding: 10px 12px; container-type: inline-size;
  border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.card:hover { border-color: var(--edge); }
.card .top { justify-content: space-between; }
.card .top .id { flex: 0 0 auto; max-width: 100%; }
.card .top .chip { flex: 0 1 auto; }
.card .top:has(.id) { flex-wrap: wrap; row-gap: 4px; }
.title { margin-bottom: 2px; font-weight: 600; line-height: 1.35; -webkit-line-clamp: 3; }
.title::after { content: ''; position: absolute; inset: -1px; border-radius: 8px; }
.overview .title:focus-visible { outline: none; }
.card:has(.title:focus-visible) { outline: 2px solid var(--focus); outline-offset: -1px; }
.card details, .card button, .card .chip { position: relative; }
.measure { display: grid; grid-template-columns: minmax(94px, auto) minmax(24px, 1fr); gap: 8px; align-items: center;
  color: var(--muted); font-size: 12px; white-space: nowrap; }
summary { list-style: none; cursor: pointer; }
summary::-webkit-details-marker { display: none; }
summary.measure:hover { color: var(--link); }
summary.measure > :first-child::after { content: ''; display: inline-block; width: 5px; height: 5px; margin: 0 0 1px 5px;
  border: solid; border-width: 0 1px 1px 0; rotate: -45deg; }
[open] > summary.measure > :first-child::after { margin-bottom: 3px; rotate: 45deg; }
.meter { display: flex; gap: 2px; height: 6px; }
.meter i { flex-basis: 0; min-width: 4px; border-radius: 3px; background: var(--tone); }
.meter :is(.none, .todo, .retired, .unknown) { border: 1px solid var(--outline); background: color-mix(in srgb, var(--ink) var(--tint), transparent); }
.meter :is(.claimed, .in_progress) { background: repeating-linear-gradient(120deg, var(--tone) 0 2px, color-mix(in srgb, var(--tone) 25%, transparent) 2px 4px); }
.legend { display: flex; flex-wrap: wrap; gap: 0 10px; margin-top: 2px; color: var(--muted); font-size: 11.5px; }
.legend :is(.passing, .failing, .stale) { color: var(--tone); }
.tasks ul { max-height: 260px; margin: 4px -2px; padding: 2px; overflow: auto; font-size: 12px; }
.tasks li { display: flex; gap: 6px; padding: 2px 0; overflow-wrap: anywhere; }
.mark { flex: none; width: 12px; color: var(--tone); }
.holder { color: var(--muted); font-size: 12px; } .holder b { color: var(--ink); font-weight: 400; }
.step { display: flex; gap: 8px; justify-content: space-between; width: 100%; padding: 3px 8px; border-color: var(--line); color: var(--link); text-align: left; }
.card > .step, .next { margin-top: auto; }
.card > :has(+ .step, + .next) { margin-bottom: 3px; }
.step > :first-child { min-width: 0; overflow-wrap: anywhere; }
.word { display: inline-block; }
.who { color: var(--muted); }
@container (max-width: 192px) { .who { display: none; } .step { padding-inline: 6px; } }
.next p { margin: 6px 0; color: var(--muted); font-size: 12px; overflow-wrap: anywhere; }
.next code { display: block; overflow-wrap: anywhere; user-select: all; }

.dependencies > .note { margin: -4px 0 10px; font-size: 12px; }
.clusters { display: flex; flex-wrap: wrap; gap: 10px; }
.cluster { display: flex; flex: 1 0 auto; max-width: 100%; max-height: 70vh; padding: 12px; overflow: auto; border: 1px solid var(--outline); border-radius: 10px; background: var(--raised); }
.drawing { position: relative; flex: none; margin: auto; }
.drawing svg { display: block; overflow: visible; }
.arrow .line { fill: none; stroke: var(--path); stroke-width: 1.5; } .arrow .head { fill: var(--path); }
.met .line { stroke: var(--muted); stroke-width: 1; stroke-dasharray: 3 3; } .met .head { fill: var(--muted); }
.node { position: absolute; display: grid; grid-template-columns: minmax(0, auto) minmax(0, 1fr); gap: 1px 8px; align-content: center; align-items: baseline;
  padding: 0 10px; border: 1px solid var(--line); border-left: 3px solid var(--tone); border-radius: 6px; background: var(--card); font-size: 12px; }
.node .state { color: var(--tone); font-size: 11px; text-align: right; } .node .name { grid-column: span 2; }
.overview .node.closed:not(:hover) { border-left-color: var(--line); background: none; color: var(--muted); }
.node.missing { border-style: dashed; }
.sentences { flex: 1; height: max-content; columns: 260px; } .sentences .note { column-span: all; } .overview .sentences a { color: var(--link); }

.verdict, .shelved { display: flex; gap: 10px; align-items: center; min-height: 31px; }
.verdict .chip { min-width: 48px; font-size: 10px; text-align: center; }
.verdict b { font-weight: 600; }
.verdict time { margin-left: auto; font-size: 12px; white-space: nowrap; }
.shelved .id { display: inline-block; min-width: 48px; margin-right: 6px; }
footer { display: flex; flex-wrap: wrap; gap: 6px 24px; justify-content: space-between; margin-top: 28px; font-size: 12px; }
.overview kbd { margin-left: 14px; padding: 0 5px; border: 1px solid var(--line); border-radius: 4px; background: none; box-shadow: none; color: inherit; font: 11px var(--mono); }
.overview kbd:first-child { margin-left: 0; }
.stamp { font: 11.5px/1.5 var(--mono); }
@media (min-width: 820px) {
  .roomy .column { flex-basis: 200px; }
  .roomy .column.empty { flex: 1 0 0; min-width: max-content; padding: 10px 8px; }
  .roomy .column.empty h3 { padding: 0 4px; writing-mode: initial; }
}
@media (max-width: 640px) {
  .overview { padding: 0 12px 16px; }
  header { position: static; margin: 0; padding: 12px 0; }
  .filter { flex-grow: 1; }
  .column { flex-basis: 100%; } .column.empty, .keys { display: none; }
}
@media (forced-colors: active) { .meter i, h3::before { forced-color-adjust: none; } }
@media print {
  header { position: static; } .filter, .keys { display: none; }
  .card, .notice, .cluster { break-inside: avoid; }
  .meter i, h3::before { print-color-adjust: exact; }
}`;

const SURFACES = `--card: var(--page); --edge: color-mix(in srgb, var(--ink) 32%, var(--page)); --outline: transparent; --tint: 12%;`;
const RAISED_CARDS = `--card: color-mix(in srgb, var(--ink) 7%, var(--page)); --raised: color-mix(in srgb, var(--ink) 3%, var(--page)); --tint: 16%;`;
const CONTRAST = `--card: var(--page); --raised: var(--page); --edge: var(--line); --outline: var(--line); --tint: 0%; --muted: var(--ink);`;

export const FILE_STYLE = `
:root { ${LIGHT} ${SURFACES} --focus: var(--link); --sans: system-ui, -apple-system, 'Segoe UI', sans-serif; }
@media screen and (prefers-color-scheme: dark) { :root { ${DARK} ${RAISED_CARDS} --line: #2f353e; } }
@media (prefers-contrast: more), (forced-colors: active) { :root { --line: var(--ink); ${CONTRAST} } }${RULES}
`;

/** VS Code puts its theme's kind on the body as a class, and its colours in variables. */
export const PANEL_STYLE = `
body { ${DARK} }
body.vscode-light, body.vscode-high-contrast-light { ${LIGHT} }
html body { ${SURFACES} }
html body[class] { --sans: var(--vscode-font-family); --page: var(--vscode-editor-background);
  --ink: var(--vscode-editor-foreground); --link: var(--vscode-textLink-foreground); --focus: var(--vscode-focusBorder);
  --raised: color-mix(in srgb, var(--ink) 5%, var(--page));
  --line: var(--vscode-contrastBorder, color-mix(in srgb, var(--ink) 15%, var(--page))); }
html body[class].vscode-dark { ${RAISED_CARDS} }
html body[class]:is(.vscode-high-contrast, .vscode-high-contrast-light) { ${CONTRAST} }${RULES}
`;
