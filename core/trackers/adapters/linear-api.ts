import * as z from 'zod';
import { excerpt } from '../../base/prose';
import { TrackerFailure } from '../tracker';
import {
  allPages,
  openTransport,
  PAGE_SIZE,
  rateLimited,
  unauthorised,
  type HttpConnection,
  type FailureReader,
} from '../transport';

type Variables = Readonly<Record<string, unknown>>;

/** Each operation has one root field, and `schema` describes what that holds. */
export interface Linear {
  query<T>(schema: z.ZodType<T>, text: string, variables: Variables): Promise<T>;
  /** The text selects `success`, which is checked. */
  mutate<T>(schema: z.ZodType<T>, text: string, variables: Variables): Promise<T>;
  /** Every node of a connection, for a text that declares `$after`. */
  list<T>(schema: z.ZodType<Page<T>>, text: string, variables: Variables): Promise<T[]>;
}

interface Page<T> {
  readonly nodes: T[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null };
}

export function connectLinear(connection: HttpConnection): Linear {
  const send = openTransport(connection, readFailure);
  const ask = <T>(schema: z.ZodType<T>, query: string, variables: Variables, reads: boolean) =>
    send(
      z
        .object({ data: z.record(z.string(), z.unknown()) })
        .transform(({ data }) => Object.values(data)[0])
        .pipe(schema),
      { method: 'POST', path: '/graphql', body: { query, variables }, reads },
    );
  return {
    query: (schema, text, variables) => ask(schema, text, variables, true),
    mutate: (schema, text, variables) => ask(schema, text, variables, false),
    list: (schema, text, variables) =>
      allPages(async (after: string | undefined) => {
        const { nodes, pageInfo } = await ask(schema, text, { ...variables, after }, true);
        return { rows: nodes, next: pageInfo.hasNextPage ? (pageInfo.endCursor ?? '') : undefined };
      }),
  };
}

export const PAGING = `first: ${PAGE_SIZE}, after: $after`;

export const nodes = (fields: string): string =>
  `{ nodes { ${fields} } pageInfo { hasNextPage endCursor } }`;

export const pageOf = <T>(node: z.ZodType<T>): z.ZodType<Page<T>> =>
  z.object({
    nodes: z.array(node),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  });

export const notFound = (what: string): TrackerFailure =>
  new TrackerFailure(
    'not-found',
    `Linear has no such ${what}, or the API key has no access to it.`,
    'Check that it exists and that you have access.',
  );

const Problem = z.object({
  message: z.string(),
  extensions: z
    .object({
      code: z.string().nullish(),
      type: z.string().nullish(),
      userPresentableMessage: z.string().nullish(),
    })
    .nullish(),
});
const Failed = z.object({ errors: z.tuple([Problem], Problem) });
const MutationResults = z.object({
  data: z.record(z.string(), z.object({ success: z.boolean() })),
});

/** Linear reports most failures in the body, under the status 200 or 400. */
const readFailure: FailureReader = ({ status, headers, body }) => {
  const errors = Failed.safeParse(body).data?.errors;
  const has = (code: string, type: string) =>
    errors?.some(({ extensions }) => extensions?.code === code || extensions?.type === type);
  if (status === 429 || has('RATELIMITED', 'ratelimited')) return rateLimited(waitMs(headers));
  if (status === 401 || has('AUTHENTICATION_ERROR', 'authentication error')) return unauthorised();
  if (status >= 500) return undefined;
  if (!errors) {
    const results = Object.values(MutationResults.safeParse(body).data?.data ?? {});
    return results.every(({ success }) => success) ? undefined : rejected('No reason was given.');
  }
  const [{ message, extensions }] = errors;
  const missing = /^entity not found(?:: (\w+))?/i.exec(message);
  if (missing) return notFound(missing[1]?.toLowerCase() ?? 'issue');
  return rejected(excerpt(extensions?.userPresentableMessage ?? message, 300));
};

const rejected = (said: string) =>
  new TrackerFailure(
    'rejected',
    `Linear rejected the request: ${said}`,
    "Check the API key's permissions, then try again.",
  );

/** Until the slowest of the empty buckets is refilled. The resets are in epoch milliseconds. */
function waitMs(headers: Headers): number {
  const waits = ['requests', 'endpoint-requests', 'complexity']
    .filter((bucket) => Number(headers.get(`x-ratelimit-${bucket}-remaining`) ?? 1) <= 0)
    .map((bucket) => Number(headers.get(`x-ratelimit-${bucket}-reset`)) - Date.now() || 0);
  return Math.max((Number(headers.get('retry-after')) || 0) * 1000, ...waits);
}
