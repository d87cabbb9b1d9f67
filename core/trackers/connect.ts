import { Refusal } from '../base/errors';
import { destinationOf, type TrackerSettings } from './settings';
import { findCredentials, missingToken, type Sources } from './credentials';
import { TrackerFailure, type Tracker } from './tracker';
import type { RetrySettings } from './transport';
import { findSite } from './hosts';
import { findProxy } from './proxy/choose-proxy';

const ADAPTERS = {
  github: async () => (await import('./adapters/github')).openGitHub,
  gitlab: async () => (await import('./adapters/gitlab')).openGitLab,
  jira: async () => (await import('./adapters/jira')).openJira,
  linear: async () => (await import('./adapters/linear')).openLinear,
};

export function requireSite({ type, perTracker }: TrackerSettings, env: Sources['env']): string {
  const site = findSite(type, env, type === 'jira' ? perTracker.baseUrl : perTracker.host);
  if (site) return site;
  throw new Refusal(
    'tracker-unresolved',
    "Jira's address is not known.",
    'Set JIRA_BASE_URL, or pass --url.',
    { next: 'Run "specrill tracker setup".' },
  );
}

/** The caller has made sure that the user confirmed `site`. */
export async function connect(
  settings: TrackerSettings,
  site: string,
  sources: Sources,
  retry: RetrySettings,
): Promise<Tracker> {
  const { type } = settings;
  const destination = destinationOf(settings);
  const headers = await findCredentials(type, site, sources);
  if (!headers)
    throw new TrackerFailure(
      'auth',
      `There is no token for ${site}.`,
      missingToken(type, sources.env),
    );
  const open = await ADAPTERS[type]();
  const baseUrl = type === 'github' ? githubApi(site) : site;
  return open(
    { ...retry, baseUrl, headers, proxy: findProxy(baseUrl, sources.env) },
    { ...destination, isCloud: headers.authorization?.startsWith('Basic ') },
  );
}

function githubApi(site: string): string {
  const { host, protocol } = new URL(site);
  if (host === 'github.com' || host.endsWith('.ghe.com')) return `https://api.${host}`;
  return protocol === 'https:' && !host.startsWith('api.') ? `https://${host}/api/v3` : site;
}
