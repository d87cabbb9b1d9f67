import os from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { Refusal } from '../base/errors';
import { quote } from '../base/prose';
import type { TrackerType } from '../config/config-schema';
import { parseJsonRecord } from '../formats/json';
import { readContent, realPath } from '../host/files';
import { replaceFile } from '../host/replace-file';
import { ownFolder, type Environment, type Layout } from '../workspace/layout';
import { isLoopback } from './proxy/choose-proxy';

// Where credentials may go. A repository's files can propose a host, and never confirm one.

const USUAL = {
  github: 'github.com',
  gitlab: 'gitlab.com',
  jira: undefined,
  linear: 'api.linear.app',
};
const VARIABLES = { github: 'GH_HOST', gitlab: 'GITLAB_HOST', jira: 'JIRA_BASE_URL', linear: '' };

export const siteInEnvironment = (type: TrackerType, env: Environment): string | undefined =>
  [env.SPECRILL_TRACKER_URL, env[VARIABLES[type]]].find((value) => value?.trim());

/** The environment beats what is `written`, and that beats the vendor's usual host. */
export function findSite(
  type: TrackerType,
  env: Environment,
  written: string | undefined,
): string | undefined {
  const site = (siteInEnvironment(type, env) ?? written ?? USUAL[type])?.trim();
  if (!site) return undefined;
  const address = site.includes('://') ? site : `https://${site}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const isLocal = url?.protocol === 'http:' && isLoopback(url);
  if (url && (url.protocol === 'https:' || isLocal) && !url.username && !url.password)
    return url.origin + url.pathname.replace(/\/$/, '');
  throw new Refusal(
    'tracker-address',
    `${quote(url?.host ?? site)} is not a valid tracker address.`,
    'Use an https address without a user name or password.',
  );
}

const VERSION = 1;
const schema = z.object({ version: z.literal(VERSION), sites: z.record(z.string(), z.string()) });

/** With the user's settings, since an archive can bring a whole `.git` along. */
const confirmations = (env: Environment) =>
  path.join(
    env.XDG_CONFIG_HOME || path.join(env.HOME || os.homedir(), '.config'),
    'specrill',
    'trackers.json',
  );

function loadConfirmed(env: Environment): Record<string, string> {
  const { text, problem } = readContent(confirmations(env));
  if (problem?.kind === 'missing') return {};
  const { value, problems } = parseJsonRecord(text, schema);
  if (value && problems.length === 0) return value.sites;
  throw new Refusal(
    'record-invalid',
    `${confirmations(env)} is damaged, or is from a newer Specrill.`,
    'Update Specrill, or delete that file.',
  );
}

export function requireConfirmed(
  layout: Layout,
  env: Environment,
  type: TrackerType,
  site: string,
): void {
  if (env.SPECRILL_TRACKER_URL?.trim() || loadConfirmed(env)[cloneOf(layout)] === `${type} ${site}`)
    return;
  throw new Refusal(
    'tracker-unconfirmed',
    `You have not confirmed that your token may be sent to ${site}.`,
    'Run "specrill tracker setup".',
  );
}

export function confirm(layout: Layout, env: Environment, type: TrackerType, site: string): void {
  const sites = { ...loadConfirmed(env), [cloneOf(layout)]: `${type} ${site}` };
  replaceFile(confirmations(env), `${JSON.stringify({ version: VERSION, sites }, null, 2)}\n`);
}

/** The same for an editor that came through a link, and for the shell. */
const cloneOf = (layout: Layout) => realPath(ownFolder(layout, 'clone'));
