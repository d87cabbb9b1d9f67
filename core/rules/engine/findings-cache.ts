import { sha256 } from '../../base/digest';
import { openCache, type Cache } from '../../history/cache';
import { specsClosingCycle } from '../../specs/dependencies';
import type { Dialect } from '../../specs/dialect';
import type { History } from '../../specs/freeze/history';
import { handleOf } from '../../specs/ids';
import type { Project, Spec } from '../../specs/project';
import { KNOWLEDGE } from '../../workspace/layout';
import { stampOf } from '../../workspace/loose-files';
import { checkSpec } from './check';
import { report, type ReportedFinding } from './reported-finding';

type Entries = Record<
  string,
  { readonly stamp: string; readonly findings: readonly ReportedFinding[]; readonly tasks: number }
>;

/** Each spec's findings, kept for as long as its files, its history and the shared files are unchanged. */
export class FindingsCache {
  private readonly store: Cache<Entries> | undefined;
  private readonly key: string;
  private readonly entries: Entries;
  private readonly taskCounts = new Map<string, number>();
  private readonly dialectStamps = new Map<Dialect, string | undefined>();
  private learnt = false;

  constructor(private readonly project: Project) {
    const { layout, saved } = project.snapshot;
    const shared = [...saved.values()].filter(
      ({ path }) =>
        !path.endsWith('.state.json') &&
        !path.startsWith(KNOWLEDGE) &&
        !project.catalog.specIdOf(path),
    );
    const key = stampOf(layout.root, shared);
    this.key = key ?? '';
    this.store = layout.git && key !== undefined ? openCache(layout, 'findings') : undefined;
    this.entries = this.store?.read(this.key) ?? {};
  }

  check(id: string, history: History): readonly ReportedFinding[] {
    const spec = this.project.entry(id);
    const files = spec && this.stampFor(spec);
    const withHistory = history.specs.has(id);
    const stamp = files && `${files} ${withHistory ? (history.key ?? '') : ''}`;
    const name = withHistory ? `${id} with history` : id;
    const known = this.entries[name];
    if (known && known.stamp === stamp) {
      this.taskCounts.set(id, known.tasks);
      return known.findings;
    }

    const findings = checkSpec(this.project, id, history).map(report);
    if (spec && stamp && isSelfContained(spec)) {
      this.entries[name] = { stamp, findings, tasks: spec.tasks.length };
      this.learnt = true;
    }
    return findings;
  }

  async save(): Promise<void> {
    if (this.learnt) await this.store?.write(this.key, this.entries);
  }

  /** It spares reading the list of a spec whose findings were known. */
  countTasks(spec: Spec): number {
    return this.taskCounts.get(spec.id) ?? spec.tasks.length;
  }

  /** Of the files that its findings rest on. Nothing if they are not to be kept. */
  private stampFor(spec: Spec): string | undefined {
    const { root } = this.project;
    if (spec.supports('records'))
      return spec.body && spec.sidecar && hasReadableDependencies(spec) && hasOwnNumber(spec)
        ? stampOf(root, spec.files)
        : undefined;
    if (spec.supports('standalone')) return stampOf(root, spec.files);
    if (!this.dialectStamps.has(spec.dialect)) {
      const files = this.project.specs.flatMap((each) =>
        each.dialect === spec.dialect ? each.files : [],
      );
      const stamp = stampOf(root, files);
      const names = files.map(({ path }) => path).join('\n');
      this.dialectStamps.set(spec.dialect, stamp && sha256(stamp + names));
    }
    return this.dialectStamps.get(spec.dialect);
  }
}

/** This rests on other specs' files, so it is looked at every time. */
const hasReadableDependencies = (spec: Spec) =>
  spec.edges.every(({ target }) => target) && specsClosingCycle(spec).length === 0;

/** So does this. */
const hasOwnNumber = ({ project, id }: Spec) =>
  project.catalog.byHandle.get(handleOf(id))?.length === 1;

const isSelfContained = (spec: Spec) =>
  spec.tasks.flatMap(({ edges }) => edges).every(({ target }) => target?.spec === spec);
