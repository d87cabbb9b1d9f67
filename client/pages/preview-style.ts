/** Every colour is the theme's. */
export const STYLE = `
:root { --line: var(--vscode-contrastBorder, rgb(128 128 128 / 0.3)); --tint: rgb(128 128 128 / 0.1); scroll-padding-top: 80px; }
body { margin: 0; padding: 0; font-size: 14px; line-height: 1.55; color: var(--vscode-editor-foreground); }
[hidden] { display: none !important; }
:focus-visible { outline: 1px solid var(--vscode-focusBorder); outline-offset: 2px; }
header { position: sticky; top: 0; z-index: 1; background: var(--vscode-editorWidget-background); border-bottom: 1px solid var(--line); font-size: 13px; }
.bar, main { box-sizing: border-box; max-width: 900px; margin: 0 auto; padding: 10px 24px; }
.bar { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 16px; }
.about { flex: 1 1 240px; min-width: 0; overflow-wrap: anywhere; }
strong { font-weight: 600; }
.route { margin-left: 6px; }
.notice { color: var(--vscode-descriptionForeground); white-space: pre-line; }
.notice.warning, .notice.good { color: inherit; margin-top: 4px; padding-left: 8px; border-left: 3px solid var(--vscode-editorWarning-foreground); }
.notice.good { border-color: var(--vscode-testing-iconPassed); }
button { padding: 4px 14px; border: 1px solid var(--vscode-button-border, transparent); border-radius: 4px; font: inherit; cursor: pointer; color: var(--vscode-button-foreground); background: var(--vscode-button-background); }
button:hover { background: var(--vscode-button-hoverBackground); }
button.quiet { color: inherit; background: none; border-color: var(--line); }
button.quiet:hover { background: var(--tint); }
button[aria-disabled='true'] { opacity: 0.45; cursor: default; }
main { padding-bottom: 48px; overflow-wrap: break-word; }
h1, h2, h3 { font-weight: 600; line-height: 1.25; }
h1 { margin: 16px 0 8px; font-size: 1.75em; }
h2 { margin: 28px 0 10px; padding-bottom: 6px; border-bottom: 1px solid var(--line); font-size: 1.2em; }
h3 { margin: 20px 0 6px; font-size: 1em; }
p, ul, ol, pre, .scroll { margin: 8px 0; }
ul, ol { padding-left: 22px; }
li + li { margin-top: 3px; }
a { text-decoration: none; }
a:hover { text-decoration: underline; }
blockquote { margin: 8px 0; padding: 0; border: 0; background: none; color: var(--vscode-descriptionForeground); }
code { padding: 1px 5px; border-radius: 4px; font: 0.9em var(--vscode-editor-font-family); color: inherit; background: var(--tint); }
a code { color: inherit; }
pre { padding: 12px; border-radius: 4px; background: var(--tint); white-space: pre-wrap; }
pre code { padding: 0; background: none; }
hr { margin: 28px 0 12px; border: 0; border-top: 1px solid var(--line); }
.scroll, .diagram { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 6px 16px 6px 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { font-weight: 600; white-space: nowrap; color: var(--vscode-descriptionForeground); }
td.short { white-space: nowrap; }
tr:last-child td { border-bottom: 0; }
`;
