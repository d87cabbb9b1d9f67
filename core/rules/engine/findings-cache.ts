import { openCache, type Cache } from '../../history/cache';
import { specsClosingCycle } from '../../specs/dependencies';
import type { History } from '../../specs/freeze/history';
import { handleOf } from '../../specs/ids';
import type { Project, Spec } from '../../specs/project';
import { KNOWLEDGE } from '../../workspace/layout';
import { stampOf } from '../../workspace/loose-files';
import { checkSpec } from './check';
import { report, type ReportedFinding } from './reported-finding';

type Entries = Record<
  string,
  { readonly stamp: string; readonly findings: readonly ReportedFinding[] }
>;

/** Each spec's findings, kept for as long as its files, its history and the shared files are unchanged. */
export class FindingsCache {
  private readonly store: Cache<Entries> | undefined;
  private readonly key: string;
  private readonly entries: Entries;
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
    const files =
      spec?.body && spec.sidecar && hasReadableDependencies(spec) && hasOwnNumber(spec)
        ? stampOf(this.project.root, spec.files)
        : undefined;
    const withHistory = history.specs.has(id);
    const stamp = files && `${files} ${withHistory ? (history.key ?? '') : ''}`;
    const name = withHistory ? `${id} with history` : id;
    const known = this.entries[name];
    if (known && known.stamp === stamp) return known.findings;

    const findings = checkSpec(this.project, id, history).map(report);
    if (spec && stamp && isSelfContained(spec)) {
      this.entries[name] = { stamp, findings };
      this.learnt = true;
    }
    return findings;
  }

  async save(): Promise<void> {
    if (this.learnt) await this.store?.write(this.key, this.entries);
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
