// Stands in for an agent CLI. It prints `script.json`'s answer in the format of the CLI it is named as.
const fs = process.getBuiltinModule('node:fs');
const { spawn, execSync } = process.getBuiltinModule('node:child_process');

const [folder, name, ...args] = process.argv.slice(2);
const {
  answer = '',
  toolOutput = '',
  act,
  denied,
  shell,
} = JSON.parse(fs.readFileSync(`${folder}/script.json`, 'utf8'));
const input = fs.readFileSync(0, 'utf8');
const pointer = /instructions are in (\S+)\. /.exec(args.join(' '))?.[1];
fs.appendFileSync(
  `${folder}/calls.jsonl`,
  `${JSON.stringify({ name, args, input, file: pointer && fs.readFileSync(pointer, 'utf8') })}\n`,
);
if (shell) execSync(shell);

const lines = (...values) => values.map((value) => JSON.stringify(value)).join('\n');
const result = () =>
  lines({
    type: 'result',
    result: answer,
    session_id: 'session-1',
    is_error: act === 'error',
    permission_denials: denied && [{ tool_name: 'Bash', tool_input: { command: denied } }],
  });
const FORMATS = {
  codex: () =>
    lines(
      { type: 'thread.started', thread_id: 'session-1' },
      { type: 'item.completed', item: { type: 'agent_message', text: answer } },
      {
        type: 'item.completed',
        item: { type: 'command_execution', text: toolOutput, aggregated_output: toolOutput },
      },
      denied && {
        type: 'item.completed',
        item: {
          type: 'command_execution',
          command: `/bin/bash -lc '${denied}'`,
          aggregated_output: 'Read-only file system',
          exit_code: 1,
        },
      },
      { type: 'turn.completed' },
    ),
  claude: result,
  copilot: () =>
    args.includes('json')
      ? lines(
          {
            type: 'tool.execution_start',
            data: { toolCallId: '1', toolName: 'bash', arguments: { command: denied } },
          },
          {
            type: 'tool.execution_complete',
            data: { toolCallId: '1', error: denied && { code: 'denied' } },
          },
          { type: 'assistant.message', data: { content: answer } },
        )
      : answer,
  'cursor-agent': result,
  'rpce-cli': () =>
    args.includes('windows')
      ? lines({
          windows: [
            { window_id: 3, tabs: [{ repo_paths: null }] },
            {
              window_id: 8,
              tabs: [{ repo_paths: ['/elsewhere'] }, { repo_paths: [process.cwd()] }],
            },
          ],
        })
      : FORMATS['rp-cli'](),
  'rp-cli': () =>
    args.includes('windows')
      ? lines([
          { windowID: 3, rootFolderPaths: ['/elsewhere'] },
          { windowID: 7, rootFolderPaths: [process.cwd()] },
        ])
      : lines({ prompt: toolOutput, review: { chat_id: 'session-1', response: answer } }),
};

if (act === 'crash') {
  console.error('out of credit');
  process.exitCode = 3;
} else if (act === 'hang') {
  process.on('SIGTERM', () => undefined);
  fs.writeFileSync(`${folder}/pids`, `${process.pid} ${spawn('sleep', ['600']).pid}`);
} else if (act === 'flood') console.log('x'.repeat(20_000_000));
else console.log(FORMATS[name]?.() ?? answer);
