import type { Action, Target } from '../core/overview/model';

/** To the page, once it is ready and after each change. */
export type ToOverview = { readonly root: string } & (
  | { readonly name: string; readonly html: string; readonly style: string }
  | { readonly problem: string }
);

export type PageAction = Omit<Action, 'label'>;

/** From the page: it has loaded, a link to a file was followed, or a button was pressed. */
export type FromOverview =
  { type: 'ready' } | ({ type: 'open' } & Target) | ({ type: 'act' } & PageAction);

export interface OverviewChoices {
  readonly filter: string;
  readonly unfolded: readonly string[];
}

/** The page keeps it, so that it comes back as it was after a reload or behind another tab. */
export interface OverviewState extends OverviewChoices {
  readonly root: string;
  readonly top: number;
  /** The key of what had the focus. */
  readonly focus?: string | undefined;
}
