import { fetch, ProxyAgent } from 'undici';

// The entry of dist/proxy.js. Node 20's own fetch takes no proxy. Reach it only through `import()`.

export interface Outgoing {
  readonly method: string;
  readonly redirect: 'manual';
  readonly signal: AbortSignal;
  readonly headers: Record<string, string>;
  readonly body?: string;
}

/** One request in a tunnel of its own, so that nothing is left open in a server that runs for days. */
export async function fetchThrough(proxy: URL, url: URL, request: Outgoing) {
  const dispatcher = new ProxyAgent(proxy.href);
  try {
    const response = await fetch(url, { ...request, dispatcher });
    const headers = new Headers([...response.headers]);
    return { status: response.status, headers, text: await response.text() };
  } finally {
    await dispatcher.destroy();
  }
}
