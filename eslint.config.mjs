import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

// The modules that may write to the disk. Everything else returns a plan to core/session/change.ts.
const WRITERS = [
  // The change itself, and its locks.
  'core/session/change.ts',
  'core/store/{journal,flowctl-locks,renewed-lock}.ts',
  'core/host/{files,replace-file,kernel-lock}.ts',
  // Private records, logs and caches.
  'core/history/cache.ts',
  'core/lenses/write-listed.ts',
  'core/loop-state/{lease,ledger,task-work-trees,ticks,undone}.ts',
  'core/loops/guard/{records,turn}.ts',
  'core/loops/ralph/{closing,folder}.ts',
  'core/loops/shared/runner.ts',
  'core/runs/run-check.ts',
  'core/session/into-git.ts',
  'core/trackers/{hosts,record}.ts',
  // It opens a report only to read its start.
  'core/trace/proof/reports/read-report.ts',
  // Temporary files and work trees.
  'client/agent-terminal.ts',
  'core/evidence/agents/ask.ts',
  'core/host/gh.ts',
  'core/loops/pilot/qa.ts',
  'core/loops/work/work-trees.ts',
  'core/pr/push-spec.ts',
  'core/prime/probe.ts',
  // Specrill's own launchers.
  'client/terminal-path.ts',
  'core/runs/hosts/launcher.ts',
  // Output: standard output, and the path given to "triage-skip --receipt".
  'cli/output.ts',
  'core/operations/evidence/gates.ts',
];

const WRITES =
  '/^(promises|createWriteStream|(write|writeFile|appendFile|rename|rm|rmdir|unlink|mkdir|mkdtemp|cp|copyFile|symlink|link|truncate|chmod|open)(Sync)?)$/';

export default defineConfig(
  { ignores: ['dist', '.vscode-test', 'test-results'] },
  js.configs.recommended,
  {
    files: ['**/*.{ts,mts}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['{core,cli,server,client}/**/*.ts'],
    ignores: ['**/*.test.ts', ...WRITERS],
    rules: {
      'no-restricted-syntax': [
        'error',
        ...[
          `MemberExpression[object.name="fs"][property.name=${WRITES}]`,
          `ImportDeclaration[source.value=/^node:fs/] > ImportSpecifier[imported.name=${WRITES}]`,
          'CallExpression[callee.name=/^(replaceFile|stageFile|removeFile|makeFolder|moveFolder)$/]',
        ].map((selector) => ({
          selector,
          message:
            'Return a plan to change() instead of writing. See the invariants in docs/architecture.md.',
        })),
      ],
    },
  },
  {
    files: ['core/rules/**/*.ts'],
    ignores: ['**/*.test.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['Date', 'performance', 'process', 'fetch'].map((name) => ({
          name,
          message: 'A rule reads only its context and the snapshot.',
        })),
      ],
    },
  },
  {
    files: ['**/*.{js,mjs,cjs}'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly' } },
  },
);
