import { beforeAll, expect, test } from 'vitest';
import type { SpecCoverage } from '../../core/operations/specs/coverage';
import type { CheckResult } from '../../core/rules/engine/check-saved';
import { freezeCriterion } from '../../core/specs/freeze/baseline';
import { findDrift } from '../../core/specs/freeze/drift';
import { handleOf } from '../../core/specs/ids';
import { cloneBundle, describeCorpus, FLOW_BUNDLES, readCorpus } from '../support/corpus';
import { projectOf } from '../support/findings';
import type { Repo } from '../support/repo';

const errorsOf = ({ findings }: CheckResult) =>
  findings.filter(({ severity }) => severity === 'error');

describeCorpus('real repositories', () => {
  let repos: Record<(typeof FLOW_BUNDLES)[number], Repo>;
  beforeAll(() => {
    repos = {
      'flow-next': cloneBundle('flow-next'),
      containai: cloneBundle('containai'),
      miobridge: cloneBundle('miobridge'),
    };
  });

  test('flow-next has one error: R7 in task 4 of fn-190', () => {
    const result = repos['flow-next'].check();
    expect(result.notChecked).toEqual([]);
    expect(errorsOf(result)).toMatchObject([
      {
        rule: 'satisfies-unknown',
        file: expect.stringMatching(/tasks\/fn-190-.*\.4\.md$/) as string,
        message: expect.stringContaining('has no R7') as string,
      },
    ]);
    expect(result.findings.filter(({ severity }) => severity === 'warning')).toMatchObject([
      { rule: 'spec-number-shared', file: expect.stringContaining('/fn-202-linear-') as string },
    ]);
  });

  test('--all adds only the renumberings in fn-83 and fn-89, with or without the cache', () => {
    const found = () =>
      errorsOf(repos['flow-next'].check('--all')).map(
        ({ rule, file }) => `${handleOf(file.split('/')[2] ?? '')} ${rule}`,
      );
    const first = found();
    expect(new Set(first)).toEqual(
      new Set(['fn-83 rid-renumbered', 'fn-89 rid-renumbered', 'fn-190 satisfies-unknown']),
    );
    expect(found()).toEqual(first);
  });

  test.for(['containai', 'miobridge'] as const)(
    '%s has no findings but hints to number its criteria',
    (name) => {
      const { findings, checked } = repos[name].check('--all');
      expect(findings.map(({ rule, severity }) => `${rule} ${severity}`)).toEqual(
        name === 'containai' ? ['rid-missing hint'] : [],
      );
      expect(checked.tasks).toBeGreaterThan(15);
    },
  );

  test('coverage finds exactly the labelled R-IDs', () => {
    const labelled = readCorpus('criteria.json') as Record<string, Record<string, string[]>>;
    const found = FLOW_BUNDLES.flatMap((name) =>
      (repos[name].json('coverage') as { specs: SpecCoverage[] }).specs.flatMap((spec) =>
        spec.criteria.map(({ id }) => `${name} ${spec.id} ${id}`),
      ),
    );
    const expected = Object.entries(labelled).flatMap(([name, specs]) =>
      Object.entries(specs).flatMap(([spec, ids]) => ids.map((id) => `${name} ${spec} ${id}`)),
    );
    expect(found.sort()).toEqual(expected.sort());
    expect(found).toHaveLength(1729);
  });

  test('real edits: renumberings are found and rewordings are left alone', () => {
    type Texts = Record<string, string>;
    const edits = readCorpus('criteria-edits.json.gz') as {
      label: string;
      before: Texts;
      after: Texts;
    }[];
    const criteriaIn = (texts: Texts) => {
      // Each text is what followed the id on its line.
      const list = Object.entries(texts).map(
        ([id, rest]) => `- ${/^[^*]{0,200}\*\*(?:\s|:|$)/.test(rest) ? '**' : ''}${id}${rest}`,
      );
      const project = projectOf([
        ['.flow/specs/fn-1.md', `## Acceptance Criteria\n${list.join('\n')}\n`],
      ]);
      const all = project.spec('fn-1')?.criteria.all ?? [];
      expect(all.map(({ id }) => id)).toEqual(Object.keys(texts));
      return all;
    };
    const fires = ({ before, after }: (typeof edits)[number]) => {
      const { moved, rewritten } = findDrift(
        criteriaIn(before).map((each) => freezeCriterion(each)),
        criteriaIn(after),
      );
      return moved.length + rewritten.length > 0;
    };
    const labelled = (label: string) => edits.filter((edit) => edit.label === label);
    expect([labelled('renumbered').length, labelled('reworded').length]).toEqual([22, 185]);
    expect(labelled('renumbered').filter(fires).length).toBeGreaterThanOrEqual(21);
    expect(labelled('reworded').filter(fires)).toEqual([]);
  });
});
