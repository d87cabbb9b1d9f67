import { isDeepStrictEqual } from 'node:util';
import type { Connection, Diagnostic } from 'vscode-languageserver';
import { groupBy, unique } from '../core/base/collections';
import { checkSharedFiles, checkSpec } from '../core/rules/engine/check';
import { openChangesOf } from '../core/specs/deltas/targets';
import type { Spec } from '../core/specs/project';
import type { LiveProject } from './live-project';
import type { Publisher } from './publisher';
import { SLICE_MS } from './requests';
import { Translator, type Identify } from './translate';

/** The unit of checking for the files that belong to no spec. */
const SHARED = '';

/** Joins the edits of one paste or multi-cursor keystroke. */
const DEBOUNCE_MS = 2;

/** The rest of the project is checked once typing has paused for this long. */
const PAUSE_MS = 120;

/** Checks one project a spec at a time, the edited one first, and pushes what changed. */
export class Diagnostics {
  /** Edited buffers, which get an answer even if their findings are the same. */
  private readonly edited = new Set<string>();
  private stale = new Set<string>();
  /** Unit to path to what was last sent. Paths without findings are left out. */
  private readonly sent = new Map<string, Map<string, Diagnostic[]>>();
  /** Each spec that keeps no records, to the specs that it cited when it was last checked. */
  private readonly cited = new Map<string, ReadonlySet<string>>();
  private timer: NodeJS.Timeout | undefined;
  private lastEdit = -Infinity;
  private disposed = false;

  constructor(
    private readonly connection: Connection,
    private readonly publisher: Pick<Publisher, 'send'>,
    private readonly live: LiveProject,
    private readonly identify: Identify,
  ) {}

  /** Only the text of a spec's Markdown files is known to affect no more than some specs. */
  invalidate(edited?: string): void {
    if (edited !== undefined) {
      this.edited.add(edited);
      this.lastEdit = performance.now();
    }
    const spec = edited?.endsWith('.md') ? this.live.project.entry(this.unitOf(edited)) : undefined;
    // An edit that makes a folder a spec, or makes it none, may do so for those beside it.
    if (spec && !spec.supports('records') && spec.exists === this.cited.has(spec.id)) {
      for (const unit of this.restingOn(spec)) this.stale.add(unit);
    } else if (!spec?.sidecar) {
      const { snapshot, catalog } = this.live.project;
      this.stale = new Set([
        ...[...snapshot.buffers.keys()].map(this.unitOf),
        SHARED,
        ...this.sent.keys(),
        ...catalog.tasksBySpec.keys(),
      ]);
    }
    this.schedule(DEBOUNCE_MS);
  }

  dispose(): void {
    this.disposed = true;
    for (const unit of [...this.sent.keys()]) this.publish(unit, [], []);
  }

  /** The specs whose findings an edit of this one may change. */
  private restingOn(spec: Spec): string[] {
    const citing = [...this.cited].flatMap(([unit, ids]) => (ids.has(spec.id) ? [unit] : []));
    // Not only those with a link to it: the edit may bring the name that a change lacks, or shares.
    const changes = spec.supports('deltas') && !spec.done ? openChangesOf(spec.project) : [];
    return [...citing, ...changes.map(({ id }) => id)];
  }

  private readonly unitOf = (file: string) => this.live.project.catalog.specIdOf(file) ?? SHARED;

  /** A timer, since a message takes several turns of the event loop and must not wait in each. */
  private schedule(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.work(), delay);
  }

  private work(): void {
    // A finished load invalidates everything, so whatever is skipped here is taken up again.
    if (this.disposed || !this.live.isLoaded(SHARED)) return;
    const deadline = performance.now() + SLICE_MS;
    const waiting = new Set(
      [...this.edited].filter((file) => !this.live.isLoaded(file)).map(this.unitOf),
    );
    for (const [unit, files] of groupBy(this.edited, this.unitOf)) {
      if (waiting.has(unit)) continue;
      for (const file of files) this.edited.delete(file);
      this.check(unit, files);
    }
    const open = new Set([...this.live.project.snapshot.buffers.keys()].map(this.unitOf));
    for (const unit of this.stale) {
      const now = performance.now();
      const pause = open.has(unit) ? 0 : this.lastEdit + PAUSE_MS - now;
      if (now > deadline || pause > 0) return this.schedule(Math.max(1, pause));
      if (waiting.has(unit)) this.stale.delete(unit);
      else this.check(unit, []);
    }
  }

  private check(unit: string, edited: readonly string[]): void {
    this.stale.delete(unit);
    const { project, history } = this.live;
    try {
      const spec = project.entry(unit);
      if (spec?.exists && !spec.supports('records'))
        this.cited.set(unit, new Set(spec.links.map((link) => link.spec.id)));
      else this.cited.delete(unit);
      this.publish(
        unit,
        unit === SHARED ? checkSharedFiles(project) : checkSpec(project, unit, history),
        edited,
      );
    } catch (error) {
      this.connection.console.error(
        `Checking ${unit || project.root} failed: ${(error instanceof Error ? error.stack : undefined) ?? String(error)}`,
      );
    }
  }

  private publish(
    unit: string,
    findings: ReturnType<typeof checkSpec>,
    edited: readonly string[],
  ): void {
    const translate = new Translator(this.live, this.identify);
    const byFile = groupBy(findings, ({ file }) => file.path);
    const before = this.sent.get(unit) ?? new Map<string, Diagnostic[]>();
    const after = new Map<string, Diagnostic[]>();
    for (const file of new Set([...edited, ...byFile.keys(), ...before.keys()])) {
      const diagnostics = (byFile.get(file) ?? []).map((finding) => translate.diagnostic(finding));
      if (diagnostics.length > 0) after.set(file, diagnostics);
      if (isDeepStrictEqual(before.get(file), after.get(file)) && !edited.includes(file)) continue;
      // A file that is named like a spec and is none has its finding among the shared ones.
      const all = unique([unit, SHARED, this.unitOf(file)]).flatMap((each) =>
        each === unit ? diagnostics : (this.sent.get(each)?.get(file) ?? []),
      );
      this.publisher.send(this, translate.document(file), all);
    }
    if (after.size > 0) this.sent.set(unit, after);
    else this.sent.delete(unit);
  }
}
