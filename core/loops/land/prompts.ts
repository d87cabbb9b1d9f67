import * as z from 'zod';
import type { Spec } from '../../specs/project';
import { promptFor, quoted } from '../shared/prompts';
import type { Thread } from './threads';

const words = z.string().trim().min(1).max(8000);
const LEAVE_GIT = 'Do not commit, push, change branch or write to GitHub: the loop does that.';

export const ciFixSchema = z.object({
  diagnosis: z.enum(['fixed', 'flake', 'unknown']),
  summary: words,
});

export const ciFixPrompt = (spec: Spec, failed: string, logs: readonly string[]): string =>
  promptFor(
    'ci-fix',
    spec.id,
    [
      `Checks failed on this branch's pull request. Find the cause. If it is in the code, fix it with the smallest change, weaken no test, and say "fixed". If the same code would pass on another run, change nothing and say "flake". Otherwise change nothing and say "unknown". ${LEAVE_GIT}`,
      quoted('The failed checks', failed),
      ...logs.map((log) => quoted('The end of a log', log)),
      quoted('The spec', spec.body?.text),
    ],
    '{"diagnosis": "fixed", "summary": "the cause, in one line"}',
  );

export const resolveSchema = z.object({
  threads: z.array(
    z.object({
      id: z.string(),
      outcome: z.enum(['fixed', 'answered', 'needs-human']),
      reply: words,
    }),
  ),
});

export const resolvePrompt = (spec: Spec, threads: readonly Thread[]): string =>
  promptFor(
    'resolve-pr',
    spec.id,
    [
      `Reviewers opened these threads on this branch's pull request. Judge each against the code and the spec. Say "fixed" if you changed the code for it, "answered" if it needs only a reply, and "needs-human" if it takes a decision that the spec does not make. The reply is posted in the thread. ${LEAVE_GIT}`,
      ...threads.map(({ id, path, line, comments }) =>
        quoted(
          'A thread',
          [
            `id: ${id}\nat: ${path ?? 'the pull request'}${line === null ? '' : `:${line}`}`,
            ...comments.map(({ author, body }) => `${author}: ${body}`),
          ].join('\n\n'),
        ),
      ),
      quoted('The spec', spec.body?.text),
    ],
    '{"threads": [{"id": "", "outcome": "fixed", "reply": ""}]}',
  );

export const releaseSchema = z.object({ notNeeded: words.nullish(), blocked: words.nullish() });

export const releasePrompt = (spec: Spec, guide: string): string =>
  promptFor(
    'release',
    spec.id,
    [
      'This spec has just been merged into the branch that you are on. Read the release guide named below, and follow it. Commit what you change. Never move, delete or reuse a tag. The loop pushes this branch and your new tags afterwards. Give "notNeeded" if the guide calls for no release now, and "blocked" if you cannot finish.',
      quoted('The release guide', guide),
      quoted('The spec', spec.body?.text),
    ],
    '{"notNeeded": null, "blocked": null}',
  );
