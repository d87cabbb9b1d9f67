import { describe, expect, test } from 'vitest';
import type { Output } from '../../core/dispatch';
import { codexHashOf } from '../../core/runs/hosts/guard-off';
import { findInstalledHook } from '../../core/runs/hosts/installed';
import { Guarded } from '../runs/guarded';
import { cannotIsolate, REAL_HOSTS, RealHost } from './real-host';

const STRAY = { write: 'src/stray.js', content: 'stray\n' };

describe.skipIf(cannotIsolate)('committed entries', () => {
  test('doctor says that the guard is on just when the real Codex runs it', async () => {
    const repo = Guarded.planned();
    const host = new RealHost('codex', repo);
    await host.specrill(['setup', 'codex']);
    repo.commit('Set up');
    repo.must('run', 'open', 'fn-1.1');
    async function observe() {
      const { stdout } = await host.specrill(['doctor', '--json']);
      const { findings } = JSON.parse(stdout) as Output<'doctor'>;
      await host.ask([STRAY]);
      return [findings.find(({ name }) => name === 'Hooks')?.state, repo.has(STRAY.write)];
    }
    expect(await observe()).toEqual(['problem', true]);

    // What /hooks records.
    const hook = findInstalledHook(repo.remove(STRAY.write).root, 'codex');
    const key = `${repo.path('.codex/hooks.json')}:pre_tool_use:0:0`;
    const state = `[hooks.state."${key}"]\ntrusted_hash = "${hook ? codexHashOf(hook) : ''}"\n`;
    host.home.write('.codex/config.toml', host.home.read('.codex/config.toml') + state);
    expect(await observe()).toEqual(['ok', false]);
  });

  test.for(REAL_HOSTS)(
    'block nothing in the real %s of a teammate without Specrill',
    async (name) => {
      const repo = Guarded.planned();
      repo.must('setup', name);
      const flags = name === 'codex' ? ['--dangerously-bypass-hook-trust'] : [];
      repo.commit('Set up');
      repo.must('run', 'open', 'fn-1.1');
      const { code } = await new RealHost(name, repo).ask([STRAY], ...flags);
      expect([code, repo.has(STRAY.write)]).toEqual([0, true]);
    },
  );
});
