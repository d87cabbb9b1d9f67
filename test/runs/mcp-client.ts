import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import type { RunResult } from '../../core/runs/change-run';
import { CLI, type Repo } from '../support/repo';

/** The official client, on the built server. */
export async function connect(repo: Repo, env: Record<string, string> = {}) {
  const client = new Client({ name: 'scripted', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp'],
      cwd: repo.root,
      env: { ...(process.env as Record<string, string>), ...env },
    }),
  );
  onTestFinished(() => client.close());
  const ask = async (name: string, args: object = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: { ...args } });
    return {
      isError,
      text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
    };
  };
  return {
    client,
    ask,
    call: async (name: string, args: object = {}) =>
      JSON.parse((await ask(name, args)).text) as RunResult & { code?: string },
  };
}
