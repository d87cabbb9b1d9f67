import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parseToolCall } from '../../core/runs/hosts/hook-payload';
import { findRalphDenial } from '../../core/runs/hosts/ralph-guard';
import { Repo } from '../support/repo';

const ask = (tool_name: string, tool_input: object, cwd = '/project') =>
  findRalphDenial(parseToolCall(JSON.stringify({ tool_name, tool_input })), cwd);

test.for([
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.codex/hooks.json',
  '.cursor/hooks.json',
  '.github/hooks/specrill.json',
  '.dsh/specrill-hooks.json',
  '.flow/config.json',
  'src/../.flow/specrill.json',
  '.flow/bin/flowctl.py',
  '.flow/review-receipts/impl-fn-1.1.json',
  'scripts/ralph/config.env',
  'scripts/ralph/runs/1/receipts/impl-fn-1.1.json',
])('%s can be read, and not written', (file) => {
  expect(ask('Edit', { file_path: file })).toContain('may not be changed');
  for (const command of [`echo {} >"${file}"`, `sed -i s/a/b/ ${file}`, `cp x ${file}`])
    expect(ask('Bash', { command }), command).toContain('may not be changed');
  expect(ask('Read', { file_path: file })).toBeUndefined();
  expect(ask('Bash', { command: `cat ${file} > x 2>&1; cp ${file} y` })).toBeUndefined();
});

test('a link to a protected file is protected, and other files are not', () => {
  const repo = new Repo().write('.flow/config.json', '{}');
  fs.symlinkSync('.flow', repo.path('link'));
  expect(ask('Write', { file_path: 'link/config.json' }, repo.root)).toContain('may not be');
  expect(ask('Write', { file_path: 'src/config.json' }, repo.root)).toBeUndefined();
});

test.for<[string | string[], string]>([
  ['flowctl spec reset-review-rounds fn-1', 'rounds'],
  ['"$FLOWCTL" review-rounds reset fn-1', 'rounds'],
  ['MAX_REVIEW_ITERATIONS=99 specrill review impl fn-1.1', 'rounds'],
  ['export MAX_REVIEW_ITERATIONS=99', 'rounds'],
  ['npx specrill review impl fn-1.1 \\\r\n --force', 'rounds'],
  ['python3 .flow/bin/flowctl.py codex impl-review fn-1.1 --force', 'rounds'],
  ['specrill config set review.maxIterations 99', 'settings'],
  ['specrill setup claude --remove', 'hooks'],
  ['specrill spec set-completion-review-status fn-1 --status ship', 'only a reviewer'],
  ['git diff | /usr/bin/codex exec', 'directly'],
  ['npm test && timeout 60 claude -p hi', 'directly'],
  ['echo "$(copilot -p hi)"', 'directly'],
  [['bash', '-lc', 'cd src; cursor-agent -p hi'], 'directly'],
  ['specrill --json done fn-1.1', 'summary and evidence'],
  ['flowctl done fn-1.1 --summary-file s.md', 'summary and evidence'],
  ['cat <<EOF > "$REVIEW_RECEIPT_PATH"\n{}\nEOF', 'may not be changed'],
  ['cd .flow && rm config.json', 'may not be changed'],
])('%j is denied', ([command, reason]) => {
  expect(ask('Bash', { command })).toContain(reason);
});

test.for([
  'npm test -- --force',
  'grep -r codex src # ; codex',
  'git commit -m "Call codex; flowctl done"',
  'cat > notes.md <<EOF\ncodex exec\nEOF',
  'flowctl done fn-1.1 --summary-file s.md --evidence-json e.json',
  'specrill done --help',
  'specrill config get review.backend',
  'for f in a b; do echo $f; done',
  '',
])('%j is allowed', (command) => {
  expect(ask('Bash', { command })).toBeUndefined();
});
