import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../core/base/errors';
import { dispatch } from '../core/dispatch';
import { findActivity } from '../core/loop-state/lease';
import type { Step } from '../core/steps/step';
import type { StepRow } from '../core/views/row';
import { stepRow } from '../core/views/step';
import type { LiveProject } from './live-project';
import type { Workspace } from './workspace';

interface Owner {
  changed(): void;
  failed(error: unknown): void;
}

/** Lets the diagnostics and the views of a scan go first. */
const DELAY_MS = 300;

/** `next` runs git, and may ask GitHub. After each answer it rests this many times as long as it took. */
const REST = 3;
const MAX_REST_MS = 10_000;

/** Keeps each project's next step up with the disk. Typing changes nothing on disk, and starts no work here. */
export function followSteps(workspace: Workspace, owner: Owner) {
  const steps = new WeakMap<LiveProject, LiveStep>();
  function invalidate(live: LiveProject, typed?: string): void {
    if (typed !== undefined || !workspace.ownClient || !workspace.trusted) return;
    if (!workspace.projects.includes(live) || isLooping(live)) return;
    const step = steps.get(live) ?? new LiveStep(live.layout.root, owner);
    steps.set(live, step);
    step.invalidate();
  }
  workspace.onChange(invalidate);
  workspace.onSourceChange(invalidate);
  return {
    rowOf(live: LiveProject): StepRow | undefined {
      const step = steps.get(live)?.current;
      return step && !isLooping(live) ? stepRow(live.layout.root, step, live.project) : undefined;
    },
  };
}

/** A loop takes the steps itself. */
const isLooping = ({ layout }: LiveProject) => findActivity(layout)?.loop !== undefined;

/** A project's next step, by its saved files. It is worked out in the background, and no request waits for it. */
class LiveStep {
  current: Step | undefined;

  private timer: NodeJS.Timeout | undefined;
  private isOutdated = false;
  private notBefore = 0;

  constructor(
    private readonly root: string,
    private readonly owner: Owner,
  ) {}

  /** Something on disk may have changed. */
  invalidate(): void {
    this.isOutdated = true;
    const delay = Math.max(DELAY_MS, this.notBefore - performance.now());
    this.timer ??= setTimeout(() => void this.load(), delay).unref();
  }

  private async load(): Promise<void> {
    this.isOutdated = false;
    const start = performance.now();
    const step = await dispatch(
      'next',
      {},
      { cwd: this.root, env: process.env, trusted: true },
    ).then(
      (result) => result.step,
      (error: unknown) => {
        // The diagnostics say what is wrong with the files, and Do Next Step gives the refusal.
        if (!(error instanceof Refusal)) this.owner.failed(error);
        return undefined;
      },
    );
    const end = performance.now();
    this.notBefore = end + Math.min(REST * (end - start), MAX_REST_MS);
    this.timer = undefined;
    this.settle(step);
  }

  private settle(step: Step | undefined): void {
    if (this.isOutdated) this.invalidate();
    if (isDeepStrictEqual(step, this.current)) return;
    this.current = step;
    this.owner.changed();
  }
}
