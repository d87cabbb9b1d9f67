import type { Command } from 'commander';
import type { LoopResult } from '../../../core/loops/shared/runner';
import type { OperationReturning } from '../../../core/protocol';
import { addQuery } from '../../operation';

/** A command that runs agents, and prints its verdict line last. */
export const addLoop = (
  parent: Command,
  usage: string,
  description: string,
  name: OperationReturning<LoopResult>,
): Command =>
  addQuery(parent, usage, description, name, {
    render: ({ line }) => line,
    exitCode: ({ exitCode }) => exitCode,
    long: true,
  })
    .option('--worker <backend>', 'use this agent to write the code')
    .option('--review <backend>', 'use this agent to review, or "none" to skip reviews')
    .option('--skip-permissions', 'let the worker run any command without asking for permission');
