import type { ClientRequests, LENS } from '../core/protocol';

/** The spec that a panel shows. The page keeps it, so that the panel comes back after a reload. */
export interface LensSubject {
  readonly root: string;
  readonly spec: string;
}

/** To the page, once it is ready and after each change. */
export interface ToLens {
  readonly subject: LensSubject;
  readonly lens: ClientRequests[typeof LENS]['result'];
}

/** From the page: it has loaded, or a link to a file was followed. */
export type FromLens = { type: 'ready' } | { type: 'open'; file: string; line: number };

export interface LensState {
  readonly subject: LensSubject;
  readonly top: number;
}
