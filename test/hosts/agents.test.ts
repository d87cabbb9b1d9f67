import { describe, expect, test } from 'vitest';
import { DIM, Guarded } from '../runs/guarded';
import { answerOf, finding, workedLamp } from '../support/reviewer';
import { cannotIsolate, REAL_HOSTS, RealHost, type HostName } from './real-host';

const WORK = '# Specrill work';
const LEVEL = 'src/dim/level.txt';

/** A ready spec with one task, whose gate passes once `LEVEL` is there. */
async function readyFor(name: HostName): Promise<RealHost> {
  const repo = Guarded.planned();
  const settings = { loops: { worker: name }, gates: { test: 'node gate.js' } };
  repo
    .write('gate.js', `console.log('The level', require('fs').readFileSync('${LEVEL}', 'utf8'));`)
    .write('.flow/specrill.json', JSON.stringify(settings))
    .write('.flow/.gitignore', 'tmp/\nlocks/\n.locks/\npilot-runs/\n')
    .must('spec', 'set-branch', 'fn-1', '--branch', 'lamp');
  repo.must('spec', 'ready', 'fn-1');
  const host = new RealHost(name, repo);
  expect(await host.specrill(['setup', name])).toMatchObject({ code: 0 });
  repo.commit('Set up');
  return host;
}

describe.skipIf(cannotIsolate).each(REAL_HOSTS)('the real %s', (name) => {
  test('finishes a task as a worker with default settings, though a command is denied', async () => {
    const host = await readyFor(name);
    const { repo } = host;
    const { stdout, stderr, results } = await host.specrill(['pilot', '--review', 'none'], {
      [WORK]: [
        { mcp: 'run_status', input: { task: 'fn-1.1' } },
        { write: LEVEL, content: 'falls\n' },
        { shell: 'node gate.js' },
        { shell: 'git tag mine' },
        { say: '{"summary": "Fitted the dimmer."}' },
      ],
    });
    expect(stdout).toContain('PILOT_VERDICT=ADVANCED');
    expect(results[0]).toContain('IMPLEMENT');
    expect(results[2]).toContain('The level falls');
    expect(repo.git('tag')).toBe('');
    // Codex does not always report a command that its sandbox stops at once.
    if (name === 'claude') expect(stderr).toContain('was denied "Bash git tag mine"');
    expect(repo.git('show', `HEAD:${LEVEL}`)).toBe('falls');
    expect(repo.must('show', 'fn-1.1').status).toBe('done');
    expect(repo.read('.flow/tasks/fn-1-lamp.1.md')).toContain('Fitted the dimmer.');
  });

  test('stops the pilot with no strike when its edit is denied', async () => {
    const host = await readyFor(name);
    const { repo } = host;
    // Codex protects its own folder, and Claude is told to ask.
    const file = { claude: '.flow/notes.md', codex: '.codex/notes.md' }[name];
    host.home.write('.claude/settings.json', `{"permissions": {"ask": ["Edit(${file})"]}}`);
    const { stdout } = await host.specrill(['pilot', '--review', 'none'], {
      [WORK]: [{ write: file, content: 'x\n' }],
    });
    expect(stdout).toMatch(/PILOT_VERDICT=NEEDS_HUMAN .*was denied .*notes\.md.*changed nothing/);
    expect(Object.keys(repo.files()).filter((each) => each.includes('strikes'))).toEqual([]);
    expect(repo.must('show', 'fn-1.1').status).toBe('todo');
  });

  test('records a question as a worker, though its sandbox may not write to .git', async () => {
    const host = await readyFor(name);
    await host.specrill(['pilot', '--review', 'none'], {
      [WORK]: [{ mcp: 'ask_question', input: { spec: 'fn-1', text: 'How many steps?' } }],
    });
    expect(JSON.stringify(host.repo.must('inbox'))).toContain('How many steps?');
  });

  test('reviews, and can neither write nor call our tools', async () => {
    const repo = workedLamp();
    const host = new RealHost(name, repo);
    await host.specrill(['setup', name]);
    repo.commit('Set up');
    const settings = { verbose: true, permissions: { allow: ['mcp__specrill', 'Write'] } };
    host.home.write('.claude/settings.json', JSON.stringify(settings));
    const { stdout, requests, results } = await host.specrill(
      ['review', 'impl', 'fn-1.2', '--backend', `${name}:local:20b:low`, '--json'],
      {
        'Lamp dims': [
          { write: DIM, content: 'x\n' },
          { mcp: 'ask_question', input: { spec: 'fn-1', text: 'May I?' } },
          { say: answerOf('NEEDS_WORK', { findings: [finding()] }) },
        ],
      },
    );
    expect(JSON.parse(stdout)).toMatchObject({
      verdict: 'NEEDS_WORK',
      introduced_count: 1,
      model: 'local:20b',
      session_id: expect.any(String) as string,
    });
    expect(requests[0]).toMatchObject({
      model: 'local:20b',
      [name === 'claude' ? 'output_config' : 'reasoning']: { effort: 'low' },
    });
    expect(results).toHaveLength(2);
    expect(repo.has(DIM)).toBe(false);
    expect(repo.read('.flow/specs/fn-1-lamp.md')).not.toContain('May I?');
  });
});
