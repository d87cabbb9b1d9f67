import os from 'node:os';
import path from 'node:path';
import type { TrackerType } from '../config/config-schema';
import { readContent } from '../host/files';
import { findCredentials, type Sources } from './credentials';
import { findSite } from './hosts';

export interface TrackerClue {
  readonly name: string;
  readonly type: TrackerType;
  readonly present: boolean;
}

const MCP_FILES = [
  '.mcp.json',
  '.vscode/mcp.json',
  '.cursor/mcp.json',
  '.claude.json',
  '.codex/config.toml',
];

/** What suggests a tracker on this machine. No request is made. */
export async function findTrackerClues(root: string, sources: Sources): Promise<TrackerClue[]> {
  const { env } = sources;
  const hasMcp = [root, env.HOME || os.homedir()].some((folder) =>
    MCP_FILES.some((file) => readContent(path.join(folder, file)).text.includes('mcp.linear.app')),
  );
  const isSignedIn = async (type: TrackerType) =>
    (await findCredentials(type, findSite(type, env, undefined) ?? '', sources)) !== undefined;
  const has = (...names: string[]) => names.every((name) => env[name]?.trim());
  return [
    { name: 'Linear MCP server', type: 'linear', present: hasMcp },
    { name: 'LINEAR_API_KEY', type: 'linear', present: has('LINEAR_API_KEY') },
    { name: 'GitHub sign-in', type: 'github', present: await isSignedIn('github') },
    { name: 'GitLab sign-in or GITLAB_TOKEN', type: 'gitlab', present: await isSignedIn('gitlab') },
    {
      name: 'Jira Cloud: JIRA_BASE_URL, JIRA_EMAIL and JIRA_API_TOKEN',
      type: 'jira',
      present: has('JIRA_BASE_URL', 'JIRA_EMAIL', 'JIRA_API_TOKEN'),
    },
    {
      name: 'Jira Data Center: JIRA_BASE_URL and JIRA_PAT',
      type: 'jira',
      present: has('JIRA_BASE_URL', 'JIRA_PAT'),
    },
  ];
}
