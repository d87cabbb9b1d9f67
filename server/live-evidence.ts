import { isDeepStrictEqual } from 'node:util';
import { loadEvidenceFacts, NO_FACTS, type EvidenceFacts } from '../core/evidence/freshness';
import { loadGreenFiles } from '../core/evidence/green-receipts';
import { loadReceipts } from '../core/evidence/receipts';
import type { Git } from '../core/host/git';
import { ReviewedTexts } from '../core/language/review-findings';
import type { Project } from '../core/specs/project';
import { mayGoStale } from '../core/trace/proof/load-facts';
import { SourceWatcher } from './source-watcher';

interface Owner {
  project(): Project;
  /** A source file was written. With `verdicts`, a receipt may have gone stale, or be current again. */
  changed(verdicts: boolean): void;
  failed(error: unknown): void;
}

/** What a project's receipts are judged against, kept up with the source for as long as there are any. */
export class LiveEvidence {
  readonly reviewed: ReviewedTexts;
  private readonly watcher: SourceWatcher | undefined;
  private known: Promise<EvidenceFacts> | undefined;
  private disposed = false;

  constructor(
    top: string,
    private readonly git: Git | undefined,
    private readonly owner: Owner,
  ) {
    this.reviewed = new ReviewedTexts(git);
    this.watcher =
      git &&
      new SourceWatcher(
        top,
        git,
        () => this.reload(),
        (error) => owner.failed(error),
      );
  }

  /** Git is asked once for each scan and each burst of writes, and only if there are receipts. */
  facts(): Promise<EvidenceFacts> {
    return (this.known ??= this.load());
  }

  forget(): void {
    this.known = undefined;
  }

  dispose(): void {
    this.disposed = true;
    this.watcher?.turn(false);
  }

  private async load(): Promise<EvidenceFacts> {
    const project = this.owner.project();
    const hasAny = loadReceipts(project).length + loadGreenFiles(project.root).length > 0;
    this.watcher?.turn((hasAny || mayGoStale(project)) && !this.disposed);
    if (!hasAny) return NO_FACTS;
    return loadEvidenceFacts(project, this.git).catch((error: unknown) => {
      this.owner.failed(error);
      return NO_FACTS;
    });
  }

  private async reload(): Promise<void> {
    const before = await this.known;
    const after = await (this.known = this.load());
    this.owner.changed(!isDeepStrictEqual(before, after));
  }
}
