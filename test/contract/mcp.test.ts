import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import {
  acceptedBy,
  findBroken,
  findNewDemands,
  keysOf,
  loadFacts,
  note,
  type Facts,
  type Schema,
} from './facts';
import { LAMP } from './lamp';
import { CLI, Project, type Result } from './project';

async function connect(project: Project): Promise<Client> {
  const client = new Client({ name: 'contract', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: project.root }),
  );
  return client;
}

test('every released tool takes the inputs that it took, and demands no more', async () => {
  const { tools } = await (await connect(Project.of(LAMP))).listTools();
  const today: Facts = new Map();
  for (const { name, inputSchema, annotations } of tools)
    note(today, name, [
      ...acceptedBy(inputSchema as Schema),
      ...(annotations?.readOnlyHint ? ['(read-only)'] : []),
    ]);
  expect(findBroken('mcp-tools', today)).toEqual([]);
  const released = loadFacts('mcp-tools');
  const demands = tools.flatMap(({ name, inputSchema }) => {
    const words = released.get(name);
    return words
      ? findNewDemands(inputSchema as Schema, words).map((key) => `${name}: ${key}`)
      : [];
  });
  expect(demands).toEqual([]);
});

test('every released tool answers with the keys that it had', async () => {
  const project = Project.of(LAMP);
  await project.run('knowledge init');
  const client = await connect(project.commit());
  const today: Facts = new Map();
  const call = async (name: string, input: Result = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content[0]?.type === 'text' ? content[0].text : '';
    const result = text.startsWith('{') ? (JSON.parse(text) as Result) : undefined;
    if (isError)
      note(today, `${name}, refused`, [`code=${String(result?.code)}`, ...keysOf(result)]);
    else note(today, name, result ? keysOf(result) : ['(text)']);
    return result ?? {};
  };
  const [spec, task] = ['fn-1', 'fn-1.1'];
  await call('next');
  await call('coverage', { spec });
  await call('coverage', { spec: 'fn-9' });
  await call('anchor', { task });
  await call('route_knowledge', { request: 'lamp' });
  await call('list_tasks', { spec });
  await call('gate_run', { gate: 'test' });
  const paint = { title: 'Paint', description: 'Paint it.', acceptance: '- [ ] Red.' };
  await call('create_task', { spec, ...paint, satisfies: ['R1'] });
  await call('start_task', { task: 'fn-1.3' });
  await call('done_task', { task: 'fn-1.3', summary: 'Painted.' });
  await call('block_task', { task: 'fn-1.2', reason: 'No dimmer.' });
  const opened = await call('run_open', { task });
  const command = ['node', '-e', '0'];
  const checked = await call('run_check', { task, action: opened.action, command });
  await call('run_advance', { task, action: checked.action });
  await call('run_status', { task });
  await call('resume', { message: 'Wire the switch' });
  await call('ask_question', { spec, text: 'Which bulb?' });
  await call('inbox');
  await call('check');
  expect(findBroken('mcp-results', today)).toEqual([]);
});
