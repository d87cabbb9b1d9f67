import { expect, test } from 'vitest';
import { handleOf } from '../../core/specs/ids';
import { cloneBundle, describeCorpus } from '../support/corpus';
import type { Repo } from '../support/repo';

const changesIn = (repo: Repo, ...args: string[]) =>
  repo.check(...args).findings.filter(({ rule }) => rule === 'criterion-changed');

describeCorpus('changed criteria', () => {
  test('tasks that MioBridge committed before their plan raise no alarm', () => {
    expect(changesIn(cloneBundle('miobridge'), '--all')).toEqual([]);
  });

  test('R31 of fn-151 is found at the commit that changed it, and not before', () => {
    const repo = cloneBundle('flow-next');
    const named = (...args: string[]) =>
      changesIn(repo, ...args).map(
        ({ file, message }) =>
          `${handleOf(file.split('/')[2] ?? '')} ${message.split(' ')[0] ?? ''}`,
      );
    expect(named('--all')).toEqual(['fn-151 R31']);
    repo.git('checkout', '-q', '81ef278');
    expect(changesIn(repo, '--base', 'HEAD^').map(({ message }) => message)).toEqual([
      expect.stringMatching(/^R31 changed after fn-151-\S+\.6 was done.*PSVI.*private-vocabulary/),
    ]);
    repo.git('checkout', '-q', 'HEAD^');
    expect(named('--all')).toEqual([]);
  });
});
