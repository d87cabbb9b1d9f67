import type { Output } from '../../core/dispatch';
import { Repo } from '../support/repo';

export const MANIFEST = '.Knowledge/manifest-routing.json';
export const INDEX = '.Knowledge/index.md';
export const topic = (id: string): string => `.Knowledge/topics/${id}.md`;
export const matcher = (id: string): string => `.Knowledge/matchers/m-${id}.json`;

let files: Record<string, string> | undefined;

/** A committed knowledge base, made with the CLI: refunds depends on payments. It has no `.flow`. */
export function shop(fixture = ''): Repo {
  if (!files) {
    const first = Repo.of().write(
      'body.md',
      '# Payments\n\nAmounts in `src/pay/ledger.ts` are cents.',
    );
    first.must('knowledge', 'init');
    first.must('knowledge', 'add', 'payments', '--phrase', 'payment api', '--body-file', 'body.md');
    first.must(
      'knowledge',
      'add',
      'refunds',
      '--phrase',
      'refund',
      '--phrase',
      '申请退款',
      '--depends-on',
      'payments',
    );
    files = first.remove('body.md').files();
  }
  const repo = Repo.of(fixture).writeAll(Object.entries(files));
  repo.commit();
  return repo;
}

export const route = (repo: Repo, ...args: string[]): Output<'knowledge.route'> =>
  repo.json('knowledge', 'route', ...args) as Output<'knowledge.route'>;

export function editJson(repo: Repo, file: string, fields: object): Repo {
  const value = { ...(JSON.parse(repo.read(file)) as object), ...fields };
  return repo.write(file, `${JSON.stringify(value, null, 2)}\n`);
}
