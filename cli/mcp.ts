// First, because it loads zod: the bundler's lazy wrapper for zod is not run by the SDK's own import of it.
import { TOOLS } from './mcp-tools';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { messageOf, Refusal } from '../core/base/errors';
import type { Input, OperationName } from '../core/operations/contracts';
import { dispatch } from '../core/dispatch';
import { version } from '../package.json';

const INSTRUCTIONS =
  'Specrill keeps work on flow-next tasks scoped and proven. Call next, read anchor, then run_open. Each run reply has a "next" step: follow it. If it is for a person, stop and tell the user.';

serveStdio(() => {
  const server = new McpServer({ name: 'specrill', version }, { instructions: INSTRUCTIONS });
  for (const [name, { operation, description, input, readOnly = false }] of Object.entries(TOOLS)) {
    // Strict, so that nothing reaches an operation which its tool does not offer.
    server.registerTool(
      name,
      { description, inputSchema: z.strictObject(input), annotations: { readOnlyHint: readOnly } },
      async (given, { mcpReq: { signal } }) => {
        try {
          const result = await dispatch(operation, given as Input<OperationName>, {
            cwd: process.cwd(),
            env: { ...process.env, SPECRILL_AGENT: '1' },
            trusted: true,
            signal,
          });
          return {
            content: [
              {
                type: 'text',
                text: 'markdown' in result ? result.markdown : JSON.stringify(result),
              },
            ],
          };
        } catch (error) {
          const failure =
            error instanceof Refusal
              ? { code: error.code, reason: error.reason, next: error.next }
              : { reason: messageOf(error) };
          return { isError: true, content: [{ type: 'text', text: JSON.stringify(failure) }] };
        }
      },
    );
  }
  return server;
});
