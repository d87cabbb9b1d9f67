import fs from 'node:fs';
import { expect, test } from 'vitest';
import type { Output } from '../../core/dispatch';
import { LAMP } from '../support/lamp';
import { Repo } from '../support/repo';
import { testedShop } from '../trace/proving';

function examine(repo: Repo, env: NodeJS.ProcessEnv = {}) {
  const { code, stdout } = repo.run(['doctor', '--json'], { env });
  const { findings } = JSON.parse(stdout) as Output<'doctor'>;
  return {
    code,
    ...Object.fromEntries(findings.map(({ name, state, text }) => [name, `${state}: ${text}`])),
  };
}

const like = (pattern: RegExp) => expect.stringMatching(pattern) as string;

test('a feature that is not in use is no problem, and says how to start', () => {
  expect(examine(Repo.of(LAMP))).toMatchObject({
    code: 0,
    Project: like(/^ok.*1 spec/),
    Git: like(/^ok: \d/),
    Tracker: like(/^unset.*tracker setup/),
    gh: like(/^unset/),
  });
  expect(examine(new Repo())).toEqual({
    code: 1,
    Project: like(/^problem.*init/),
    Git: like(/^unset/),
  });
});

test('the lines that it proposes for proof work as they are', () => {
  const repo = testedShop().remove('.flow/specrill.json');
  repo.write('package.json', '{"scripts": {"test": "node --test"}}');
  const { findings } = repo.json('doctor') as Output<'doctor'>;
  const lines = /"prove": \{.*\}/.exec(findings.find(({ name }) => name === 'Proof')?.text ?? '');
  repo.write('.flow/specrill.json', `{${lines?.[0] ?? ''}}`);
  expect(repo.must('prove')).toMatchObject({ counts: { passing: 2, claimed: 1 } });
});

test('what is set up is named, and what cannot work is a problem', () => {
  const tracker = {
    type: 'jira',
    perTracker: { projectKey: 'WOR', baseUrl: 'http://127.0.0.1:9' },
  };
  const repo = Repo.of(LAMP)
    .write('.flow/config.json', JSON.stringify({ review: { backend: 'codex' }, tracker }))
    .write('.flow/specrill.json', '{"gates": {"test": "true"}, "loops": {"worker": "nobody"}}');
  repo.must('setup', 'cursor');
  expect(examine(repo)).toMatchObject({
    code: 1,
    Gates: 'ok: test',
    Hooks: 'ok: cursor',
    Reviewer: like(/^problem.*codex is not on the PATH/),
    Worker: like(/^problem.*not a known backend/),
    Tracker: like(/^problem.*not confirmed/),
  });
  const bin = new Repo().write('codex', '');
  fs.chmodSync(bin.path('codex'), 0o755);
  expect(examine(repo, { PATH: bin.root })).toMatchObject({
    Reviewer: 'ok: codex',
    Git: like(/^problem/),
  });
  expect(examine(repo.write('.flow/specrill.json', '{'))).toMatchObject({
    Settings: like(/^problem.*specrill.json:1/),
  });
});

test('a shallow clone is a problem', () => {
  const [origin, clone] = [Repo.of(LAMP), new Repo()];
  origin.commit();
  origin.commit();
  origin.git('clone', '-q', '--depth=1', `file://${origin.root}`, clone.root);
  expect(examine(clone)).toMatchObject({ code: 1, Git: like(/unshallow/) });
});
