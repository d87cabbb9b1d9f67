import { setTimeout as sleep } from 'node:timers/promises';
import type * as z from 'zod';
import { messageOf } from '../base/errors';
import { counted, excerpt } from '../base/prose';
import type { Outgoing } from './proxy/fetch-through';
import { TrackerFailure } from './tracker';

export interface RetrySettings {
  readonly timeoutS: number;
  readonly maxRetries: number;
  /** A longer wait is reported instead. */
  readonly backoffCapS: number;
  readonly signal?: AbortSignal | undefined;
  readonly progress?: ((text: string) => void) | undefined;
}

export interface HttpConnection extends RetrySettings {
  /** Such as `https://api.github.com`, with no final slash. No request leaves its origin. */
  readonly baseUrl: string;
  /** They hold the credentials. */
  readonly headers: Readonly<Record<string, string>>;
  readonly proxy?: URL | undefined;
}

export interface ApiRequest {
  readonly method: string;
  /** From the base URL, with its query. */
  readonly path: string;
  readonly body?: unknown;
  /** A POST that changes nothing, and so may be repeated. */
  readonly reads?: boolean;
}

export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  /** Parsed if it is JSON, and else the text. */
  readonly body: unknown;
}

/** The failure that a reply means in a vendor's own terms. Other replies go by their HTTP status. */
export type FailureReader = (reply: Reply) => TrackerFailure | undefined;

export type Send = <T>(schema: z.ZodType<T>, request: ApiRequest) => Promise<T>;

export const PAGE_SIZE = 100;
const MAX_PAGES = 20;
const MAX_REDIRECTS = 3;
const FIRST_WAIT_MS = 250;

/** Reads are repeated here. A write never is: its caller must look again at what it would overwrite. */
export function openTransport(connection: HttpConnection, readFailure?: FailureReader): Send {
  return (schema, request) => {
    const once = async () => {
      const reply = await exchange(connection, request);
      const failure = readFailure?.(reply) ?? failureOfStatus(reply);
      if (failure) throw failure;
      const parsed = schema.safeParse(reply.body);
      if (parsed.success) return parsed.data;
      throw new TrackerFailure(
        'rejected',
        `The tracker sent an unexpected response to ${request.method} ${request.path.replace(/\?.*/s, '')}.`,
        'Check the address with "specrill tracker setup".',
      );
    };
    return request.method === 'GET' || request.reads
      ? withRetries(connection, once).catch(asFinal)
      : once();
  };
}

/** Runs `work` again after a rate limit or a lost connection, having waited as long as was asked. */
export async function withRetries<T>(retry: RetrySettings, work: () => Promise<T>): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await work();
    } catch (error) {
      const asked = error instanceof TrackerFailure ? error.detail.waitMs : undefined;
      const cap = retry.backoffCapS * 1000;
      if (asked === undefined || asked > cap || tries >= retry.maxRetries) throw error;
      const wait = Math.max(asked, Math.min(cap, FIRST_WAIT_MS * 4 ** tries));
      retry.progress?.(`${(error as TrackerFailure).reason} Waiting ${seconds(wait)}.`);
      await sleep(wait, undefined, { signal: retry.signal }).catch(() => asFinal(error));
    }
  }
}

/** So that an outer `withRetries` does not multiply the tries. */
function asFinal(error: unknown): never {
  if (!(error instanceof TrackerFailure)) throw error;
  throw new TrackerFailure(error.kind, error.reason, error.next, { status: error.detail.status });
}

/** Gathers pages until one names no next cursor. */
export async function allPages<Row, Cursor>(
  page: (cursor: Cursor | undefined) => Promise<{ rows: readonly Row[]; next: Cursor | undefined }>,
): Promise<Row[]> {
  const all: Row[] = [];
  let cursor: Cursor | undefined;
  for (let count = 0; count < MAX_PAGES; count++) {
    const { rows, next } = await page(cursor);
    all.push(...rows);
    if (next === undefined) return all;
    cursor = next;
  }
  throw new TrackerFailure(
    'truncated',
    `A list in the tracker has more than ${MAX_PAGES} pages, which is too many to read.`,
    'Shorten it, or link a new issue.',
  );
}

export const rateLimited = (waitMs: number): TrackerFailure =>
  new TrackerFailure(
    'rate-limited',
    "The tracker's rate limit was exceeded.",
    `Try again in ${seconds(waitMs)}.`,
    { waitMs: Math.max(0, waitMs) },
  );

export const unauthorised = (next = 'Renew it, or sign in again.'): TrackerFailure =>
  new TrackerFailure('auth', 'The tracker rejected the token, which may have expired.', next, {
    status: 401,
  });

const seconds = (ms: number) => counted(Math.max(1, Math.ceil(ms / 1000)), 'second');

const unreachable = (reason: string) =>
  new TrackerFailure('unreachable', reason, 'Try again later.', { waitMs: 0 });

async function exchange(
  connection: HttpConnection,
  { method, path, body }: ApiRequest,
): Promise<Reply> {
  const { origin, host } = new URL(connection.baseUrl);
  const { proxy } = connection;
  const through = proxy ? ` through the proxy ${proxy.host}` : '';
  const timeout = AbortSignal.timeout(connection.timeoutS * 1000);
  const request: Outgoing = {
    method,
    redirect: 'manual',
    signal: AbortSignal.any([timeout, ...(connection.signal ? [connection.signal] : [])]),
    headers: {
      accept: 'application/json',
      'user-agent': 'specrill',
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...connection.headers,
    },
    ...(body !== undefined && { body: JSON.stringify(body) }),
  };
  let url = new URL(connection.baseUrl + path);
  for (let hops = 0; url.origin === origin && hops <= MAX_REDIRECTS; hops++) {
    const { status, headers, text } = await fetchText(url, request, proxy).catch(
      (error: unknown) => {
        // The error itself may quote a header.
        const cause = error instanceof Error && error.cause ? `: ${messageOf(rootOf(error))}` : '';
        throw unreachable(
          request.signal.aborted
            ? `${host} did not respond in time${through}.`
            : `${host} cannot be reached${through}${cause}.`,
        );
      },
    );
    const location = status >= 300 && status < 400 && headers.get('location');
    if (!location) return { status, headers, body: parse(text) };
    url = new URL(location, url);
  }
  throw new TrackerFailure(
    'rejected',
    `${host} redirects to ${url.host}, and Specrill did not follow the redirect.`,
    'If the tracker has moved, run "specrill tracker setup".',
  );
}

const rootOf = (error: unknown): unknown =>
  error instanceof Error && error.cause ? rootOf(error.cause) : error;

async function fetchText(url: URL, request: Outgoing, proxy: URL | undefined) {
  if (proxy) return (await import('./proxy/fetch-through')).fetchThrough(proxy, url, request);
  const response = await fetch(url, request);
  return { status: response.status, headers: response.headers, text: await response.text() };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function failureOfStatus({ status, headers, body }: Reply): TrackerFailure | undefined {
  if (status < 300) return undefined;
  if (status === 401) return unauthorised();
  if (status === 429) return rateLimited((Number(headers.get('retry-after')) || 0) * 1000);
  if (status >= 500) return unreachable(`The tracker returned HTTP ${status}.`);
  if (status === 404 || status === 410)
    return new TrackerFailure(
      'not-found',
      'The tracker has no such issue or project, or the token has no access to it.',
      'Check that it exists and that you have access.',
      { status },
    );
  const said = excerpt(typeof body === 'string' ? body : JSON.stringify(body), 300);
  return new TrackerFailure(
    'rejected',
    `The tracker rejected the request (${status}): ${said}`,
    status === 403 ? "Check the token's permissions." : 'Fix that, then try again.',
    { status },
  );
}
