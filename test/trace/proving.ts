import type { Output } from '../../core/dispatch';
import type { Repo } from '../support/repo';
import { finish, shop } from './shop';

export const REPORT = 'out/junit.xml';
export const NODE_TEST = [
  'node',
  '--test',
  '--test-reporter=junit',
  `--test-reporter-destination=${REPORT}`,
];

export const settings = (repo: Repo, more: object = {}, prove: object = {}): Repo =>
  repo.write(
    '.flow/specrill.json',
    JSON.stringify({ prove: { command: NODE_TEST.join(' '), report: REPORT, ...prove }, ...more }),
  );

const testOf = (name: string, title: string) => `import assert from 'node:assert';
import { test } from 'node:test';
import { works } from '../src/${name}.mjs';

test('${title}', () => assert.ok(works, 'It is broken'));
`;

/** The shop with its three tasks done. R1 and R2 have code and a test each, and R3 has neither. */
export function testedShop(): Repo {
  const repo = settings(shop()).write('.gitignore', 'out/\n');
  repo.commit('Set up');
  for (const [index, name] of ['cart', 'pay'].entries()) {
    repo.write(`src/${name}.mjs`, 'export const works = true;\n');
    repo.write(`test/${name}.test.mjs`, testOf(name, `fn-1:R${index + 1} ${name} works`));
    finish(repo, index + 1).commit(`Build fn-1.${index + 1}`);
  }
  for (const number of [1, 2, 3]) repo.edit(`.flow/tasks/fn-1-cart.${number}.json`, 'todo', 'done');
  finish(repo, 3).commit('Finish');
  return repo;
}

export const criteriaOf = (repo: Repo) =>
  (repo.json('coverage', 'fn-1') as Output<'coverage'>).specs[0]?.criteria ?? [];

export const proofsOf = (repo: Repo): string =>
  criteriaOf(repo)
    .map(({ proof }) => proof)
    .join(' ');

export const junit = (cases: Record<string, 'passed' | 'failed' | 'skipped'>): string => {
  const inner = { passed: '', failed: '<failure message="No"/>', skipped: '<skipped/>' };
  const tests = Object.entries(cases).map(
    ([name, outcome]) => `<testcase name="${name}">${inner[outcome]}</testcase>`,
  );
  return `<testsuite>${tests.join('')}</testsuite>`;
};
