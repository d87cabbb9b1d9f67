import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { ResponseError } from 'vscode-languageserver';
import { dispatch } from '../../core/dispatch';
import { CONTRACTS, type Input, type OperationName } from '../../core/operations/contracts';
import type { ClientRequests } from '../../core/protocol';
import { EditorClient } from '../support/editor-client';
import { SPEC, TASK_2 } from '../support/lamp';
import { PACKAGE, Repo } from '../support/repo';
import { Board } from '../trackers/board';
import { GITLAB } from '../trackers/gitlab';
import { configFor, envFor } from '../trackers/mirror';
import { OPERATIONS } from './every-operation';
import { WORKSHOP } from './workshop';

const PROGRAMS = 'git gh glab flock sh node npm codex claude copilot cursor-agent lavish-axi';

/** A project that gives every feature a reason to start something, and a server that is watched. */
async function openWatched(trusted: boolean) {
  const repo = Repo.of(WORKSHOP)
    .write('.flow/specrill.json', '{"gates": {"test": "npm test"}}')
    .write('.flow/config.json', JSON.stringify(configFor(GITLAB)))
    .write('package.json', '{"scripts": {"test": "node test.js"}}');
  const prepare = <Name extends OperationName>(name: Name, input: Input<Name>) =>
    dispatch(name, input, { cwd: repo.root, env: process.env, trusted: true });
  await prepare('knowledge.init', {});
  await prepare('knowledge.add', { id: 'lamps', phrases: ['lamp'] });
  await prepare('config.set', { key: 'memory.enabled', value: 'true' });
  await prepare('memory.add', { track: 'knowledge', category: 'conventions', title: 'Bulbs' });
  repo.commit('Plan fn-1 R2');
  await prepare('gate.receipt', { gate: 'test' });
  await prepare('run.open', { task: 'fn-1.2' });

  const spies = new Repo().write('reached', '');
  for (const name of PROGRAMS.split(' ')) {
    spies.write(name, `#!/bin/sh\necho ran ${name} >> "$REACHED"\n`);
    fs.chmodSync(spies.path(name), 0o755);
  }
  // A folder from an archive can bring a git directory, and a journal that names any place.
  const writes = [{ path: 'planted', before: null, after: '' }];
  repo.write(
    '.git/specrill/journal.json',
    JSON.stringify({ version: 1, root: spies.root, writes }),
  );

  const board = await Board.start(GITLAB);
  const client = await EditorClient.start(repo, {
    initialize: { initializationOptions: { trusted, ownClient: true } },
    env: {
      ...envFor(board),
      PATH: spies.root,
      REACHED: spies.path('reached'),
      NODE_OPTIONS: `--require "${path.join(__dirname, 'record-reach.cjs')}"`,
    },
  });
  return { repo, client, spies, board };
}

test('no operation starts a program, connects or writes', async () => {
  expect(Object.keys(OPERATIONS).sort()).toEqual(Object.keys(CONTRACTS).sort());
  const { repo, client, spies, board } = await openWatched(false);
  const before = repo.files();
  for (const [name, inputs] of Object.entries(OPERATIONS)) {
    expect(inputs).not.toEqual({});
    for (const [expected, given] of Object.entries<object>(inputs)) {
      const input = 'url' in given ? { ...given, url: board.url } : given;
      const outcomeOf = (dryRun: boolean) =>
        client.request('specrill/operate', { cwd: repo.root, name, input, dryRun }).then(
          () => 'reads',
          (error: unknown) => {
            const { data, message } = error as ResponseError<{ code: string } | undefined>;
            return data?.code === 'workspace-untrusted' ? 'refused' : message;
          },
        );
      // A dry run may be answered or refused, as long as it starts nothing.
      await outcomeOf(true);
      const outcome = await outcomeOf(false);
      expect.soft([name, outcome, spies.read('reached')]).toEqual([name, expected, '']);
    }
  }
  expect(repo.files()).toEqual(before);
  expect([spies.has('planted'), repo.has('.git/specrill/verdicts.jsonl')]).toEqual([false, false]);
});

/** By the name of the call that registers each in `server/`. */
function standardRequests(client: EditorClient, file: string): Record<string, [string, object]> {
  const at = client.at(file, 'R‸2');
  const range = { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } };
  return {
    onHover: ['textDocument/hover', at],
    onDefinition: ['textDocument/definition', at],
    onReferences: ['textDocument/references', { ...at, context: { includeDeclaration: true } }],
    onDocumentHighlight: ['textDocument/documentHighlight', at],
    onPrepareRename: ['textDocument/prepareRename', at],
    onRenameRequest: ['textDocument/rename', { ...at, newName: 'R9' }],
    onCompletion: ['textDocument/completion', at],
    onCodeAction: ['textDocument/codeAction', { ...at, range, context: { diagnostics: [] } }],
    onCodeActionResolve: [
      'codeAction/resolve',
      { title: 'Retire', data: { ...at, range, context: { diagnostics: [] } } },
    ],
    onCodeLens: ['textDocument/codeLens', at],
    onDocumentLinks: ['textDocument/documentLink', at],
    onDocumentSymbol: ['textDocument/documentSymbol', at],
    onWorkspaceSymbol: ['workspace/symbol', { query: 'lamp' }],
    onExecuteCommand: ['workspace/executeCommand', { command: 'specrill.showTasks' }],
    inlayHint: ['textDocument/inlayHint', { ...at, range }],
    semanticTokens: ['textDocument/semanticTokens/full', at],
  };
}

function ownRequests(client: EditorClient): {
  [Method in keyof ClientRequests]: ClientRequests[Method]['params'][];
} {
  const { root } = client.repo;
  const views = ['specs', 'inbox', 'receipts', 'knowledge'] as const;
  const lists = [
    'specs',
    'tasks',
    'criteria',
    'questions',
    'requests',
    'conflicts',
    'verdicts',
    'topics',
  ] as const;
  return {
    'specrill/rows': views.map((view) => ({ view, path: [] })),
    'specrill/list': lists.map((list) => ({ list })),
    'specrill/find': [{ text: 'lamp' }],
    'specrill/preview': [{ root, markdown: '# Doctor' }],
    'specrill/summary': [{}],
    'specrill/criteria': [{}],
    'specrill/subject': [{ uri: client.uri(SPEC) }],
    'specrill/lens': [{ root, spec: 'fn-1-lamp' }],
    'specrill/overview': [{ root }],
    'specrill/operate': [{ cwd: root, name: 'list', input: {} }],
  };
}

/** The names in `connection.onHover` and `connection.languages.inlayHint`, less those of notifications. */
function registered(): string[] {
  const server = new Repo(path.join(PACKAGE, 'server'));
  return fs
    .readdirSync(server.root)
    .flatMap((file) => [...server.read(file).matchAll(/connection\.(?:languages\.|(?=on))(\w+)/g)])
    .map(([, name = '']) => name)
    .filter((name) => !/^on(?:Initialized?|Did\w+|Notification|Request)$/.test(name));
}

test('no request starts a program or connects', async () => {
  const { client, spies } = await openWatched(false);
  expect(Object.keys(standardRequests(client, SPEC)).sort()).toEqual(registered().sort());
  for (const file of [SPEC, TASK_2]) {
    await client.open(file);
    for (const [method, params] of Object.values(standardRequests(client, file)))
      await client.request(method, params).catch((error: unknown) => {
        expect(error).toMatchObject({ data: { code: expect.any(String) as string } });
      });
  }
  await client.connection.sendNotification('specrill/rescan');
  for (const [method, all] of Object.entries(ownRequests(client)))
    for (const params of all) expect(await client.request(method, params)).not.toBeNull();
  expect([spies.read('reached'), spies.has('planted')]).toEqual(['', false]);
});

test('with trust, the same watch sees programs and connections', async () => {
  const { repo, client, spies } = await openWatched(true);
  await expect.poll(() => spies.read('reached')).toMatch(/spawn git.*ran git/s);
  expect(spies.read('reached')).not.toContain('connect');
  await client.request('specrill/operate', {
    cwd: repo.root,
    name: 'tracker.link',
    input: { spec: 'fn-1' },
  });
  expect(spies.read('reached')).toContain('connect');
});
