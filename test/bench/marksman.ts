import path from 'node:path';
import { findTool } from '../support/tools';
import type { Server } from './servers';

/** The peer of the language server. `env` is the caller's own, whose PATH may have it. */
export function findMarksman(env: NodeJS.ProcessEnv): Server {
  const program = findTool('marksman', env);
  if (!program) throw new Error('Put marksman or micromamba on the PATH.');
  const prefix = path.resolve(program, '../..');
  return {
    command: [program, 'server'],
    env: {
      CONDA_PREFIX: prefix,
      DOTNET_ROOT: path.join(prefix, 'lib/dotnet'),
      PATH: `${prefix}/bin:/usr/bin:/bin`,
    },
    mistake: (token) => `- [[${token}]]`,
    edits: 10,
  };
}
