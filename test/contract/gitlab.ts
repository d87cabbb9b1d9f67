import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { Project } from './project';

/** Enough of GitLab for one issue, on loopback until the test ends. */
export async function serveGitLab(project: Project) {
  const issue = {
    id: 9001,
    references: { full: 'acme/shop#1' },
    web_url: 'https://gitlab.example.invalid/acme/shop/-/issues/1',
    title: '',
    description: '',
    state: 'opened',
    labels: [] as string[],
  };
  const reply = (method: string, path: string, sent: Record<string, string | undefined>) => {
    if (path === '') return { id: 42, path_with_namespace: 'acme/shop', issues_enabled: true };
    if (method === 'GET' && path === '/issues') return issue.title ? [issue] : [];
    if (method === 'GET' && path !== '/issues/1') return [];
    if (path.endsWith('/notes'))
      return { author: { username: 'me' }, body: sent.body, created_at: '', system: false };
    issue.title = sent.title ?? issue.title;
    issue.description = sent.description ?? issue.description;
    issue.labels.push(...((sent.labels ?? sent.add_labels)?.split(',') ?? []));
    return issue;
  };
  const server = http.createServer((request, response) => {
    void text(request).then((body) => {
      const path = /^\/api\/v4\/projects\/[^/?]+([^?]*)/.exec(request.url ?? '')?.[1] ?? '';
      const sent = JSON.parse(body || '{}') as Record<string, string>;
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify(reply(request.method ?? '', path, sent)));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  project.env.GITLAB_TOKEN = 'stand-in-token';
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    issue,
    setup: `tracker setup --type gitlab --project acme/shop --yes --url ${url}`,
  };
}
