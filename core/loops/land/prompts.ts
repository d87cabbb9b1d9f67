import * as z from 'zod';
import { promptFor, quoted } from '../shared/prompts';
import type { Landing } from './actions';
import type { Thread } from './threads';

const words = z.string().trim().min(1).max(8000);
const LEAVE_GIT = 'Do not commit, push, change branch or write to GitHub: the loop does that.';

const subjectOf = ({ facts }: Landing) => facts.specs[0] ?? `#${facts.pr.number}`;
const specsIn = ({ specs }: Landing) => specs.map(({ body }) => quoted('The spec', body?.text));

export const ciFixSchema = z.object({
  diagnosis: z.enum(['fixed', 'flake', 'unknown']),
  summary: words,
});

export const ciFixPrompt = (landing: Landing, failed: string, logs: readonly string[]): string =>
  promptFor(
    'ci-fix',
    subjectOf(landing),
    [
      `Checks failed on this branch's pull request. Find the cause. If it is in the code, fix it with the smallest change, weaken no test, and say "fixed". If the same code would pass on another run, change nothing and say "flake". Otherwise change nothing and say "unknown". ${LEAVE_GIT}`,
      quoted('The failed checks', failed),
      ...logs.map((log) => quoted('The end of a log', log)),
      ...specsIn(landing),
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

export const resolvePrompt = (landing: Landing, threads: readonly Thread[]): string =>
  promptFor(
    'resolve-pr',
    subjectOf(landing),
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
      ...specsIn(landing),
    ],
    '{"threads": [{"id": "", "outcome": "fixed", "reply": ""}]}',
  );

export const releaseSchema = z.object({ notNeeded: words.nullish(), blocked: words.nullish() });

export const releasePrompt = (landing: Landing, guide: string): string =>
  promptFor(
    'release',
    subjectOf(landing),
    [
      'This spec has just been merged into the branch that you are on. Read the release guide named below, and follow it. Commit what you change. Never move, delete or reuse a tag. The loop pushes this branch and your new tags afterwards. Give "notNeeded" if the guide calls for no release now, and "blocked" if you cannot finish.',
      quoted('The release guide', guide),
      ...specsIn(landing),
    ],
    '{"notNeeded": null, "blocked": null}',
  );
