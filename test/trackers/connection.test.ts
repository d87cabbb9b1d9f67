import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net, { type AddressInfo } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import tls from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { outside } from '../support/isolate';
import { Repo } from '../support/repo';
import { findProgram } from '../support/sandbox';
import { TOKEN } from './board';
import { GITLAB } from './gitlab';
import { JIRA_CLOUD } from './jira';
import { envFor, LAMP, Mirror } from './mirror';

async function listen(server: net.Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

function join(socket: NodeJS.ReadWriteStream, port: number): void {
  pipeline(socket, net.connect(port, '127.0.0.1'), socket, () => undefined);
}

/** It asks for a password, and tunnels to this one port on loopback whatever it is asked for. */
async function startProxy(port: number) {
  const tunnels: http.IncomingMessage[] = [];
  const server = http.createServer().on('connect', (request, socket) => {
    if (request.headers['proxy-authorization'] !== `Basic ${btoa('me:p@ss')}`)
      return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    tunnels.push(request);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    join(socket, port);
  });
  const host = `127.0.0.1:${await listen(server)}`;
  return { tunnels, host, url: `http://me:p%40ss@${host}` };
}

test('HTTPS_PROXY carries every request in a tunnel, and NO_PROXY none', async () => {
  const mirror = await Mirror.of(JIRA_CLOUD);
  const keys = new Repo();
  execFileSync(
    findProgram('openssl', outside.PATH) ?? 'openssl',
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert -subj /CN=localhost -addext subjectAltName=DNS:localhost'.split(
      ' ',
    ),
    { cwd: keys.root, stdio: 'ignore' },
  );
  const port = await listen(
    tls.createServer({ key: keys.read('key'), cert: keys.read('cert') }, (socket) =>
      join(socket, Number(new URL(mirror.board.url).port)),
    ),
  );
  const proxy = await startProxy(port);
  const sync = (env: Record<string, string>) =>
    mirror.repo.start(['tracker', 'sync', LAMP], {
      ...envFor(mirror.board),
      SPECRILL_TRACKER_URL: `https://localhost:${port}`,
      NODE_EXTRA_CA_CERTS: keys.path('cert'),
      ...env,
    });

  expect(await sync({ HTTPS_PROXY: proxy.url })).toMatchObject({ code: 0, stderr: '' });
  expect(mirror.card.body).toMatch(/^h1\. Lamp/);
  expect(proxy.tunnels.map(({ url }) => url)).toEqual(
    mirror.board.requests.map(() => `localhost:${port}`),
  );
  expect(proxy.tunnels.filter(({ headers }) => headers.authorization)).toEqual([]);

  proxy.tunnels.length = 0;
  expect((await sync({ HTTPS_PROXY: proxy.url, NO_PROXY: 'localhost' })).code).toBe(0);
  expect(proxy.tunnels).toEqual([]);

  const { stdout } = await sync({ https_proxy: `me:wrong@${proxy.host}` });
  expect(stdout).toMatch(new RegExp(`cannot be reached through the proxy ${proxy.host}: .*407`));
  expect(stdout).not.toContain('wrong');
});

test('HTTP_PROXY is for a tracker without TLS', async () => {
  const mirror = await Mirror.of(GITLAB);
  const proxy = await startProxy(Number(new URL(mirror.board.url).port));
  const env = { ...envFor(mirror.board), HTTP_PROXY: proxy.url };
  expect((await mirror.repo.start(['tracker', 'push', LAMP], env)).code).toBe(0);
  expect([proxy.tunnels.length, mirror.board.cards.length]).toEqual([
    mirror.board.requests.length,
    1,
  ]);
});

test("glab's OAuth token is a bearer token, and a job token is never sent", async () => {
  const { repo, board } = await Mirror.of(GITLAB);
  const push = (env: Record<string, string>) =>
    repo.start(['tracker', 'push', LAMP], {
      SPECRILL_TRACKER_URL: board.url,
      CI_JOB_TOKEN: 'job',
      ...env,
    });
  for (const env of [{}, { GITLAB_TOKEN: 'job' }] as Record<string, string>[])
    expect((await push(env)).stderr).toContain('CI_JOB_TOKEN has no access to issues');
  expect(board.requests).toEqual([]);

  const bin = new Repo().write('glab', `#!/bin/sh\necho ${TOKEN}\n`);
  fs.chmodSync(bin.path('glab'), 0o755);
  const PATH = `${bin.root}${path.delimiter}${process.env.PATH ?? ''}`;
  expect((await push({ PATH })).code).toBe(0);
  expect(board.requests[0]?.headers.authorization).toBe(`Bearer ${TOKEN}`);
  expect(Object.keys(board.requests[0]?.headers ?? {}).join()).not.toContain('token');
  board.token = 'renewed';
  expect((await push({ PATH })).stdout).toContain('lasts two hours');
});
