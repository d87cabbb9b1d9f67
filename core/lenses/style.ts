export const LIGHT = `color-scheme: light; --page: #fff; --raised: #f5f6f8; --line: #d8dce2; --ink: #1c2128;
  --muted: #59626e; --link: #0b5cc4; --good: #17733a; --warning: #8f5a00; --bad: #c0262d; --path: #7440c9;`;

export const DARK = `color-scheme: dark; --page: #14171c; --raised: #1d2128; --line: #363d47; --ink: #e2e6eb;
  --muted: #9aa4b1; --link: #6cb0ff; --good: #5cc97c; --warning: #e3b04b; --bad: #ff8580; --path: #bb9bff;`;

const RULES = `
* { box-sizing: border-box; }
body { margin: 0; padding: 0; background: var(--page); color: var(--ink); font: 15px/1.55 var(--sans); }
.lens { --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; display: grid; gap: 0 40px;
  grid-template-columns: 176px minmax(0, 1fr); max-width: 1240px; margin: auto; padding: 32px; overflow-wrap: break-word; }
header, main, footer { grid-column: 2; }
nav { grid-area: 1 / 1 / 3; position: sticky; top: 32px; align-self: start; max-height: calc(100vh - 64px); overflow: auto; font-size: 13px; }
nav a { display: block; padding: 4px 0 4px 12px; border-left: 2px solid var(--line); color: var(--muted); outline-offset: -2px; }
nav a:hover { border-color: var(--link); color: var(--ink); text-decoration: none; }
a { color: var(--link); text-decoration: none; }
a:hover, .prose a, .text a { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--link); }
h1 { margin: 2px 0 10px; font-size: 28px; line-height: 1.2; }
h2 { margin: 32px 0 12px; padding-bottom: 6px; border-bottom: 1px solid var(--line); font-size: 18px; }
h3, h4, h5, h6 { margin: 20px 0 6px; font-size: 15px; }
p, ul, ol { margin: 8px 0; }
code, pre { font: 0.87em/1.5 var(--mono); background: var(--raised); color: inherit; border-radius: 4px; }
code { padding: 1px 4px; }
pre { padding: 12px; overflow: auto; }
pre code { padding: 0; font: inherit; }
blockquote { margin: 12px 0; padding: 0 14px; border-left: 3px solid var(--line); background: none; color: var(--muted); }
.prose > p, .prose > ul, .prose > ol { max-width: 84ch; }
.diagram { margin: 12px 0; overflow-x: auto; text-align: center; }
.diagram svg { height: auto; }
.literal { white-space: pre-wrap; }
.good { --tone: var(--good); } .active { --tone: var(--link); } .warning { --tone: var(--warning); }
.bad { --tone: var(--bad); } .muted { --tone: var(--muted); }
.kind, .note, footer { color: var(--muted); font-size: 13px; }
.kind { margin: 0; font-weight: 600; }
.badges, .chips { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; overflow-wrap: anywhere; }
.chip { padding: 0 8px; border: 1px solid; border-radius: 10px; color: var(--tone); font-size: 12px; }
.chip.claimed { border-style: dashed; }
.chip.passing, .chip.failing { font-weight: 600; }
td .chip { white-space: nowrap; }
.counters { display: grid; grid-template-columns: repeat(auto-fit, minmax(104px, 1fr)); gap: 8px; margin: 18px 0 0; }
.counters div { display: flex; flex-direction: column-reverse; justify-content: flex-end; padding: 10px 14px; border-radius: 8px; background: var(--raised); }
.counters dt { color: var(--muted); font-size: 12px; }
.counters dd { margin: 0; color: var(--tone, var(--ink)); font-size: 22px; font-weight: 600; line-height: 1.3; }
.criteria, .checklist { margin: 0; padding: 0; list-style: none; }
.criteria > li { display: grid; grid-template-columns: 44px minmax(0, 1fr) fit-content(30%); gap: 0 12px; align-items: baseline; padding: 7px 0; }
.criteria > li + li { border-top: 1px solid var(--line); }
.text > :first-child { margin-top: 0; } .text > :last-child { margin-bottom: 0; }
.retired .text { color: var(--muted); }
.rid { font: 600 13px var(--mono); white-space: nowrap; }
.flag, .flagged { background: color-mix(in srgb, var(--warning) 11%, transparent); }
.flag { padding: 6px 12px; border-radius: 6px; }
.scroll { margin: 12px 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 13.5px; }
th, td { padding: 6px 10px; border-bottom: 1px solid var(--line); vertical-align: baseline; }
th:not([align]) { text-align: left; }
thead th { color: var(--muted); font-size: 12px; white-space: nowrap; }
.brief { width: 100%; min-width: 220px; }
.matrix td a, .matrix thead a { color: var(--tone); }
.matrix th:nth-child(n + 5), .mark { min-width: 28px; padding: 6px 2px; border-left: 1px solid var(--line); text-align: center; }
.owners { min-width: 240px; border-left: 1px solid var(--line); font: 12px/1.6 var(--mono); }
.owners a { display: inline-block; }
.files table { min-width: 620px; table-layout: fixed; }
.files th:nth-child(1) { width: 42%; } .files th:nth-child(2) { width: 180px; }
.files code { padding: 0; background: none; }
.churn { font: 12px var(--mono); white-space: nowrap; }
.churn svg { margin-right: 8px; } .churn rect { fill: var(--tone); }
.names { font: 12px/1.7 var(--mono); white-space: normal; } .names a { display: inline-block; white-space: nowrap; }
.names code { font: inherit; } .outside { color: var(--warning); text-decoration: line-through; }
.checklist label { display: flex; gap: 8px; align-items: baseline; padding: 3px 0; overflow-wrap: anywhere; }
h3 .note { font-weight: 400; }
.path { font-size: 13.5px; } .path strong { color: var(--path); }
.graph { display: block; font-size: 12px; }
.graph.wide { max-width: 100%; min-width: 700px; height: auto; }
.graph text { fill: var(--ink); }
.graph .small { fill: var(--muted); font-size: 11px; }
.stage rect { fill: var(--raised); }
.task rect { fill: var(--page); stroke: var(--muted); stroke-opacity: 0.55; }
.task.critical rect { stroke: var(--path); stroke-width: 2; stroke-opacity: 1; }
.task:hover { text-decoration: none; }
.task:hover rect, .task:focus-visible rect { fill: var(--raised); stroke: var(--link); stroke-opacity: 1; }
.task .card { display: grid; grid-template: 16px 30px 15px / auto minmax(0, 1fr); gap: 1px 8px; padding: 5px 10px; color: var(--ink); line-height: 15px; }
.task span { overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.task .id { font: 600 11px/15px var(--mono); }
.task .state { color: var(--tone); font-size: 11px; font-weight: 600; text-align: right; }
.task .name { display: -webkit-box; grid-column: span 2; -webkit-box-orient: vertical; -webkit-line-clamp: 2; white-space: normal; }
.task .small { grid-column: span 2; color: var(--muted); }
.arrow { fill: none; stroke: var(--muted); stroke-linejoin: round; } .head { fill: var(--muted); }
.arrow.critical { stroke: var(--path); stroke-width: 2; } .head.critical { fill: var(--path); }
footer { margin-top: 40px; padding-top: 8px; border-top: 1px solid var(--line); }
.stamp { font: 12px var(--mono); }
@media print, (max-width: 1000px) {
  .lens { display: block; padding: 20px 16px; }
  nav { position: static; display: flex; flex-wrap: wrap; gap: 0 14px; max-height: none; margin-top: 14px; }
  nav a { padding: 3px 0; border: 0; color: var(--link); }
}
@media (max-width: 520px) {
  h1 { font-size: 22px; }
  .criteria > li { grid-template-columns: 36px minmax(0, 1fr); gap: 2px 8px; }
  .criteria .chips { grid-column: 2; }
}
@media print {
  body { font-size: 10pt; }
  .lens { padding: 0; }
  nav { display: none; }
  h2, h3 { break-after: avoid; }
  tr, .criteria > li, .graph { break-inside: avoid; }
  pre { white-space: pre-wrap; }
  .scroll { overflow: visible; }
  .graph.wide, .brief, .owners, .files table { min-width: 0; }
  .matrix th:nth-child(n + 5), .mark { min-width: 0; }
}`;

export const STYLE = `
:root { ${LIGHT} --sans: system-ui, -apple-system, 'Segoe UI', sans-serif; }
@media screen and (prefers-color-scheme: dark) { :root { ${DARK} } }${RULES}
`;

/** VS Code puts its theme's kind on the body as a class, and its colours in variables. */
export const PANEL_STYLE = `
body { ${DARK} }
body.vscode-light, body.vscode-high-contrast-light { ${LIGHT} }
html body[class] { --sans: var(--vscode-font-family); --page: var(--vscode-editor-background);
  --ink: var(--vscode-editor-foreground); --link: var(--vscode-textLink-foreground);
  --raised: color-mix(in srgb, var(--ink) 6%, var(--page));
  --line: var(--vscode-contrastBorder, color-mix(in srgb, var(--ink) 20%, var(--page))); }${RULES}
`;
