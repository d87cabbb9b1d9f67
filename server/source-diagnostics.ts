import { isDeepStrictEqual } from 'node:util';
import type { Connection, Diagnostic } from 'vscode-languageserver';
import { messageOf } from '../core/base/errors';
import { checkSourceFile } from '../core/rules/engine/check';
import { pathsInDoubt } from '../core/trace/citations/cited';
import type { LiveProject } from './live-project';
import type { Publisher } from './publisher';
import { SLICE_MS } from './requests';
import { Translator, type Identify } from './translate';

/** Nothing is checked until typing has paused for this long. */
const PAUSE_MS = 150;

/** Checks the citations in one project's files outside `.flow/`, and pushes what changed. */
export class SourceDiagnostics {
  private readonly stale = new Set<string>();
  private isAllStale = false;
  /** Paths without findings are left out. */
  private readonly sent = new Map<string, Diagnostic[]>();
  private timer: NodeJS.Timeout | undefined;
  private disposed = false;

  constructor(
    private readonly connection: Connection,
    private readonly publisher: Pick<Publisher, 'send'>,
    private readonly live: LiveProject,
    private readonly identify: Identify,
  ) {}

  /** `edited` is a source buffer, which affects no other file. Without it, a spec may have changed. */
  invalidate(edited?: string): void {
    if (edited === undefined) this.isAllStale = true;
    else this.stale.add(edited);
    this.schedule(PAUSE_MS);
  }

  dispose(): void {
    this.disposed = true;
    for (const path of this.sent.keys()) this.publish(path, []);
  }

  private schedule(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      try {
        this.work();
      } catch (error) {
        this.connection.console.error(`Checking citations failed: ${messageOf(error)}`);
      }
    }, delay);
  }

  private work(): void {
    const { project, sources } = this.live;
    // A finished load invalidates everything.
    if (this.disposed || !this.live.isLoaded('')) return;
    const deadline = performance.now() + SLICE_MS;
    if (this.isAllStale) {
      this.isAllStale = false;
      const paths = [...sources.openPaths(project), ...pathsInDoubt(project, sources.index)];
      for (const path of [...paths, ...this.sent.keys()]) this.stale.add(path);
    }
    const translate = new Translator(this.live, this.identify);
    for (const path of this.stale) {
      this.stale.delete(path);
      const file = sources.counts(path) ? sources.file(project, path) : undefined;
      const findings = file ? checkSourceFile(project, file) : [];
      this.publish(
        path,
        findings.map((finding) => translate.diagnostic(finding)),
      );
      if (performance.now() > deadline) return this.schedule(1);
    }
  }

  private publish(path: string, diagnostics: Diagnostic[]): void {
    if (isDeepStrictEqual(this.sent.get(path) ?? [], diagnostics)) return;
    if (diagnostics.length > 0) this.sent.set(path, diagnostics);
    else this.sent.delete(path);
    this.publisher.send(this, new Translator(this.live, this.identify).document(path), diagnostics);
  }
}
