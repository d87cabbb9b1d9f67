import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { answer } from './graphql-world';
import { outside } from './isolate';
import { Repo } from './repo';
import { findTool } from './tools';

export const WEB = 'https://github.com/acme/shop';

export interface Thread {
  isResolved: boolean;
  readonly body: string;
  readonly replies: string[];
}

/** A pull request, as a test reads and changes it. */
export interface Pr {
  readonly number: number;
  readonly headRefName: string;
  readonly baseRefName: string;
  title: string;
  body: string;
  isDraft: boolean;
  state: 'OPEN' | 'CLOSED' | 'MERGED';
  createdAt: string;
  reviewDecision: string;
  mergeStateStatus: string;
  /** By name: `SUCCESS`, `FAILURE`, or null while it runs. */
  checks: Record<string, string | null>;
  /** Its base has a merge queue. */
  isMergeQueueEnabled?: boolean;
  /** The paths that it changes. */
  files?: string[];
  isCrossRepository?: boolean;
  merged?: { readonly head: string; readonly commit: string; readonly at: string };
  /** What reviewers decided, oldest first. */
  reviews?: { readonly login: string; readonly state: string; readonly at?: string }[];
  readonly labels: string[];
  readonly threads: Thread[];
  readonly comments: string[];
  readonly reviewers: string[];
  /** The logins that have reviewed its head. */
  readonly reviewedBy: string[];
}

const EMPTY_ZIP = `PK\x05\x06${'\0'.repeat(18)}`;

const page = (nodes: readonly unknown[]) => ({
  nodes,
  totalCount: nodes.length,
  pageInfo: { hasNextPage: false },
});

/** The real gh's other end: a socket in a scratch folder, and a bare repository as the origin. */
export class GitHub {
  readonly prs: Pr[] = [];
  readonly remote = new Repo();
  /** The name of each mutation, and the path of each REST request that is not a GET. */
  readonly writes: string[] = [];
  readonly env: Record<string, string>;
  /** Called with a request's path and body before it is answered. A number is the status to fail with. */
  before: (request: string) => unknown = () => undefined;
  /** What a failed job printed. */
  log = '';
  private readonly home = new Repo();

  private constructor(repo: Repo) {
    const gh = findTool('gh', outside);
    if (!gh) throw new Error('These tests need gh, or micromamba to install it.');
    fs.symlinkSync(gh, this.home.path('gh'));
    this.home.write('config.yml', `version: "1"\nhttp_unix_socket: ${this.home.path('socket')}\n`);
    this.env = {
      PATH: `${this.home.root}${path.delimiter}${process.env.PATH ?? ''}`,
      GH_CONFIG_DIR: this.home.root,
      GH_TOKEN: 'dummy',
      GH_NO_UPDATE_NOTIFIER: '1',
      DO_NOT_TRACK: '1',
    };
    this.remote.git('init', '-q', '--bare');
    // In place of ssh: it serves the bare repository, whatever host git names.
    this.home.write(
      'transport',
      `for last; do :; done\nverb=\${last%% *}\nexec git "\${verb#git-}" "${this.remote.root}"\n`,
    );
    repo.git('config', 'core.sshCommand', `sh "${this.home.path('transport')}"`);
    repo.git('config', 'ssh.variant', 'simple');
    repo.git('remote', 'add', 'origin', 'git@github.com:acme/shop.git');
    repo.git('push', '-qu', 'origin', 'main');
  }

  static async behind(repo: Repo): Promise<GitHub> {
    const github = new GitHub(repo);
    const server = http.createServer((request, response) => {
      void text(request).then(async (body) => {
        const failure = await github.before(`${request.url ?? ''} ${body}`);
        const [status, reply] =
          typeof failure === 'number'
            ? [failure, { message: http.STATUS_CODES[failure] }]
            : github.reply(request, body);
        response
          .writeHead(status, {
            'content-type':
              typeof reply === 'string' ? 'application/octet-stream' : 'application/json',
          })
          .end(typeof reply === 'string' ? reply : JSON.stringify(reply));
      });
    });
    await once(server.listen(github.home.path('socket')), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return github;
  }

  get pr(): Pr {
    return this.byId(`PR${this.prs.length}`);
  }

  /** From a branch that the origin has. */
  open(input: Pick<Pr, 'title' | 'body' | 'headRefName' | 'baseRefName' | 'isDraft'>): Pr {
    this.remote.git('rev-parse', '--verify', input.headRefName);
    this.prs.push({
      ...input,
      number: this.prs.length + 1,
      createdAt: new Date().toISOString(),
      state: 'OPEN',
      reviewDecision: '',
      mergeStateStatus: 'CLEAN',
      checks: { test: 'SUCCESS' },
      labels: [],
      threads: [],
      comments: [],
      reviewers: [],
      reviewedBy: [],
    });
    return this.pr;
  }

  headOf(pr: Pr): string {
    return pr.merged?.head ?? this.remote.git('rev-parse', pr.headRefName);
  }

  /** Squashes it, as a person or a merge queue does. */
  merge(pr: Pr): void {
    const head = this.headOf(pr);
    const commit = this.join(pr, pr.baseRefName, pr.headRefName, true);
    pr.merged = { head, commit, at: new Date().toISOString() };
    pr.state = 'MERGED';
  }

  /** The origin refuses every push to main from now on. Merges still reach it. */
  protect(): void {
    const hook = '#!/bin/sh\nif grep -q " refs/heads/main$"; then echo protected; exit 1; fi\n';
    fs.chmodSync(this.remote.write('hooks/pre-receive', hook).path('hooks/pre-receive'), 0o755);
  }

  /** Someone else's commit on a branch of the origin. */
  push(branch: string, file = 'theirs.txt', content = String(Math.random())): void {
    const other = new Repo();
    other.git('clone', '-q', '-b', branch, this.remote.root, '.');
    other.write(file, content).commit();
    other.git('push', '-q');
  }

  private reply(
    { url = '', method = 'GET' }: http.IncomingMessage,
    body: string,
  ): [number, unknown] {
    if (url === '/graphql') {
      const { query, variables } = JSON.parse(body) as {
        query: string;
        variables?: Record<string, unknown>;
      };
      if (/^\s*mutation/.test(query)) this.writes.push(/\{\s*(\w+)/.exec(query)?.[1] ?? '');
      return [200, answer(this.root(), query, variables)];
    }
    if (method !== 'GET') this.writes.push(url.replace('/repos/acme/shop/', ''));
    const [, kind, number = '', rest] =
      /^\/repos\/acme\/shop\/(\w+)\/?(\d*)\/?([^?]*)/.exec(url) ?? [];
    const pr = this.prs[Number(number) - 1];
    const sent = (body ? JSON.parse(body) : {}) as { labels?: string[]; reviewers?: string[] };
    if (kind === 'contents') {
      const ref = new URL(url, WEB).searchParams.get('ref') ?? '';
      const has = this.remote.git('ls-tree', '--name-only', ref, rest ?? '') !== '';
      return has
        ? [200, this.remote.git('show', `${ref}:${rest ?? ''}`)]
        : [404, { message: 'Not Found' }];
    }
    if (rest === 'requested_reviewers') pr?.reviewers.push(...(sent.reviewers ?? []));
    if (rest === 'labels') pr?.labels.push(...(sent.labels ?? []));
    if (kind === 'actions') return [200, this.actions(rest ?? '')];
    if (pr && rest === 'reviews')
      return [
        200,
        pr.reviewedBy.map((login) => ({
          user: { login },
          state: 'COMMENTED',
          commit_id: this.headOf(pr),
          submitted_at: pr.createdAt,
        })),
      ];
    return [200, method === 'GET' ? [] : {}];
  }

  /** One failed run with one job. Its archive is empty, so gh asks for the job's own log. */
  private actions(route: string): unknown {
    const failed = { status: 'completed', conclusion: 'failure' };
    if (route === 'runs/7/logs') return EMPTY_ZIP;
    if (route === 'jobs/1/logs') return this.log;
    if (route.endsWith('/jobs'))
      return {
        jobs: [{ id: 1, name: 'test', ...failed, steps: [{ name: 'Test', number: 1, ...failed }] }],
      };
    return {
      id: 7,
      workflow_id: 1,
      ...failed,
      jobs_url: 'https://api.github.com/repos/acme/shop/actions/runs/7/jobs',
    };
  }

  private byId(id: string): Pr {
    const pr = this.prs[parseInt(id.slice(2)) - 1];
    if (!pr) throw new Error(`Could not resolve to a PullRequest: ${id}`);
    return pr;
  }

  private root(): object {
    type Input = Record<
      | 'pullRequestId'
      | 'subjectId'
      | 'threadId'
      | 'pullRequestReviewThreadId'
      | 'expectedHeadOid'
      | 'body',
      string
    >;
    const on =
      (key: keyof Input, act: (pr: Pr, input: Input) => unknown) =>
      ({ input }: { input: Input }) => {
        const pr = this.byId(input[key]);
        act(pr, input);
        return { pullRequest: this.view(pr), commentEdge: { node: { url: WEB } } };
      };
    const thread = (pr: Pr, id: string) => pr.threads[Number(id.split('-')[1])];
    return {
      viewer: { login: 'author' },
      repository: this.repository(),
      node: ({ id }: { id: string }) => this.view(this.byId(id)),
      __type: {
        fields: ['isInMergeQueue', 'isMergeQueueEnabled', 'event', 'checkRunCount'].map((name) => ({
          name,
        })),
      },
      createPullRequest: ({
        input,
      }: {
        input: Pick<Pr, 'title' | 'body' | 'headRefName' | 'baseRefName'> & { draft: boolean };
      }) => {
        this.open({ ...input, isDraft: input.draft });
        return { pullRequest: this.view(this.pr) };
      },
      updatePullRequest: on('pullRequestId', (pr, { body }) => (pr.body = body)),
      markPullRequestReadyForReview: on('pullRequestId', (pr) => (pr.isDraft = false)),
      updatePullRequestBranch: on('pullRequestId', (pr) =>
        this.join(pr, pr.headRefName, pr.baseRefName, false),
      ),
      mergePullRequest: on('pullRequestId', (pr, { expectedHeadOid }) => {
        const head = this.headOf(pr);
        if (pr.state !== 'OPEN' || pr.isDraft) throw new Error('Pull Request is not mergeable');
        if (expectedHeadOid && expectedHeadOid !== head)
          throw new Error('Head branch was modified. Review and try the merge again.');
        this.merge(pr);
      }),
      // What gh sends to a merge queue.
      enablePullRequestAutoMerge: on('pullRequestId', () => undefined),
      addComment: on('subjectId', (pr, { body }) => pr.comments.push(body)),
      addPullRequestReviewThreadReply: on('pullRequestReviewThreadId', (pr, input) =>
        thread(pr, input.pullRequestReviewThreadId)?.replies.push(input.body),
      ),
      resolveReviewThread: on('threadId', (pr, { threadId }) =>
        Object.assign(thread(pr, threadId) ?? {}, { isResolved: true }),
      ),
    };
  }

  private join(pr: Pr, into: string, from: string, squash: boolean): string {
    let tree: string;
    try {
      tree = this.remote.git('merge-tree', '--write-tree', into, from);
    } catch {
      throw new Error('merge conflict between base and head');
    }
    const commit = this.remote.git(
      'commit-tree',
      tree,
      '-p',
      into,
      ...(squash ? [] : ['-p', from]),
      '-m',
      pr.title,
    );
    this.remote.git('update-ref', `refs/heads/${into}`, commit);
    return commit;
  }

  private repository(): object {
    return {
      id: 'R1',
      name: 'shop',
      nameWithOwner: 'acme/shop',
      owner: { login: 'acme' },
      viewerPermission: 'WRITE',
      defaultBranchRef: { name: 'main' },
      pullRequest: ({ number }: { number: number }) => this.view(this.byId(`PR${number}`)),
      pullRequests: ({ headRefName, states }: { headRefName?: string; states?: string[] }) =>
        page(
          this.prs
            .filter(
              (pr) =>
                pr.headRefName === (headRefName ?? pr.headRefName) &&
                (states?.includes(pr.state) ?? true),
            )
            .map((pr) => this.view(pr)),
        ),
    };
  }

  private view(pr: Pr): object {
    const id = `PR${pr.number}`;
    const checks = Object.entries(pr.checks).map(([name, conclusion]) => ({
      __typename: 'CheckRun',
      name,
      conclusion,
      status: conclusion ? 'COMPLETED' : 'IN_PROGRESS',
      detailsUrl: `${WEB}/actions/runs/7/job/1`,
    }));
    const threads = pr.threads.map(({ isResolved, body, replies }, index) => ({
      id: `${id}-${index}`,
      isResolved,
      path: 'src/app.js',
      comments: page(
        [body, ...replies].map((said, at) => ({
          body: said,
          author: { login: at === 0 ? 'reviewer' : 'author' },
          viewerDidAuthor: at > 0,
        })),
      ),
    }));
    return {
      ...pr,
      __typename: 'PullRequest',
      id,
      url: `${WEB}/pull/${pr.number}`,
      author: { __typename: 'User', id: 'U_1', login: 'author' },
      isCrossRepository: pr.isCrossRepository ?? false,
      mergeable: 'MERGEABLE',
      headRepositoryOwner: { login: 'acme' },
      headRepository: { name: 'shop' },
      headRefOid: () => this.headOf(pr),
      mergedAt: pr.merged?.at ?? null,
      mergedBy: pr.merged && { __typename: 'User', id: 'U_2', login: 'maintainer' },
      reviews: page(
        (pr.reviews ?? []).map(({ login, state, at = pr.createdAt }) => ({
          author: { login },
          state,
          submittedAt: at,
        })),
      ),
      mergeCommit: pr.merged && { oid: pr.merged.commit },
      baseRef: { compare: { aheadBy: 1, behindBy: 1, status: 'DIVERGED' } },
      labels: page(pr.labels.map((name) => ({ name }))),
      files: page((pr.files ?? []).map((path) => ({ path }))),
      reviewThreads: page(threads),
      commits: () =>
        page([
          {
            commit: {
              oid: this.headOf(pr),
              committedDate: pr.createdAt,
              statusCheckRollup: { contexts: page(checks) },
            },
          },
        ]),
    };
  }
}
