import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { EDITOR_COMMANDS, inEditorWords } from '../../core/base/editor-words';
import { contributes } from '../../package.json';
import { PACKAGE } from '../support/repo';

/** Their words are for an agent or a terminal, or are a test runner's. */
const NOT_FOR_THE_EDITOR =
  /\.test\.ts$|^core\/(?:loops\/|runs\/hosts\/|steps\/(?:anchor|brief|resume)|base\/editor-words|trace\/proof\/runners)/;

/** The editor has no command for these, so it names the CLI's. */
const ONLY_IN_THE_CLI =
  /"specrill (?:config set|spec set-branch|knowledge build|impact|gate run"|memory |glossary |checklist )/g;

/** How many texts of each file the search finds that the editor never shows so. */
const UNSEEN: Record<string, number> = {
  // About input that the editor does not give.
  'core/dialects/flow/history.ts': 1,
  'core/evidence/established/decide.ts': 1,
  'core/knowledge/edits/add-topic.ts': 1,
  'core/operations/specs/lenses.ts': 1,
  'core/operations/specs/next.ts': 1,
  'core/operations/specs/specs.ts': 3,
  'core/pr/publish.ts': 1,
  'core/runs/open-run.ts': 1,
  'core/runs/resolve-run.ts': 1,
  'core/trace/proof/prove.ts': 4,
  // Of operations that it does not run, or runs in a terminal.
  'core/evidence/gates.ts': 1,
  'core/knowledge/checklists/archive.ts': 1,
  'core/knowledge/memory/new-entry.ts': 2,
  'core/operations/evidence/gates.ts': 1,
  'core/operations/knowledge/memory.ts': 2,
  'core/operations/specs/diff.ts': 1,
  'core/operations/specs/lifecycle.ts': 1,
  'core/runs/budget.ts': 1,
  'core/runs/run-check.ts': 1,
  // In a part of a result that it does not show.
  'core/dialects/flow/sidecars.ts': 1,
  'core/knowledge/outdated.ts': 1,
  'core/runs/next-move.ts': 4,
  'core/runs/report.ts': 1,
  'core/trackers/sync/sync-specs.ts': 1,
  // Parts of a text that is put into the editor's words once it is whole.
  'core/evidence/agents/backend.ts': 2,
  'core/evidence/established/criteria-gaps.ts': 1,
  'core/evidence/established/review-gaps.ts': 3,
  'core/operations/specs/tick.ts': 1,
  'core/runs/moves.ts': 3,
};

test('no advice that the editor can show names a flag, or a command of the CLI that it has too', () => {
  const files = fs
    .readdirSync(path.join(PACKAGE, 'core'), { recursive: true, encoding: 'utf8' })
    .map((file) => `core/${file.replaceAll('\\', '/')}`)
    .filter((file) => file.endsWith('.ts') && !NOT_FOR_THE_EDITOR.test(file));
  const found = files.map((file) => ({
    file,
    leaks: leaksIn(fs.readFileSync(path.join(PACKAGE, file), 'utf8')),
  }));
  // To mend one, give its refusal a `forEditor`, or add its command to `editor-words.ts`.
  expect(found.filter(({ file, leaks }) => leaks.length !== (UNSEEN[file] ?? 0))).toEqual([]);
});

test('the search finds a leak, and accepts words for the editor', () => {
  const refusal = (rest: string) => leaksIn(`new Refusal('x', 'It is late.', ${rest})`);
  expect(refusal(`'Wait, or pass --force.'`)).toHaveLength(1);
  expect(refusal('`Wait, or pass ${flag}.`')).toHaveLength(1);
  expect(refusal(`'Run "specrill brand-new".'`)).toHaveLength(1);
  expect(refusal(`'Pass --force.', { ways: [] }`)).toHaveLength(1);
  expect(refusal(`'Pass --force.', { next: 'Or pass --force.' }`)).toHaveLength(1);
  expect(refusal(`'Pass --force.', { next: 'Wait.' }`)).toEqual([]);
  expect(refusal('`Run "specrill spec close ${id} --force".`')).toEqual([]);
});

test('advice names commands that the editor has, by their titles', () => {
  const titles = new Map(contributes.commands.map(({ command, title }) => [command, title]));
  for (const [id, title] of Object.values(EDITOR_COMMANDS))
    expect(titles.get(`specrill.${id}`)?.replace('…', '')).toBe(title);
});

test.for([
  ['Run "specrill tracker setup".', 'Run "Specrill: Set Up Tracker".'],
  ['Run "specrill check --fix" to add it.', 'Use the quick fix in the Problems view to add it.'],
  ['See "specrill inbox".', 'See the Inbox.'],
  ['Then run "specrill gate run --gate unit".', 'Then run the task "specrill: gate unit".'],
  ['Run "specrill constructor".', 'Run "specrill constructor".'],
] as const)('%s', ([cli, editor]) => {
  expect(inEditorWords(cli)).toBe(editor);
});

/** The texts of a source file that would still be meant for the CLI once they are in the editor's words. */
function leaksIn(source: string): string[] {
  const leaks: string[] = [];
  const visit = (node: ts.Node): void => {
    if (isReplaced(node)) return;
    // Git's flags are no leak, nor are the variables of a style sheet.
    const text = inEditorWords(textOf(node))
      .replace(ONLY_IN_THE_CLI, '')
      .replace(/"git [^"]*"|--[\w-]+:/g, '');
    if (/[ "]--[a-z]|^--[a-z-]+ [a-z]+ |\b[Pp]ass …|"specrill /.test(text)) leaks.push(text);
    ts.forEachChild(node, visit);
  };
  if (/--|specrill |ass \$/.test(source))
    visit(ts.createSourceFile('any.ts', source, ts.ScriptTarget.Latest, true));
  return leaks;
}

function textOf(node: ts.Node): string {
  if (ts.isStringLiteralLike(node)) return node.text;
  if (!ts.isTemplateExpression(node)) return '';
  return [node.head, ...node.templateSpans.map(({ literal }) => literal)]
    .map(({ text }) => text)
    .join('…');
}

/** A refusal's reason or next step, where its `forEditor` gives another. */
function isReplaced(node: ts.Node): boolean {
  if (ts.isSourceFile(node) || !ts.isNewExpression(node.parent)) return false;
  const [, reason, next, forEditor] = node.parent.arguments ?? [];
  const key = node === reason ? 'reason' : node === next ? 'next' : undefined;
  return key !== undefined && new RegExp(`[{,]\\s*${key}[:,]`).test(forEditor?.getText() ?? '');
}
