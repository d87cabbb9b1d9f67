import { BlockList, isIP } from 'node:net';
import { Refusal } from '../../base/errors';
import type { Environment } from '../../workspace/layout';

export const isLoopback = ({ hostname }: URL): boolean =>
  /^(?:localhost|127\.0\.0\.1|\[::1\])$/.test(hostname);

/** The proxy that the environment names for this address. As in curl, a name in small letters wins. */
export function findProxy(address: string, env: Environment): URL | undefined {
  const url = new URL(address);
  const set = (...names: string[]) =>
    names.flatMap((name) => [name, name.toUpperCase()]).find((name) => env[name]?.trim());
  const name = set(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy', 'all_proxy');
  const exempt = (env[set('no_proxy') ?? ''] ?? '').toLowerCase().split(/[\s,]+/);
  if (!name || exempt.some((entry) => covers(entry, url))) return undefined;
  const value = env[name]?.trim() ?? '';
  const written = value.includes('://') ? value : `http://${value}`;
  const proxy = URL.canParse(written) ? new URL(written) : undefined;
  const isUsable = proxy?.protocol === 'http:' || proxy?.protocol === 'https:';
  // Another machine cannot reach this one's loopback, and would see the token.
  if (isLoopback(url) && !(isUsable && isLoopback(proxy))) return undefined;
  if (isUsable) return proxy;
  // The value may hold a password, so it is not quoted.
  throw new Refusal(
    'tracker-address',
    `${name} is not the address of an HTTP proxy.`,
    `Write it as http://host:port, or add ${url.hostname} to NO_PROXY.`,
  );
}

/** An entry of NO_PROXY is `*`, a range of addresses, or a host with its subdomains and perhaps a port. */
function covers(entry: string, url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (entry === '*' || entry === host) return true;
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (bits) return isInRange(host, network, Number(bits));
  const [, name, port] = /^(?:\*?\.|\[)?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  return name !== undefined && (host === name || (!isIP(host) && host.endsWith(`.${name}`)));
}

function isInRange(host: string, network: string, bits: number): boolean {
  const version = isIP(network);
  if (version === 0 || version !== isIP(host) || bits > (version === 4 ? 32 : 128)) return false;
  const [range, family] = [new BlockList(), version === 4 ? 'ipv4' : 'ipv6'] as const;
  range.addSubnet(network, bits, family);
  return range.check(host, family);
}
