import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type InitializeResult,
} from 'vscode-languageserver/node';
import {
  acceptedBy,
  findBroken,
  findNewDemands,
  loadFacts,
  note,
  type Facts,
  type Schema,
} from './facts';
import { LAMP, SPEC } from './lamp';
import { CLI, PACKAGE, Project } from './project';

const readJson = (file: string): unknown =>
  JSON.parse(fs.readFileSync(path.join(PACKAGE, file), 'utf8'));

interface Sarif {
  runs: {
    tool: { driver: { rules: { id: string; defaultConfiguration: { level: string } }[] } };
  }[];
}

test('every released rule has its id and its default severity', async () => {
  const project = Project.of(LAMP).write({
    [SPEC]: `${LAMP[SPEC] ?? ''}- R3: A fader is fitted.\n\n## Open Questions\n- Which bulb? <!-- flow-next:question id=3f9a status=open -->\n`,
  });
  const sarif = JSON.parse((await project.run('check --format sarif')).stdout) as Sarif;
  const findings = (await project.json('check')).findings as { rule: string; severity: string }[];
  const today: Facts = new Map();
  for (const { id, defaultConfiguration } of sarif.runs[0]?.tool.driver.rules ?? []) {
    const { level } = defaultConfiguration;
    // SARIF has one level for info and hint, so those rules are made to fire.
    const fired = findings.find(({ rule }) => rule === id)?.severity;
    note(today, level === 'note' ? (fired ?? level) : level, [id]);
  }
  expect(findBroken('rules', today)).toEqual([]);
});

test('every released setting is accepted, and no new one is demanded', async () => {
  const today: Facts = new Map();
  const schema = readJson('schemas/settings.schema.json') as Schema;
  // Every rule takes the same values, so one stands for all.
  const isRepeat = (word: string) => /^rules\.(?!rid-gap=).*=/.test(word);
  note(
    today,
    '.flow/specrill.json',
    acceptedBy(schema).filter((word) => !isRepeat(word)),
  );
  note(today, '.flow/config.json', valuesOf((await Project.of(LAMP).json('config get')).value));
  expect(findBroken('settings', today)).toEqual([]);
  const released = loadFacts('settings').get('.flow/specrill.json') ?? new Set();
  expect(findNewDemands(schema, released)).toEqual([]);
});

const valuesOf = (value: unknown, at = ''): string[] =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0
    ? Object.entries(value).flatMap(([key, inner]) => valuesOf(inner, (at && `${at}.`) + key))
    : [`${at}=${JSON.stringify(value).replaceAll(' ', '\\u0020')}`];

interface Manifest {
  name: string;
  publisher: string;
  bin: Record<string, string>;
  contributes: {
    commands: { command: string }[];
    views: Record<string, { id: string }[]>;
    taskDefinitions: (Schema & { type: string })[];
    configuration: Configuration | Configuration[];
  };
}

interface Configuration {
  properties: Record<string, Schema & { default: unknown }>;
}

test('the editor has every released command, view, task type and setting', () => {
  const { name, publisher, bin, contributes } = readJson('package.json') as Manifest;
  const today: Facts = new Map();
  note(today, 'extension', [`${publisher}.${name}`]);
  note(today, 'programs', Object.keys(bin));
  note(
    today,
    'commands',
    contributes.commands.map(({ command }) => command),
  );
  note(
    today,
    'views',
    Object.values(contributes.views)
      .flat()
      .map(({ id }) => id),
  );
  for (const task of contributes.taskDefinitions)
    note(today, `task ${task.type}`, acceptedBy(task));
  for (const { properties } of [contributes.configuration].flat())
    for (const [key, setting] of Object.entries(properties))
      note(today, `setting ${key}`, [
        ...acceptedBy(setting, 'value'),
        `default=${JSON.stringify(setting.default)}`,
      ]);
  expect(findBroken('editor', today)).toEqual([]);
});

test('the language server has every released capability', async () => {
  const server = spawn(process.execPath, [CLI, 'lsp'], { cwd: new Project().root });
  const connection = createProtocolConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });
  connection.listen();
  const { capabilities } = await connection.sendRequest<InitializeResult>('initialize', {
    processId: null,
    rootUri: null,
    capabilities: {},
  });
  const today: Facts = new Map();
  const offered = Object.entries(capabilities).filter(([, value]) => Boolean(value));
  note(
    today,
    'capabilities',
    offered.map(([name]) => name),
  );
  note(today, 'commands', capabilities.executeCommandProvider?.commands ?? []);
  expect(findBroken('language-server', today)).toEqual([]);
});
