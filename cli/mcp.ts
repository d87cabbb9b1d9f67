// First, because it loads zod: the bundler's lazy wrapper for zod is not run by the SDK's own import of it.
import { TOOLS } from './mcp-tools';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { messageOf, Refusal } from '../core/base/errors';
import type { Input, OperationName } from '../core/operations/contracts';
import { dispatch } from '../core/dispatch';
import type { Caller } from '../core/session/session';
import { version } from '../package.json';
import { stepAfter, toolsNamedIn, withTool } from './tools/steps';
import type { Tool } from './tools/tool';

const INSTRUCTIONS = [
  'Specrill keeps work on specs scoped and proven. Call next, and take its "step": make its "edit" if it has one, then call its "tool" with its "arguments" and whatever it "needs".',
  'Each tool that changes something returns the following step; after any other, call next. If a step is for a person or has no tool, stop and tell the user its "command".',
  'A task takes three calls: run_open, which returns all that you need to read; run_check, after your edits; and run_finish.',
  'Where a text quotes a specrill command, use the tool for it. An option such as --reason is its argument of that name.',
].join(' ');

serveStdio(() => {
  const server = new McpServer({ name: 'specrill', version }, { instructions: INSTRUCTIONS });
  for (const [name, tool] of Object.entries(TOOLS)) {
    const { description, input, readOnly = false } = tool;
    // Strict, so that nothing reaches an operation which its tool does not offer.
    server.registerTool(
      name,
      { description, inputSchema: z.strictObject(input), annotations: { readOnlyHint: readOnly } },
      async (given, { mcpReq: { signal } }) => {
        const env = { ...process.env, SPECRILL_AGENT: '1' };
        try {
          const text = await answer(tool, given, {
            cwd: process.cwd(),
            env,
            trusted: true,
            signal,
          });
          return { content: [{ type: 'text', text }] };
        } catch (error) {
          const text = JSON.stringify(failureOf(error));
          return { isError: true, content: [{ type: 'text', text }] };
        }
      },
    );
  }
  return server;
});

async function answer(
  { operation, readOnly }: Tool,
  given: object,
  caller: Caller,
): Promise<string> {
  if (operation === 'next') {
    const result = await dispatch('next', given, caller);
    return JSON.stringify({ ...result, step: withTool(result.step) });
  }
  const result = await dispatch(operation, given as Input<OperationName>, caller);
  if (readOnly && 'markdown' in result) return result.markdown;
  if (readOnly && operation !== 'run.status') return JSON.stringify(result);
  // The change is made, so a step that cannot be worked out must not report it as failed.
  const step = await stepAfter(operation, given, result, caller).then(
    (found) => ({ step: found }),
    (error: unknown) => ({ step: null, step_error: messageOf(error) }),
  );
  return JSON.stringify({ ...result, ...step });
}

function failureOf(error: unknown) {
  if (!(error instanceof Refusal)) return { reason: messageOf(error) };
  const { code, reason, next } = error;
  return { code, reason, next, tools: toolsNamedIn(next) };
}
