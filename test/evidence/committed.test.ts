import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openProject } from '../../core/dialects/open';
import { dispatch } from '../../core/dispatch';
import { layoutOf } from '../../core/workspace/layout';
import { loadSnapshot } from '../../core/workspace/scan';
import { scratch } from '../support/isolate';
import { LAMP } from '../support/lamp';
import { Repo } from '../support/repo';

const TASK = 'fn-1-lamp.1';
const FOLDER = '.flow/evidence/fn-1-lamp';
const RECORD = `${FOLDER}/tasks/${TASK}.json`;

const callerIn = ({ root }: Repo) => ({ cwd: root, env: {}, trusted: true });
const taskIn = ({ root }: Repo, id = TASK) =>
  openProject(loadSnapshot(layoutOf(root, {}))).task(id);
const finish = (repo: Repo, input = {}) =>
  dispatch('task.done', { task: TASK, test: ['npm test'], ...input }, callerIn(repo));

async function started(evidence: object = { persist: 'on' }) {
  const repo = Repo.of(LAMP).write('.flow/config.json', JSON.stringify({ evidence }));
  repo.commit();
  await dispatch('task.start', { task: TASK }, callerIn(repo));
  return repo;
}

test('done writes and stages the record, and a fresh clone reads it', async () => {
  const repo = await started();
  const base = repo.git('rev-parse', 'HEAD');
  const commits = [repo.commit('One'), repo.commit('Two')];
  const report = `tests/${TASK}/unit/junit.xml`;
  repo.write(`${FOLDER}/${report}`, '<testsuites/>');
  const tests = ['npm test -- a, b', 'npm run lint'];
  const flags = ['--range', 'HEAD~2..HEAD', ...tests.flatMap((each) => ['--test', each])];
  expect(repo.must('done', TASK, ...flags).modified_paths).toContain(repo.path(RECORD));
  expect(JSON.parse(repo.read(RECORD))).toEqual({
    evidence: { base_commit: base, commits, tests, prs: [] },
    test_reports: [report],
  });
  expect(repo.git('diff', '--cached', '--name-only')).toBe(`${RECORD}\n${FOLDER}/${report}`);

  repo.commit();
  const clone = new Repo();
  repo.git('clone', '-q', '.', clone.root);
  expect(taskIn(clone)?.recordedEvidence).toEqual({ base, commits, tests });
  await dispatch('task.reset', { task: TASK }, callerIn(clone));
  expect(clone.has(RECORD)).toBe(false);
});

test.each([{}, { persist: true }, { persist: 'ON' }])('%j writes nothing', async (evidence) => {
  const repo = await started(evidence);
  await finish(repo);
  expect(repo.has('.flow/evidence')).toBe(false);
  expect(repo.git('diff', '--cached')).toBe('');
});

test('evidence.dir moves the folder, and a dry run stages nothing', async () => {
  const repo = await started({ persist: 'on', dir: './docs/proof/' });
  await dispatch('task.done', { task: TASK }, { ...callerIn(repo), dryRun: true });
  expect(repo.git('status', '--porcelain')).toBe('');
  await finish(repo);
  expect(repo.git('diff', '--cached', '--name-only')).toBe(
    `docs/proof/fn-1-lamp/tasks/${TASK}.json`,
  );
});

test.each(['../out', '/out', '.git/x', 'linked/x'])(
  'a folder at %s is refused, and the task stays in progress',
  async (dir) => {
    const repo = await started({ persist: 'on', dir });
    const outside = scratch();
    fs.symlinkSync(outside, repo.path('linked'));
    await expect(finish(repo)).rejects.toThrow(/(?:in|out)side the project/);
    expect(taskIn(repo)?.progress.status).toBe('in_progress');
    expect(fs.readdirSync(outside)).toEqual([]);
  },
);

test('done says what it could not stage or read, and refuses a bad range', async () => {
  const repo = (await started()).write('.gitignore', 'evidence/\n');
  await expect(finish(repo, { range: 'HEAD' })).rejects.toThrow('is not a range');
  await expect(finish(repo, { range: 'HEAD...HEAD' })).rejects.toThrow('is not a range');
  await expect(finish(repo, { range: 'none..HEAD' })).rejects.toThrow('Cannot find the commit');
  const { message } = await finish(repo, { test: [], evidence: { commit: 'abc1234' } });
  expect(message).toMatch(/none of the keys.*could not be staged/s);
});

test('the folder follows its spec to a new title and a new number', async () => {
  const repo = await started();
  repo.write(`${FOLDER}/tests/${TASK}/junit.xml`, '<testsuites/>');
  repo.write(`${FOLDER}/qa/1/captures/a.png`, Uint8Array.of(0x89, 0xff));
  await finish(repo);
  await dispatch('spec.set-title', { spec: 'fn-1', title: 'Light' }, callerIn(repo));
  const { id } = await dispatch('spec.renumber', { spec: 'fn-1' }, callerIn(repo));
  const folder = `.flow/evidence/${id}`;
  expect(fs.readdirSync(repo.path('.flow/evidence'))).toEqual([id]);
  expect(JSON.parse(repo.read(`${folder}/tasks/${id}.1.json`))).toMatchObject({
    test_reports: [`tests/${id}.1/junit.xml`],
  });
  expect(repo.has(`${folder}/tests/${id}.1/junit.xml`)).toBe(true);
  expect(repo.has(`${folder}/qa/1/captures/a.png`)).toBe(true);
});

test('committed rounds and the receipts in .flow/tmp are listed, each once', async () => {
  const repo = Repo.of(LAMP);
  const head = repo.commit();
  const put = (file: string, day: number, fields: object) =>
    repo.write(
      file,
      JSON.stringify({
        ...{ id: 'fn-1-lamp', mode: 'codex', verdict: 'SHIP', timestamp: `2026-10-0${day}T10:00Z` },
        ...fields,
      }),
    );
  const round = (number: number) => ({
    type: 'impl_review',
    id: TASK,
    findings: {
      ...{ schemaVersion: 1, backend: 'codex', headSha: head, items: [], round: number },
      sourceReceiptId: `r${number}`,
      supersedesReceiptId: number > 1 ? `r${number - 1}` : undefined,
    },
  });
  put(`${FOLDER}/reviews/a.json`, 1, round(1));
  put(`${FOLDER}/reviews/b.json`, 2, round(2));
  put(`${FOLDER}/qa/1/receipt.json`, 3, { type: 'qa_verdict', mode: 'receipt', head_sha: head });
  put('.flow/tmp/plan-review-receipt-fn-1-lamp.json', 4, { type: 'plan_review' });
  put(`${FOLDER}/reviews/c.json`, 4, { type: 'plan_review' });
  for (const name of ['', 'recovery-'])
    put(`.flow/tmp/completion-review-receipt-${name}fn-1-lamp.json`, 5, {
      type: 'completion_review',
    });
  expect((await dispatch('receipts', { spec: 'fn-1' }, callerIn(repo))).receipts).toMatchObject([
    { path: '.flow/tmp/completion-review-receipt-fn-1-lamp.json' },
    { path: '.flow/tmp/plan-review-receipt-fn-1-lamp.json' },
    { type: 'qa_verdict', mode: 'receipt', current: true },
    { path: `${FOLDER}/reviews/b.json`, current: true },
    { path: `${FOLDER}/reviews/a.json`, current: false, reason: 'a later round replaced it' },
  ]);
});
