import { PROGRAMS, type BUILT_IN } from './backend';
import { askClaude, readResult } from './claude';
import { askCodex } from './codex';
import { askCopilot } from './copilot';
import { flag, type AgentInvocation, type Answer } from './invocation';
import { askRepoPrompt } from './repo-prompt';

/** How each CLI is asked. A reader has no leave to write, where the CLI has a switch for that. */
export const ADAPTERS: Record<
  (typeof BUILT_IN)[number],
  (call: AgentInvocation) => Promise<Answer>
> = {
  codex: askCodex,
  claude: askClaude,
  copilot: askCopilot,
  cursor: askCursor,
  rp: askRepoPrompt,
};

async function askCursor(call: AgentInvocation): Promise<Answer> {
  const args = [
    ...['-p', '--output-format', 'json', '--trust'],
    ...{ read: ['--mode', 'ask'], write: [], all: ['--force'] }[call.access],
    ...flag('--model', call.backend.model),
    call.argument(),
  ];
  return readResult(await call.run(PROGRAMS.cursor, args), call);
}
