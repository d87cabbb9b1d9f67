import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { TrackerType } from '../../core/config/config-schema';
import type { Comment, Destination, Slot, Tracker } from '../../core/trackers/tracker';
import type { HttpConnection } from '../../core/trackers/transport';

/** An issue, in no vendor's terms. A test edits it as a person in the tracker would. */
export interface Card {
  readonly number: number;
  title: string;
  body: string;
  slot: Slot;
  /** It has the label, or is in the state, called `Ready`. A change of state ends the latter. */
  ready: boolean;
  /** Beside those that `slot` and `ready` stand for. */
  labels: string[];
  comments: Comment[];
  blockedBy: number[];
  prs: string[];
  deleted: boolean;
}

export interface Request {
  readonly method: string;
  readonly url: URL;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: unknown;
}

export interface Reply {
  readonly status: number;
  readonly headers?: Record<string, string>;
  readonly body?: unknown;
}

/** How one tracker shows a board over HTTP. */
export interface Vendor {
  readonly name: string;
  readonly type: TrackerType;
  readonly destination: Destination;
  readonly open: (connection: HttpConnection, destination: Destination) => Tracker;
  /** What a user exports for this token, and the headers that it becomes. */
  readonly env: (token: string) => Record<string, string>;
  readonly headers: (token: string) => Record<string, string>;
  readonly identifier: (number: number) => string;
  readonly isWrite: (request: Request) => boolean;
  /** What it does to Markdown on saving. */
  readonly rewrite: (markdown: string) => string;
  /** What saving in its own editor does, where that is more. */
  readonly resave?: (stored: string) => string;
  readonly limited: (seconds: number) => Reply;
  readonly unauthorised: Reply;
  /** Throws for a request that the real API would not take. That fails the test. */
  readonly serve: (board: Board, request: Request) => Reply;
}

/** `drop` ends the connection before the request is served, and `lose` after. A number is a rate limit's seconds. */
export type Fault = 'drop' | 'lose' | number | Reply;

export const TOKEN = 'stand-in-token';

/** A stateful tracker on loopback, which lasts until the test ends. */
export class Board {
  readonly cards: Card[] = [];
  readonly requests: Request[] = [];
  /** Those of the requests that were served and may have changed something. */
  readonly writes: Request[] = [];
  /** Asked before each request. */
  fault: (request: Request) => Fault | undefined = () => undefined;
  token = TOKEN;
  /** False for a plan or version without "blocked by". */
  hasRelations = true;
  hasReadyLane = true;
  url = '';
  private clock = Date.parse('2026-01-01T00:00:00Z');

  private constructor(readonly vendor: Vendor) {}

  static async start(vendor: Vendor): Promise<Board> {
    const board = new Board(vendor);
    const errors: unknown[] = [];
    const server = http.createServer((incoming, outgoing) => {
      board.handle(incoming, outgoing).catch((error: unknown) => {
        errors.push(error);
        outgoing.writeHead(400).end(String(error));
      });
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    board.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    onTestFinished(() => {
      server.close().closeAllConnections();
      if (errors.length > 0) throw errors[0];
    });
    return board;
  }

  add(fields: Partial<Card> = {}): Card {
    const card: Card = {
      number: this.cards.length + 1,
      title: 'An issue',
      body: '',
      slot: 'todo',
      ready: false,
      labels: [],
      comments: [],
      blockedBy: [],
      prs: [],
      deleted: false,
      ...fields,
    };
    this.cards.push(card);
    return card;
  }

  card(number: number): Card {
    const card = this.cards[number - 1];
    if (!card) throw new Error(`There is no issue ${number}`);
    return card;
  }

  say(card: Card, body: string, author = 'reviewer'): void {
    card.comments.push({ author, body, createdAt: new Date((this.clock += 1000)).toISOString() });
  }

  /** For the next request, or the next write. */
  failOnce(fault: Fault, on: 'request' | 'write' = 'request'): void {
    this.fault = (request) => {
      if (on === 'write' && !this.vendor.isWrite(request)) return undefined;
      this.fault = () => undefined;
      return fault;
    };
  }

  connect(more: Partial<HttpConnection> = {}): Tracker {
    const { open, headers, destination } = this.vendor;
    const patience = { timeoutS: 10, maxRetries: 2, backoffCapS: 3 };
    return open({ baseUrl: this.url, headers: headers(TOKEN), ...patience, ...more }, destination);
  }

  private async handle(incoming: http.IncomingMessage, outgoing: http.ServerResponse) {
    const sent = await text(incoming);
    const request: Request = {
      method: incoming.method ?? '',
      url: new URL(incoming.url ?? '', this.url),
      headers: incoming.headers,
      body: sent === '' ? undefined : JSON.parse(sent),
    };
    this.requests.push(request);
    const fault = this.fault(request);
    const reply = fault === 'drop' ? undefined : this.replyTo(request, fault);
    if (!reply || fault === 'lose') return void outgoing.destroy();
    outgoing.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
    outgoing.end(reply.body === undefined ? '' : JSON.stringify(reply.body));
  }

  private replyTo(request: Request, fault: Fault | undefined): Reply {
    const { vendor } = this;
    if (typeof fault === 'number') return vendor.limited(fault);
    if (typeof fault === 'object') return fault;
    const expected = Object.entries(vendor.headers(this.token));
    if (expected.some(([name, value]) => request.headers[name] !== value))
      return vendor.unauthorised;
    if (vendor.isWrite(request)) this.writes.push(request);
    return vendor.serve(this, request);
  }
}
