import * as z from 'zod';
import { parseJsonRecord } from '../../formats/json';
import type { Ended } from '../../host/program';
import { failureOf, type Tools } from '../../host/tools';
import type { Check, Feedback, PullRequest } from './facts';
import type { Thread } from './threads';

// A deleted account is null wherever a user appears.
const user = z
  .object({ login: z.string().nullish() })
  .nullish()
  .transform((found) => found?.login ?? '');
const time = z.iso.datetime({ offset: true }).transform(Date.parse);

const viewSchema = z.object({
  url: z.url(),
  number: z.int(),
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  body: z.string(),
  author: user,
  isDraft: z.boolean(),
  isCrossRepository: z.boolean(),
  headRefOid: z.string().regex(/^[0-9a-f]{40,64}$/),
  headRefName: z.string(),
  baseRefName: z.string(),
  labels: z.array(z.object({ name: z.string() })),
  reviewDecision: z.string(),
  mergeStateStatus: z.string(),
  mergeCommit: z.object({ oid: z.string().regex(/^[0-9a-f]{40,64}$/) }).nullable(),
  commits: z.array(z.object({ committedDate: time })),
  createdAt: time,
});

export async function readPr(tools: Tools, number: number): Promise<PullRequest> {
  const fields = Object.keys(viewSchema.shape).join();
  const { headRefOid, headRefName, baseRefName, commits, createdAt, ...view } = await tools.ghJson(
    viewSchema,
    ...['pr', 'view', `${number}`, '--json', fields],
  );
  return {
    ...view,
    head: headRefOid,
    branch: headRefName,
    base: baseRefName,
    labels: view.labels.map(({ name }) => name),
    mergeCommit: view.mergeCommit?.oid,
    pushedAt: Math.max(createdAt, commits.at(-1)?.committedDate ?? 0),
  };
}

const MAX_OPEN = 1000;

/** The heads of the open pull requests, oldest first. A fork's branch is no branch of this project. */
export async function listOpenPrs(tools: Tools): Promise<Pick<PullRequest, 'head' | 'branch'>[]> {
  const schema = viewSchema.pick({ headRefOid: true, headRefName: true, isCrossRepository: true });
  const fields = Object.keys(schema.shape).join();
  const all = await tools.ghJson(
    z.array(schema),
    ...['pr', 'list', '--state', 'open', '--json', fields, '--limit', `${MAX_OPEN}`],
  );
  return all
    .filter(({ isCrossRepository }) => !isCrossRepository)
    .map(({ headRefOid, headRefName }) => ({ head: headRefOid, branch: headRefName }))
    .reverse();
}

function repositoryOf({ url }: PullRequest) {
  const { host, pathname } = new URL(url);
  const [, owner = '', name = ''] = pathname.split('/');
  return { api: ['api', '--hostname', host], owner, name };
}

/** gh's arguments for a REST path under the pull request's repository. */
export function restArgs(pr: PullRequest, path: string): string[] {
  const { api, owner, name } = repositoryOf(pr);
  return [...api, `repos/${owner}/${name}/${path}`];
}

/** gh's arguments for a query. Raw fields, since gh reads a file for a typed one that starts with `@`. */
export const graphql = (
  pr: PullRequest,
  query: string,
  variables: Readonly<Record<string, string>>,
): string[] => [
  ...repositoryOf(pr).api,
  'graphql',
  ...Object.entries({ query, ...variables }).map(([key, value]) => `--raw-field=${key}=${value}`),
];

/** GitHub was not reached or did not know us, as opposed to having considered the request and refused. */
export const isOutage = ({ code, stderr }: Ended): boolean =>
  code === null ||
  code === 4 ||
  /HTTP (?:401|429|5\d\d)|status code: (?:401|429|5\d\d)|rate limit|gh auth |error connecting|dial |timeout|\bEOF\b/i.test(
    stderr,
  );

const PAGES = ['--paginate', '--slurp'];
const pagesOf = <T>(item: z.ZodType<T>) =>
  z.array(z.array(item)).transform((pages) => pages.flat());

const reviewsSchema = pagesOf(
  z.object({
    user,
    state: z.string(),
    commit_id: z.string().nullish(),
    submitted_at: time.nullish(),
  }),
);
const commentsSchema = pagesOf(z.object({ user, body: z.string().nullish() }));

/** `receipts` are the QA receipts' paths from the top of the repository. */
export async function readFeedback(
  tools: Tools,
  pr: PullRequest,
  receipts: readonly string[],
): Promise<Feedback> {
  const [checks, threads, reviews, comments, qa] = await Promise.all([
    readChecks(tools, pr),
    readThreads(tools, pr),
    tools.ghJson(reviewsSchema, ...restArgs(pr, `pulls/${pr.number}/reviews`), ...PAGES),
    tools.ghJson(commentsSchema, ...restArgs(pr, `issues/${pr.number}/comments`), ...PAGES),
    Promise.all(receipts.map((receipt) => readQa(tools, pr, receipt))),
  ]);
  return {
    checks,
    threads,
    qa: qa.find((each) => each && ('unreadable' in each || each.outcome === 'NEEDS_WORK')) ?? qa[0],
    reviews: reviews.flatMap(({ user: login, state, commit_id, submitted_at: at }) =>
      at ? [{ login, state, commit: commit_id ?? '', at }] : [],
    ),
    comments: comments.map(({ user: login, body }) => ({ login, body: body ?? '' })),
  };
}

const checksSchema = z.object({
  checks: z.array(z.object({ name: z.string(), bucket: z.string(), link: z.string() })),
});

/** gh's exit code also tells of failed and pending checks, so the output decides. */
async function readChecks(tools: Tools, { number }: PullRequest): Promise<Check[]> {
  const command = ['gh', 'pr', 'checks', `${number}`, '--json', 'bucket,name,link'];
  const ended = await tools.attempt(command);
  if (ended.stderr.startsWith('no checks reported')) return [];
  const { value, problems } = parseJsonRecord(`{"checks": ${ended.stdout}}`, checksSchema);
  if (!value || problems.length > 0) throw failureOf(command, ended);
  return value.checks;
}

const qaSchema = z.object({ qa_outcome: z.enum(['SHIP', 'NEEDS_WORK', 'BLOCKED', 'NA']) });

async function readQa(tools: Tools, pr: PullRequest, receipt: string): Promise<Feedback['qa']> {
  const path = receipt.split('/').map(encodeURIComponent).join('/');
  const command = ['gh', ...restArgs(pr, `contents/${path}?ref=${pr.head}`)];
  const ended = await tools.attempt([...command, '--header=Accept: application/vnd.github.raw']);
  if (ended.code !== 0)
    return ended.stderr.includes('(HTTP 404)')
      ? undefined
      : { unreadable: failureOf(['gh', 'api'], ended).message };
  const outcome = parseJsonRecord(ended.stdout, qaSchema).value?.qa_outcome;
  return outcome ? { outcome } : { unreadable: 'it has no qa_outcome' };
}

const threadSchema = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  path: z.string().nullable(),
  line: z.int().nullable(),
  comments: z.object({
    nodes: z.array(z.object({ author: user, body: z.string(), viewerDidAuthor: z.boolean() })),
  }),
});
const threadPageSchema = z.object({
  data: z.object({
    repository: z.object({
      pullRequest: z.object({ reviewThreads: z.object({ nodes: z.array(threadSchema) }) }),
    }),
  }),
});

export async function readThreads(tools: Tools, pr: PullRequest): Promise<Thread[]> {
  const { owner, name } = repositoryOf(pr);
  const query = `query($owner: String!, $name: String!, $endCursor: String) {
    repository(owner: $owner, name: $name) { pullRequest(number: ${pr.number}) {
      reviewThreads(first: 100, after: $endCursor) {
        pageInfo { hasNextPage endCursor }
        nodes { id isResolved path line comments(last: 50) { nodes { author { login } body viewerDidAuthor } } }
      }
    } }
  }`;
  const pages = await tools.ghJson(
    z.array(threadPageSchema).min(1),
    ...graphql(pr, query, { owner, name }),
    ...PAGES,
  );
  return pages
    .flatMap(({ data }) => data.repository.pullRequest.reviewThreads.nodes)
    .map(({ comments, ...thread }) => ({
      ...thread,
      comments: comments.nodes.map(({ viewerDidAuthor, ...said }) => ({
        ...said,
        isOwn: viewerDidAuthor,
      })),
    }));
}

export async function replyToThread(tools: Tools, pr: PullRequest, id: string, body: string) {
  const query = `mutation($id: ID!, $body: String!) {
    addPullRequestReviewThreadReply(input: { pullRequestReviewThreadId: $id, body: $body }) { clientMutationId }
  }`;
  await tools.gh(...graphql(pr, query, { id, body }));
}

export async function resolveThread(tools: Tools, pr: PullRequest, id: string) {
  const query =
    'mutation($id: ID!) { resolveReviewThread(input: { threadId: $id }) { clientMutationId } }';
  await tools.gh(...graphql(pr, query, { id }));
}
