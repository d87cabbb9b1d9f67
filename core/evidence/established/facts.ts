import { unique } from '../../base/collections';
import { loadBaselines } from '../../dialects/flow/changed/load-baselines';
import type { Git } from '../../host/git';
import { branchOf } from '../../host/git-folders';
import type { Baselines } from '../../specs/changed/baselines';
import type { Project, Spec, Task } from '../../specs/project';
import { isDone } from '../../specs/status';
import { loadProofFacts } from '../../trace/proof/load-facts';
import type { ProofFacts } from '../../trace/proof/proof';
import { fromTop, hasSameCode, loadChangedSince, type ChangedSince } from '../changed-since';
import { evidenceCommits } from '../commits';
import { findFailedCommit } from '../failed-gates';
import { freshnessOf, headOf, headsOf, NO_FACTS, type EvidenceFacts } from '../freshness';
import { loadPassedCommits } from '../green-receipts';
import { loadReceipts, type Receipt } from '../receipts';
import { loadDeferred } from '../review/deferred';
import { loadTreeState, type TreeState } from '../tree-state';
import { mayHaveProofGaps } from './proof-gaps';
import type { ReviewFacts } from './review-gaps';
import { loadWorkFacts } from './work-facts';
import type { WorkFacts } from './work-gaps';

/** All that the gaps of some specs depend on, besides their own files. */
export interface Facts extends ReviewFacts {
  readonly tree: TreeState;
  /** By task id. Absent where git cannot be asked. */
  readonly work: ReadonlyMap<string, WorkFacts> | undefined;
  /** Absent where git cannot be asked. */
  readonly baselines?: Baselines | undefined;
  /** By gate id, its result on this code, if it has one. */
  readonly gates: ReadonlyMap<string, 'passed' | 'failed'>;
  /** For `proofOf`. Absent for a commit that is not checked out, since results are about the work tree. */
  readonly proof?: ProofFacts | undefined;
}

export interface FactsOptions {
  /** A commit to judge instead of HEAD, which the specs were read from. */
  readonly tip?: string | undefined;
  /** The caller wants the state of the tree even if no gap depends on it. */
  readonly always?: boolean;
  /** The caller shows no proof, so it is loaded only where a gap could come of it. */
  readonly gapsOnly?: boolean;
  /** A task that is about to be finished, with the commits that it is to cite. */
  readonly finishing?: { readonly task: Task; readonly commits: readonly string[] };
}

/** A fixed number of git calls, and none while no task is done and nothing has been reviewed or run. */
export async function loadFacts(
  project: Project,
  git: Git | undefined,
  specs: readonly Spec[],
  { tip, finishing, always, gapsOnly }: FactsOptions = {},
): Promise<Facts> {
  const { layout } = project.snapshot;
  const receipts = loadReceipts(project).filter(({ spec }) => spec && specs.includes(spec));
  const cited = new Map(
    specs
      .flatMap(({ tasks }) => tasks.filter(isDone))
      .map((task): [Task, readonly string[]] => [task, evidenceCommits(task)]),
  );
  if (finishing) cited.set(finishing.task, finishing.commits);
  const results = Object.entries(project.settings.gates).map(([gate, command]) => ({
    gate,
    passed: loadPassedCommits(project.root, gate, command, Date.now()),
    failed: findFailedCommit(layout, gate, command),
  }));
  const heads = [
    ...headsOf(receipts),
    ...results.flatMap(({ passed, failed }) => [...passed, ...(failed ? [failed] : [])]),
  ];
  const asksGit = git !== undefined && (always === true || cited.size + heads.length > 0);
  const here = asksGit ? await loadTreeState(layout, git) : NO_FACTS.tree;
  const elsewhere = tip !== undefined && tip !== here.head;
  const tree = elsewhere ? { head: tip, branch: undefined, dirty: [] } : here;
  const [changedSince, work, baselines] =
    asksGit && tree.head
      ? await Promise.all([
          loadChangedSince(project, git, tree.head, heads),
          cited.size > 0 ? loadWorkFacts(project, git, tree.head, cited) : new Map(),
          loadBaselines(project, git, specs, tree.head),
        ])
      : [NO_FACTS.changedSince, undefined, undefined];
  const branches = [layout.git && branchOf(layout.git), ...specs.map(({ branch }) => branch)];
  const proven = gapsOnly || finishing ? specs.filter(mayHaveProofGaps) : specs;
  return {
    tree,
    work,
    baselines,
    proof: elsewhere && asksGit ? undefined : await loadProofFacts(project, git, proven),
    gates: new Map(results.flatMap((result) => resultOn(project, tree, changedSince, result))),
    receipts: receipts.map((each) => judge(project, each, { tree, changedSince, elsewhere })),
    deferred:
      receipts.length > 0
        ? unique(branches).flatMap((name) => loadDeferred(project.root, name))
        : [],
    fromTop: fromTop(project),
  };
}

function resultOn(
  project: Project,
  { dirty }: TreeState,
  changedSince: ChangedSince,
  { gate, passed, failed }: { gate: string; passed: string[]; failed: string | undefined },
): [string, 'passed' | 'failed'][] {
  const isThisCode = (commit: string) => hasSameCode(project, changedSince.get(commit));
  if (failed && isThisCode(failed)) return [[gate, 'failed']];
  return dirty.length === 0 && passed.some(isThisCode) ? [[gate, 'passed']] : [];
}

function judge(project: Project, receipt: Receipt, evidence: EvidenceFacts) {
  const changed = evidence.changedSince.get(headOf(receipt) ?? '');
  return { ...receipt, ...freshnessOf(project, receipt, evidence), changed };
}
