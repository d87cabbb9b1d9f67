import type { Input, OperationName } from '../../core/operations/contracts';
import { dispatch, type Output } from '../../core/dispatch';
import { PROJECT_KEYS } from '../../core/trackers/settings';
import { SIDECAR, SPEC } from '../support/lamp';
import { Repo, type Exit } from '../support/repo';
import { Board, TOKEN, type Card, type Vendor } from './board';
import { GITHUB } from './github';
import { GITLAB } from './gitlab';
import { JIRA_CLOUD, JIRA_DATA_CENTER } from './jira';
import { LINEAR } from './linear';

export const VENDORS = [GITHUB, GITLAB, JIRA_CLOUD, JIRA_DATA_CENTER, LINEAR];
export const LAMP = 'fn-1-lamp';

export const ROOM = `
    === specs/fn-1-lamp.md
    # Lamp

    ## Goal
    A room needs light.

    ## Acceptance Criteria
    - **R1:** Lamp turns on. [user]
    - **R2:** Lamp dims.
    === specs/fn-2-plug.md
    # Plug
    === specs/fn-3-wire.md
    # Wire`;

export const configFor = ({ type, destination }: Vendor, more: object = {}): object => ({
  tracker: {
    type,
    perTracker: { [PROJECT_KEYS[type]]: destination.project },
    transport: { backoffCapS: 0 },
    ...more,
  },
});

export const envFor = (board: Board): Record<string, string> => ({
  ...board.vendor.env(TOKEN),
  SPECRILL_TRACKER_URL: board.url,
});

/** A project, and the stand-in tracker that it is set up for. */
export class Mirror {
  constructor(
    readonly repo: Repo,
    readonly board: Board,
  ) {}

  static async of(vendor: Vendor, config: object = {}, fixture = ROOM): Promise<Mirror> {
    const repo = Repo.of(fixture).write(
      '.flow/config.json',
      JSON.stringify(configFor(vendor, config)),
    );
    return new Mirror(repo, await Board.start(vendor));
  }

  /** The same, with the lamp pushed to issue 1. */
  static async linked(vendor: Vendor, config: object = {}, fixture = ROOM): Promise<Mirror> {
    const mirror = await Mirror.of(vendor, config, fixture);
    await mirror.run('tracker.push', { spec: LAMP });
    return mirror;
  }

  run<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    dryRun = false,
  ): Promise<Output<Name>> {
    const env = { ...process.env, ...envFor(this.board) };
    return dispatch(name, input, { cwd: this.repo.root, env, trusted: true, dryRun });
  }

  sync(keep?: 'flow' | 'tracker'): Promise<Output<'tracker.sync'>> {
    return this.run('tracker.sync', { spec: LAMP, keep });
  }

  cli(...args: string[]): Promise<Exit> {
    return this.repo.start(args, envFor(this.board));
  }

  get card(): Card {
    return this.board.card(1);
  }

  get spec(): string {
    return this.repo.read(SPEC);
  }

  get sidecar(): { ready?: boolean; status?: string; tracker: Record<string, unknown> } {
    return JSON.parse(this.repo.read(SIDECAR)) as Mirror['sidecar'];
  }

  editIssue(from: string, to: string): void {
    if (!this.card.body.includes(from)) throw new Error(`The issue lacks ${from}`);
    const { rewrite, resave = rewrite } = this.board.vendor;
    this.card.body = resave(this.card.body.replace(from, () => to));
  }

  /** Both sides, to show that something wrote to neither. */
  get state(): object {
    return { files: this.repo.files(), writes: this.board.writes.length };
  }
}
