import { expect, test } from 'vitest';
import type { Output } from '../../core/dispatch';
import type { Repo } from '../support/repo';
import { testedShop } from './proving';
import { SPEC } from './shop';

function proveBranch(repo: Repo) {
  const { code, stdout } = repo.run(['prove', '--require', '--base', 'main', '--json']);
  const criteria = (JSON.parse(stdout) as Output<'prove'>).specs.flatMap((spec) => spec.criteria);
  return { code, required: criteria.filter(({ required }) => required).map(({ id }) => id) };
}

test('a branch answers for what it rewords or breaks, and not for old criteria or drafts', () => {
  const repo = testedShop();
  repo.git('switch', '-qc', 'work');
  repo.edit(SPEC, 'in cents.', 'in *cents*.\n- **R4:** Gifts are wrapped.').commit();
  expect(repo.run(['prove', '--require']).code).toBe(1);
  expect(proveBranch(repo)).toEqual({ code: 0, required: [] });

  repo.edit('src/cart.mjs', 'true', 'false');
  expect(proveBranch(repo)).toEqual({ code: 1, required: [] });

  repo.edit('src/cart.mjs', 'false', 'true').edit(SPEC, 'a reload', 'a restart').commit();
  expect(proveBranch(repo)).toEqual({ code: 0, required: ['R1'] });
  repo.edit(SPEC, '*cents*', 'pence').commit();
  expect(proveBranch(repo)).toEqual({ code: 1, required: ['R1', 'R3'] });

  repo.edit('.flow/specs/fn-1-cart.json', 'open', 'done');
  expect(proveBranch(repo)).toEqual({ code: 1, required: ['R1', 'R3', 'R4'] });
});

test('--base is refused without --require, and with a ref that does not exist', () => {
  const repo = testedShop();
  expect(repo.run(['prove', '--base', 'main']).stderr).toContain('--base needs --require');
  expect(repo.run(['prove', '--require', '--base', 'nowhere'])).toMatchObject({ code: 2 });
  expect(repo.has('out/junit.xml')).toBe(false);
});
