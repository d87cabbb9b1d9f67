import { unique } from '../../base/collections';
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

interface Entry {
  readonly stamp: string;
  readonly findings: readonly ReportedFinding[];
  readonly tasks: number;
  /** Kept, since it takes reading the spec to know. */
  readonly cites: readonly string[];
}
type Entries = Record<string, Entry>;

/** Each spec's findings, kept for as long as its files, its history and the shared files are unchanged. */
export class FindingsCache {
  private readonly store: Cache<Entries> | undefined;
  private readonly key: string;
  private readonly entries: Entries;
  private readonly taskCounts = new Map<string, number>();
  private readonly fileStamps = new Map<string, string | undefined>();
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

  /** The findings that are kept, if they still hold. */
  find(id: string, history: History): readonly ReportedFinding[] | undefined {
    const known = this.entries[nameOf(id, history)];
    if (!known || known.stamp !== this.stampWith(id, history, known.cites)) return undefined;
    this.taskCounts.set(id, known.tasks);
    return known.findings;
  }

  /** Checks the spec, and keeps its findings if it can tell when they cease to hold. */
  learn(id: string, history: History): readonly ReportedFinding[] {
    const spec = this.project.entry(id);
    const cites = spec ? specsNamedBy(spec) : [];
    const stamp = this.stampWith(id, history, cites);
    const findings = checkSpec(this.project, id, history).map(report);
    if (spec && stamp && isSelfContained(spec)) {
      this.entries[nameOf(id, history)] = { stamp, findings, tasks: spec.tasks.length, cites };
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

  private stampWith(id: string, history: History, cites: readonly string[]): string | undefined {
    if (!this.fileStamps.has(id)) {
      const spec = this.project.entry(id);
      this.fileStamps.set(id, spec && this.stampFor(spec));
    }
    const files = this.fileStamps.get(id);
    const hasVersions = [id, ...cites].some((each) => history.versions?.has(each));
    const past = history.specs.has(id) ? history.key : hasVersions ? history.versionsKey : '';
    return files && `${files} ${past ?? ''}`;
  }

  /** Of the files that its findings rest on. Nothing if they are not to be kept. */
  private stampFor(spec: Spec): string | undefined {
    const { root } = this.project;
    if (spec.supports('records'))
      return spec.body && spec.sidecar && hasReadableDependencies(spec)
        ? stampOfNumber(spec)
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

/** Of every spec with its number. After a merge there may be several, whose findings name each other. */
function stampOfNumber({ project, id }: Spec): string | undefined {
  const sharing = project.specsWithHandle(handleOf(id));
  const files = sharing.flatMap((spec) => spec.files);
  return stampOf(project.root, files)?.concat(...sharing.map((spec) => ` ${spec.id}`));
}

/** The specs whose names it cites. Their earlier versions tell what a name has become. */
export const specsNamedBy = (spec: Spec): string[] =>
  spec.supports('names') ? unique(spec.links.map((link) => link.spec.id)) : [];

const nameOf = (id: string, history: History) =>
  history.specs.has(id) ? `${id} with history` : id;

const isSelfContained = (spec: Spec) =>
  spec.tasks.flatMap(({ edges }) => edges).every(({ target }) => target?.spec === spec);
