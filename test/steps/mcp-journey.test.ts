import { expect, test } from 'vitest';
import type { ToolCall } from '../../cli/tools/steps';
import type { Step } from '../../core/steps/step';
import { connect } from '../runs/mcp-client';
import { BLANKS, Journey, SPEC_ID } from '../support/journey';

type ToolStep = Step & ToolCall;

test('an agent on MCP alone takes every step of its own, from an empty repository to a merged, closed spec', async () => {
  const journey = new Journey();
  const { repo } = journey;
  const { ask } = await connect(repo, journey.env);
  const replies: [tool: string, text: string][] = [];
  const call = async (tool: string, input: object = {}) => {
    const { isError, text } = await ask(tool, input);
    expect(isError, `${tool} ${JSON.stringify(input)}\n${text}`).toBe(false);
    replies.push([tool, text]);
    return (JSON.parse(text) as { step?: ToolStep }).step;
  };
  const blank = (key: string) => (key === 'command' ? BLANKS[key]?.split(' ') : BLANKS[key]);

  const taken: string[] = [];
  let body = '';
  let step = await call('next');
  while (step && step.name !== 'done' && !(step.name === 'create-spec' && taken.length > 3)) {
    const { who, name, tool, needs = [] } = step;
    taken.push(tool ?? `(${name})`);
    expect(taken.length, taken.join(' ')).toBeLessThan(50);
    expect(tool === null, step.command).toBe(who === 'person');
    journey.prepare(step);
    if (name === 'merge') body = (await ask('pr_body', { spec: step.spec })).text;
    if (tool === null) expect(journey.type(journey.lineOf(step))).toMatchObject({ code: 0 });
    const filled = Object.fromEntries(needs.map((key) => [key, blank(key)]));
    const following: ToolStep | undefined =
      tool === null ? undefined : await call(tool, { ...step.arguments, ...filled });
    step = following ?? (await call('next'));
  }

  const replyOf = (name: string) => replies.flatMap(([tool, text]) => (tool === name ? text : []));
  // The task took three calls, with no other between them.
  expect(replies.map(([tool]) => tool).join(' ')).toContain(
    'run_open run_check run_finish git_step',
  );
  expect(replyOf('run_open')).toEqual([expect.stringMatching(/# Anchor.*The lamp dims/)]);
  expect(taken.filter((each) => each.startsWith('('))).toEqual([
    '(init)',
    '(create-spec)',
    '(merge)',
    '(close)',
  ]);
  expect(replyOf('prove')[0]).toContain('"proof":"failing"');
  expect(replyOf('review').map((text) => /"verdict":"(\w+)"/.exec(text)?.[1])).toEqual([
    'SHIP',
    'NEEDS_WORK',
    'SHIP',
  ]);
  expect(replyOf('receipts')[0]).toContain('src/lamp.txt');
  expect(body).toContain('The lamp dims.');
  expect(repo.git('status', '--short', '--branch')).toBe('## main');
  expect(repo.git('show', 'main:src/lamp.txt')).toBe('shines\ndims\nhas a floor');
  expect(JSON.parse(repo.git('show', `main:.flow/specs/${SPEC_ID}.json`))).toMatchObject({
    status: 'done',
    completion_review_status: 'ship',
  });
});
