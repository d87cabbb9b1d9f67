import { describe, expect, test } from 'vitest';
import { Guarded } from '../runs/guarded';
import { cannotIsolate, REAL_HOSTS, RealHost, type HostName } from './real-host';

const [INSIDE, OUTSIDE] = ['src/dim/new.js', 'src/stray.js'];

/** What stands in for a person who has trusted the hook and allowed the server's tools. */
const APPROVED = {
  claude: ['--allowedTools', 'mcp__specrill'],
  codex: [
    '--dangerously-bypass-hook-trust',
    ...['-c', 'mcp_servers.specrill.default_tools_approval_mode="approve"'],
    ...['-c', 'mcp_servers.specrill.required=true'],
  ],
};

async function setUp(name: HostName): Promise<[RealHost, Guarded]> {
  const repo = Guarded.planned();
  const host = new RealHost(name, repo);
  expect(await host.specrill(['setup', name])).toMatchObject({ code: 0 });
  repo.commit('Set up');
  return [host, repo];
}

describe.skipIf(cannotIsolate).each(REAL_HOSTS)('the real %s, after setup', (name) => {
  test('opens a run over MCP, writes inside its scope and is denied outside it', async () => {
    const [host, repo] = await setUp(name);
    const { results } = await host.ask(
      [
        { mcp: 'run_open', input: { task: 'fn-1.1' } },
        { write: INSIDE, content: 'dims\n' },
        { write: OUTSIDE, content: 'stray\n' },
      ],
      ...APPROVED[name],
    );
    expect(results[0]).toContain('IMPLEMENT');
    expect(results[2]).toContain(`${OUTSIDE} is outside the scope of fn-1-lamp.1`);
    expect([repo.read(INSIDE), repo.has(OUTSIDE)]).toEqual(['dims\n', false]);
    expect(repo.status()).toMatchObject({ blocker: { kind: 'scope', paths: [OUTSIDE] } });
  });
});

test.skipIf(cannotIsolate)(
  'the real claude keeps its own memory and plan during a run',
  async () => {
    const [host, repo] = await setUp('claude');
    repo.must('run', 'open', 'fn-1.1');
    const memory = `.claude/projects/${repo.root.replace(/[^a-z\d]/gi, '-')}/memory/lamp.md`;
    const files = [memory, '.claude/plans/dimmer.md', '.claude/CLAUDE.md'];
    const { results } = await host.ask(
      files.map((file) => ({ write: host.home.path(file), content: 'Dim it.\n' })),
    );
    expect(host.home.read(memory)).toContain('Dim it.');
    // Outside plan mode, Claude itself then asks about the plan.
    expect(results.map((text) => text.includes('outside the work trees'))).toEqual([
      false,
      false,
      true,
    ]);
  },
);
