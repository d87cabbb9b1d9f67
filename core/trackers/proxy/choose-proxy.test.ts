import { expect, test } from 'vitest';
import { findProxy } from './choose-proxy';

// Only the choice: nothing here makes a request.
const SITE = 'https://jira.corp.test';
const HTTPS_PROXY = 'http://proxy.test:3128';

test.for<[string, Record<string, string>, string | undefined]>([
  [SITE, {}, undefined],
  [SITE, { HTTPS_PROXY }, 'proxy.test:3128'],
  [SITE, { HTTPS_PROXY, https_proxy: ' small.test:1 ' }, 'small.test:1'],
  [SITE, { HTTPS_PROXY, https_proxy: '' }, 'proxy.test:3128'],
  [SITE, { ALL_PROXY: HTTPS_PROXY }, 'proxy.test:3128'],
  [SITE, { HTTP_PROXY: HTTPS_PROXY }, undefined],
  ['http://127.0.0.1:1', { HTTP_PROXY: HTTPS_PROXY }, undefined],
  ['http://127.0.0.1:1', { HTTP_PROXY: 'localhost:2' }, 'localhost:2'],
])('%s with %j goes through %s', ([site, env, host]) => {
  expect(findProxy(site, env)?.host).toBe(host);
});

test.for([
  [SITE, '*', true],
  [SITE, 'a.test, CORP.test', true],
  [SITE, '.corp.test', true],
  [SITE, '*.corp.test', true],
  [SITE, 'jira.corp.test:443', true],
  [SITE, 'jira.corp.test:8443', false],
  [SITE, 'orp.test,,', false],
  ['https://192.0.2.7', '192.0.2.0/24', true],
  ['https://192.0.2.7', '2.7,198.51.100.0/24,192.0.2.0/99', false],
  ['https://[2001:db8::1]', '2001:db8::1', true],
  ['https://[2001:db8::1]', '[2001:db8::1]:443', true],
] as const)('%s with NO_PROXY=%s is direct: %s', ([site, list, isDirect]) => {
  for (const name of ['NO_PROXY', 'no_proxy'])
    expect(findProxy(site, { HTTPS_PROXY, [name]: list }) === undefined).toBe(isDirect);
});

test('a proxy of another kind is named by its variable, without its password', () => {
  expect(() => findProxy(SITE, { ALL_PROXY: 'socks5://me:secret@proxy.test' })).toThrow(
    /^ALL_PROXY is not the address of an HTTP proxy\.(?!.*secret)/,
  );
});
