import { quote } from '../../base/prose';
import type { Git } from '../../host/git';
import { doneSummary } from '../../specs/task-body';
import { parseBackend, type Backend } from '../agents/backend';
import { tasksOf, type Reviewed } from './subject';

/** A warning if the reviewer seems to be the model that wrote the work, whose blind spots it would share. */
export async function findSameModel(
  git: Git,
  reviewed: Reviewed,
  reviewer: Backend,
  base: string | undefined,
  declared: string | undefined,
): Promise<string | undefined> {
  const trailers = base
    ? await git.text([
        'log',
        '--no-show-signature',
        '--format=%(trailers:key=Co-authored-by,valueonly)',
        `${base}..HEAD`,
        '--',
      ])
    : '';
  const recorded = tasksOf(reviewed).flatMap((task) => [
    task.agents.worker ?? reviewed.spec.agents.worker,
    /\(model: ([^)]+)\)/.exec(doneSummary(task.body).replace(/^stage: \S*review.*/gm, ''))?.[1],
  ]);
  const authors = declared
    ? [declared]
    : [
        ...(reviewed.kind === 'plan' ? [] : recorded),
        ...trailers.split('\n').map((line) => line.replace(/<.*/, '').trim()),
      ];
  const same = authors.find((author) => author && isSame(author, reviewer));
  return same
    ? `${reviewer.written} is reviewing work by ${quote(same)}. A different model is more likely to find problems.`
    : undefined;
}

/** Where both name a model, they must name the same one. Otherwise one maker is enough. */
function isSame(author: string, { name, model }: Backend): boolean {
  const { typed: first, model: second } = parseBackend(author);
  const plain = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, '');
  const named = second ?? (/\d/.test(first) ? first : undefined);
  if (named && model)
    return plain(named).includes(plain(model)) || plain(model).includes(plain(named));
  const maker = (text: string) =>
    /claude|opus|sonnet|haiku/i.test(text)
      ? 'anthropic'
      : /codex|gpt/i.test(text)
        ? 'openai'
        : plain(text);
  return maker(named ?? first) === maker(model ?? name);
}
