import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { TOOLS } from '../../cli/mcp-tools';
import { buildProgram } from '../../cli/program';
import { settingsSchema } from '../../core/config/settings';
import { RULES } from '../../core/rules/engine/registry';
import { specSchema, taskSchema } from '../../core/dialects/flow/sidecars';
import manifest from '../../package.json';
import { expectGenerated, expectGeneratedPart, readProjectFile } from '../support/generated';
import { PACKAGE } from '../support/repo';

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

test('the settings schema is the one that the code checks', async () => {
  const severity = settingsSchema.unwrap().shape.rules.unwrap().valueType;
  const rules = z.object(
    Object.fromEntries(RULES.map(({ id, summary }) => [id, severity.optional().describe(summary)])),
  );
  const schema = settingsSchema.unwrap().extend({
    rules: rules.optional().describe(settingsSchema.unwrap().shape.rules.description ?? ''),
  });
  await expectGenerated(
    'schemas/settings.schema.json',
    json(z.toJSONSchema(schema, { target: 'draft-7', io: 'input' })),
  );
});

test.for([
  ['spec', specSchema],
  ['task', taskSchema],
] as const)('the %s schema is the one that the code checks', async ([name, schema]) => {
  // Other JSON lies beside the sidecars, so nothing is required.
  await expectGenerated(
    `schemas/${name}.schema.json`,
    json({ ...z.toJSONSchema(schema, { target: 'draft-7', io: 'input' }), required: undefined }),
  );
});

test('the CLI page lists every command and option', async () => {
  const cell = (text: string) => text.replaceAll('|', '\\|');
  const rows = (command: Command, parents: string): string[] => {
    const name = `${parents}${command.name()}`;
    const children = command.commands.flatMap((child) => rows(child, `${name} `));
    // Commander has no public way to ask whether a group also acts by itself.
    if (children.length > 0 && !Reflect.get(command, '_actionHandler')) return children;
    const args = command.registeredArguments
      .map((arg) => (arg.required ? ` <${arg.name()}>` : ` [${arg.name()}]`))
      .join('');
    const options = command.options
      .filter(({ long }) => long !== '--dry-run')
      .map(
        ({ flags, description, argChoices }) =>
          `<br>\`${flags}\`: ${description}${argChoices ? ` (${argChoices.join(', ')})` : ''}`,
      );
    return [
      `| \`${name}${args}\` | ${cell(command.description() + options.join(''))} |`,
      ...children,
    ];
  };
  const table = buildProgram().commands.flatMap((command) => rows(command, ''));
  await expectGeneratedPart(
    'docs/cli.md',
    ['| Command | What it does |', '| --- | --- |', ...table].join('\n'),
  );
});

test("the manual lists the editor's commands and settings", async () => {
  const { commands, configuration } = manifest.contributes;
  const settings = Object.entries(configuration.properties).map(
    ([key, each]) =>
      `| \`${key}\` | ${'description' in each ? each.description : each.markdownDescription} | \`${JSON.stringify(each.default)}\` |`,
  );
  await expectGeneratedPart(
    'docs/commands.md',
    [
      '| Command | Id |\n| --- | --- |',
      ...commands.map(({ title, command }) => `| ${title} | \`${command}\` |`),
      '\n| Setting | Meaning | Default |\n| --- | --- | --- |',
      ...settings,
    ].join('\n'),
  );
});

test('the settings page has a row for each key, and no other', () => {
  const rows = [...readProjectFile('docs/settings.md').matchAll(/^\| `(\w+)` \|/gm)].map(
    ([, key]) => key,
  );
  expect(rows.sort()).toEqual(
    Object.keys(settingsSchema.unwrap().shape)
      .filter((key) => key !== '$schema')
      .sort(),
  );
});

test('every command that the manual or a message names exists', () => {
  const sources = ['docs', 'core', 'cli', 'client'].flatMap((folder) =>
    fs
      .readdirSync(path.join(PACKAGE, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /(?<!\.test)\.(?:md|ts)$/.test(file))
      .map((file) => readProjectFile(`${folder}/${file}`)),
  );
  const text = [readProjectFile('README.md'), ...sources].join('\n');
  const program = buildProgram();
  const named = [
    ...text.matchAll(/(?:^|["`])specrill ([a-z][a-z-]*)(?: ([a-z][a-z-]*)(?=[ "`\\]))?/gm),
  ];
  const unknown = named.filter(([, name, verb]) => {
    const command = program.commands.find((each) => each.name() === name);
    return (
      !command ||
      (verb &&
        command.commands.length > 0 &&
        !command.commands.some((each) => each.name() === verb))
    );
  });
  const titles = manifest.contributes.commands.map(({ title }) => title.replace('…', ''));
  const inEditor = [...text.matchAll(/(?:"|\*\*)Specrill: ([^"*]+)/g)].map(([, title = '']) =>
    title.replace('\\', ''),
  );
  expect(Math.min(named.length, inEditor.length)).toBeGreaterThan(5);
  expect([
    ...unknown.map(([whole]) => whole),
    ...inEditor.filter((title) => !titles.includes(title)),
  ]).toEqual([]);
});

test("the manual's index lists every page", () => {
  const index = readProjectFile('docs/README.md');
  const pages = fs
    .readdirSync(path.join(PACKAGE, 'docs'))
    .filter((file) => file.endsWith('.md') && file !== 'README.md');
  expect(pages.filter((page) => !index.includes(`(${page})`))).toEqual([]);
});

test('the manual lists the MCP tools', async () => {
  await expectGeneratedPart(
    'docs/mcp.md',
    [
      '| Tool | Arguments | What it does |',
      '| --- | --- | --- |',
      ...Object.entries(TOOLS).map(([name, { input, description }]) => {
        const keys = Object.keys(input).map((key) => `\`${key}\``);
        return `| \`${name}\` | ${keys.join(', ')} | ${description} |`;
      }),
    ].join('\n'),
  );
});

test('every relative link in the docs leads to a file, and to a heading if it names one', () => {
  const pages = fs
    .readdirSync(path.join(PACKAGE, 'docs'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`);
  const prose = (page: string) => readProjectFile(page).replace(/^```[^]*?^```/gm, '');
  const headings = (page: string) =>
    [...prose(page).matchAll(/^#+ (.+)/gm)].map(([, title = '']) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = ['README.md', 'CONTRIBUTING.md', ...pages].flatMap((page) =>
    [
      ...prose(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ].map(([, target, heading]) => ({
      page,
      file: target ? path.join(path.dirname(page), target) : page,
      heading,
    })),
  );
  expect(links.length).toBeGreaterThan(RULES.length);
  expect(
    links.filter(
      ({ file, heading }) =>
        !fs.existsSync(path.join(PACKAGE, file)) || (heading && !headings(file).includes(heading)),
    ),
  ).toEqual([]);
});

test('the help names the choices of every argument that has some', () => {
  const all = (command: Command): Command[] => [command, ...command.commands.flatMap(all)];
  const choices = all(buildProgram()).flatMap((command) =>
    command.registeredArguments.flatMap(({ argChoices = [] }) =>
      argChoices.map((choice) => ({ choice, help: command.helpInformation() })),
    ),
  );
  expect(choices.length).toBeGreaterThan(0);
  expect(choices.filter(({ choice, help }) => !help.includes(`"${choice}"`))).toEqual([]);
});
