// Runs a command beside a scripted model, which speaks Anthropic's and OpenAI's streaming APIs.
// It refuses to start unless loopback is the only network.
const fs = process.getBuiltinModule('node:fs');
const http = process.getBuiltinModule('node:http');
const { randomUUID } = process.getBuiltinModule('node:crypto');
const consumers = process.getBuiltinModule('node:stream/consumers');
const { spawn } = process.getBuiltinModule('node:child_process');

const [folder, port, program, ...args] = process.argv.slice(2);
const networks = Object.keys(process.getBuiltinModule('node:os').networkInterfaces());
if (networks.join() !== 'lo') throw new Error(`Not isolated: found ${networks.join(', ')}.`);
const scripts = JSON.parse(fs.readFileSync(`${folder}/scripts.json`, 'utf8'));

const textOf = (content) =>
  typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n');

const ANTHROPIC = {
  results: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content = '' }) => textOf(content)),
  events({ say, name, input }, id, { model }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = name
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: say },
        ];
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', content: [] };
    return [
      { type: 'message_start', message: { ...message, model, usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const OPENAI = {
  results: ({ input }) =>
    input.filter(({ type }) => type === 'function_call_output').map(({ output }) => textOf(output)),
  events({ say, name, namespace, input }, id) {
    const item = name
      ? { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: say }] };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};

function answer(url, text, response) {
  const api = { '/v1/messages': ANTHROPIC, '/v1/responses': OPENAI }[url.split('?')[0]];
  if (!api) return response.writeHead(404).end();
  const body = JSON.parse(text);
  const results = api.results(body);
  const script = scripts.find(({ when }) => text.includes(when));
  if (script)
    fs.appendFileSync(`${folder}/requests.jsonl`, `${JSON.stringify({ results, body })}\n`);
  // Each tool result moves the script on by one step.
  const step = script?.steps[results.length] ?? { say: 'Done.' };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of api.events(step, randomUUID(), body))
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  return response.end();
}

http
  .createServer(async (request, response) =>
    answer(request.url, await consumers.text(request), response),
  )
  .listen(Number(port), '127.0.0.1', () =>
    spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1)),
  );
