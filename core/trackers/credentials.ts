import { Refusal, UsageError } from '../base/errors';
import type { TrackerType } from '../config/config-schema';
import type { Tools } from '../host/tools';
import type { FindSecret } from '../session/session';
import type { Environment } from '../workspace/layout';

export interface Sources {
  readonly env: Environment;
  readonly tools: Tools;
  readonly findSecret?: FindSecret | undefined;
}

const MISSING: Record<TrackerType, string> = {
  github: 'Run "gh auth login", or set GH_TOKEN.',
  gitlab: 'Run "glab auth login", or set GITLAB_TOKEN.',
  jira: 'Set JIRA_EMAIL and JIRA_API_TOKEN, or JIRA_PAT for Data Center.',
  linear: 'Set LINEAR_API_KEY.',
};

/** What to do about it. GitLab lets a job token use no endpoint for issues. */
export const missingToken = (type: TrackerType, env: Environment): string =>
  type === 'gitlab' && env.CI_JOB_TOKEN
    ? 'CI_JOB_TOKEN has no access to issues. Set GITLAB_TOKEN to an access token with the api scope.'
    : MISSING[type];

/** The headers that sign a request: from the environment, else the editor, else the vendor's CLI. */
export async function findCredentials(
  type: TrackerType,
  site: string,
  { env, tools, findSecret }: Sources,
): Promise<Record<string, string> | undefined> {
  const token =
    tokenIn(env, type) ||
    (await findSecret?.(type, site)) ||
    (await storedToken(tools, type, new URL(site).host));
  if (!token || (type === 'gitlab' && token === env.CI_JOB_TOKEN?.trim())) return undefined;
  if (/[^ -~]/.test(token))
    throw new Refusal('tracker-auth', 'The token contains an invalid character.', 'Copy it again.');
  if (type === 'linear') return { authorization: token };
  // GitLab takes any access token as a bearer token, and an OAuth token in no other header.
  return type === 'jira' && /^[^:]+@[^:]+:/.test(token)
    ? { authorization: `Basic ${Buffer.from(token).toString('base64')}` }
    : { authorization: `Bearer ${token}` };
}

function tokenIn(env: Environment, type: TrackerType): string | undefined {
  const [email, key] = [env.JIRA_EMAIL?.trim(), env.JIRA_API_TOKEN?.trim()];
  return {
    github: env.GH_TOKEN || env.GITHUB_TOKEN,
    gitlab: env.GITLAB_TOKEN || env.GITLAB_ACCESS_TOKEN,
    jira: email && key ? `${email}:${key}` : env.JIRA_PAT,
    linear: env.LINEAR_API_KEY,
  }[type]?.trim();
}

/** Neither command makes a request. */
async function storedToken(tools: Tools, type: TrackerType, host: string) {
  if (type !== 'github' && type !== 'gitlab') return undefined;
  const command =
    type === 'github'
      ? ['gh', 'auth', 'token', `--hostname=${host}`]
      : ['glab', 'config', 'get', 'token', `--host=${host}`];
  return tools.run(command, { timeoutMs: 10_000 }).catch((error: unknown) => {
    // The program is not installed, or nobody is signed in.
    if (!(error instanceof Refusal || error instanceof UsageError)) throw error;
    return undefined;
  });
}
