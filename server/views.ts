import type { Connection, ServerCapabilities } from 'vscode-languageserver';
import { compareText } from '../core/base/collections';
import { ownerOf } from '../core/dialects/flow/catalog';
import { gapsOnDisplay } from '../core/evidence/established/established';
import type { Facts } from '../core/evidence/established/facts';
import type { EvidenceFacts } from '../core/evidence/freshness';
import { waitingOf } from '../core/inbox/waiting';
import type { PlacedFinding } from '../core/language/review-findings';
import { CHANGED, CRITERIA, FIND, LENS, LIST, ROWS, SUBJECT, SUMMARY } from '../core/protocol';
import type { RunReport } from '../core/runs/report';
import { coverageOf } from '../core/specs/coverage';
import type { Project } from '../core/specs/project';
import { proofOf, type ProofFacts } from '../core/trace/proof/proof';
import { criterionNode } from '../core/views/criteria';
import { foundNodes } from '../core/views/found';
import { greenView } from '../core/views/green';
import { inboxView, waitingNodes } from '../core/views/inbox';
import { knowledgeView, topicNodes } from '../core/views/knowledge';
import { facts, nodesAt, type Node } from '../core/views/node';
import { projectName } from '../core/views/project-name';
import { receiptsView } from '../core/views/receipts';
import type { Filter, ListName, Row, Subject, ViewName } from '../core/views/row';
import { specNode } from '../core/views/spec';
import { specsView } from '../core/views/specs';
import { taskNode } from '../core/views/tasks';
import { statusOf, verdictsView } from '../core/views/status';
import { specsToTest, testingView } from '../core/views/testing';
import { usesOf } from '../core/views/uses';
import { KNOWLEDGE } from '../core/workspace/layout';
import type { LiveProject } from './live-project';
import { followSteps } from './live-step';
import { serveOperations } from './operations';
import { onRequest, sendNotification } from './own-messages';
import { loadPlaced } from './review-findings';
import type { Workspace } from './workspace';

/** Lets typing pause before the views are drawn again. */
const REDRAW_DELAY_MS = 150;

/** The requests of our own client. */
export function serveViews(connection: Connection, workspace: Workspace): ServerCapabilities {
  async function loadProjects(lives = workspace.projects) {
    return Promise.all(
      lives.map(async (live) => {
        await live.whenLoaded('');
        const [actor, evidence, established, runs] = await Promise.all([
          live.actor(),
          live.evidence.facts(),
          live.established(),
          live.runs(),
        ]);
        return { live, actor, evidence, established, runs, project: live.project };
      }),
    );
  }

  function toRow(
    live: LiveProject,
    parent: readonly string[],
    { key, children, expanded, place, members, ...appearance }: Node,
  ): Row {
    const translate = workspace.translator(live);
    const destination =
      place &&
      ('file' in place
        ? {
            uri: translate.document(place.file.path).uri,
            ...translate.range(place.file, place.span).start,
          }
        : { uri: translate.document(place.path).uri, line: place.line - 1, character: 0 });
    return {
      ...appearance,
      ...(members && { isHeading: true }),
      destination,
      path: [...parent, key],
      children: children && (expanded ? 'expanded' : 'collapsed'),
    };
  }

  const nameOf = (root: string) =>
    projectName(
      root,
      workspace.projects.map(({ project }) => project.root),
    );

  /** A quick pick has no top rows, so among several projects each choice names its own. */
  function toChoice(live: LiveProject, node: Node): Row {
    const { root } = live.project;
    const description = facts(workspace.projects.length > 1 && nameOf(root), node.description);
    return toRow(live, [root], { ...node, description });
  }

  onRequest(connection, ROWS, async ({ view, path: [root, ...keys], filter }) => {
    const all = await Promise.all(
      (await loadProjects()).map(async (each) => ({
        ...each,
        placed: view === 'receipts' ? await loadPlaced(workspace, each.live) : [],
        proof: await each.live.proof.facts(
          each.project.specs.filter(({ id }) => keys.includes(id)),
        ),
      })),
    );
    // With several projects, each is a top row.
    if (root === undefined && all.length > 1)
      return all
        .filter((each) => topNodes(view, each, filter).length > 0)
        .map(({ project }) => ({
          path: [project.root],
          label: nameOf(project.root),
          tooltip: project.root,
          icon: 'repo',
          children: 'expanded',
        }));
    return all
      .filter(({ project }) => project.root === (root ?? project.root))
      .flatMap((each) => {
        const top = topNodes(view, each, filter);
        const isHeading = (key: string) => top.some((node) => node.key === key && node.members);
        const parent = [each.project.root, ...keys.filter((key, at) => at > 0 || !isHeading(key))];
        return nodesAt(top, keys).map((node) => toRow(each.live, parent, node));
      });
  });

  onRequest(connection, LIST, async ({ list, within }) => {
    const lives = within ? [workspace.projectAt(within.root) ?? []].flat() : workspace.projects;
    const lists = (await loadProjects(lives)).map(async ({ live, project, runs }) => {
      const proof = await live.proof.facts(list === 'criteria' ? listedSpecs(project, within) : []);
      return listNodes(list, project, within, { proof, runs }).map((node) => ({ live, node }));
    });
    const found = (await Promise.all(lists)).flat();
    return found
      .sort((a, b) => compareText(b.node.time ?? '', a.node.time ?? ''))
      .map(({ live, node }) => (within ? toRow(live, [within.root], node) : toChoice(live, node)));
  });

  onRequest(connection, FIND, async ({ text }) => {
    const lives = [...workspace.projects];
    await Promise.all(lives.map((live) => live.whenLoaded('')));
    const byProject = new Map(lives.map((live) => [live.project, live]));
    return foundNodes([...byProject.keys()], text).flatMap(({ project, node }) => {
      const live = byProject.get(project);
      return live ? toChoice(live, node) : [];
    });
  });

  onRequest(connection, CRITERIA, async () => {
    const views = (workspace.trusted ? workspace.projects : []).map(async (live) => {
      await live.whenLoaded('');
      const proof = await live.proof.facts(specsToTest(live.project));
      return testingView(specsToTest(live.project), proof);
    });
    return (await Promise.all(views)).flat();
  });

  onRequest(connection, SUMMARY, async () => {
    const all = await loadProjects();
    return {
      roots: all.map(({ project }) => project.root),
      uses: usesOf(all),
      waiting: all.reduce((sum, { project, runs }) => sum + waitingOf(project, runs).length, 0),
      outOfScope: all.flatMap(({ runs }) => runs.flatMap((run) => run.outOfScopeFiles)),
      status: statusOf(all),
      steps: all.flatMap(({ live, project }) => {
        const row = steps.rowOf(live);
        if (!row || all.length === 1) return row ?? [];
        const name = nameOf(project.root);
        return { ...row, description: name, tooltip: `${name}: ${row.tooltip ?? ''}` };
      }),
      gates: all.flatMap(({ project: { root, settings } }) =>
        Object.keys(settings.gates).map((gate) => ({ root, gate })),
      ),
    };
  });

  onRequest(connection, SUBJECT, async ({ uri }, token) => {
    const document = await workspace.open(uri, token);
    const listed = document?.project.catalog.specIdOf(document.file.path);
    const owner =
      document && (ownerOf(document.file.path) ?? (listed ? { spec: listed } : undefined));
    const isKnowledge = document?.file.path.startsWith(KNOWLEDGE);
    return document && (owner ?? isKnowledge) ? { root: document.project.root, ...owner } : null;
  });

  onRequest(connection, LENS, async ({ root, spec: id }) => {
    const { renderSpecPanel } = await import('../core/lenses/render');
    const live = workspace.projectAt(root);
    await live?.whenLoaded('');
    const facts = await live?.established();
    const spec = live?.project.spec(id);
    const body = spec?.supports('records') ? spec.body : (spec?.body ?? spec?.files[0]);
    if (!live || !spec || !body) return null;
    return renderSpecPanel(spec, body, gapsOnDisplay(spec, facts), await live.proof.facts([spec]));
  });

  serveOperations(connection, workspace);

  const redraw = setTimeout(
    () => workspace.ownClient && sendNotification(connection, CHANGED),
    REDRAW_DELAY_MS,
  ).unref();
  workspace.onChange(() => redraw.refresh());
  const steps = followSteps(workspace, {
    changed: () => redraw.refresh(),
    failed: (error) => connection.console.warn(`Finding the next step failed: ${String(error)}`),
  });
  return {};
}

function topNodes(
  view: ViewName,
  {
    project,
    actor,
    evidence,
    established,
    runs,
    placed,
    proof,
  }: {
    project: Project;
    actor: string;
    evidence: EvidenceFacts;
    established: Facts | undefined;
    runs: RunReport[];
    placed: PlacedFinding[];
    proof: ProofFacts;
  },
  filter: Filter | undefined,
): Node[] {
  switch (view) {
    case 'specs':
      return specsView(project, actor, runs, filter, established, proof);
    case 'inbox':
      return inboxView(project, runs);
    case 'knowledge':
      return knowledgeView(project, Date.now());
    case 'receipts':
      return [
        ...greenView(project, evidence, process.env),
        ...receiptsView(project, evidence, placed),
      ].sort((a, b) => Number(a.tone === 'muted') - Number(b.tone === 'muted'));
  }
}

const listedSpecs = ({ specs }: Project, within: Subject | undefined) =>
  [...specs.filter(({ done }) => !done), ...specs.filter(({ done }) => done).reverse()].filter(
    ({ id }) => id === (within?.spec ?? id),
  );

function listNodes(
  list: ListName,
  project: Project,
  within: Subject | undefined,
  { proof, runs }: { proof: ProofFacts; runs: readonly RunReport[] },
): Node[] {
  const specs = listedSpecs(project, within);
  switch (list) {
    case 'specs': {
      const waiting = waitingOf(project, runs);
      return specs.map((spec) => specNode(spec, { waiting }));
    }
    case 'tasks':
      return specs.flatMap(({ tasks }) => tasks.map((task) => taskNode(task)));
    case 'criteria':
      return specs.flatMap((spec) =>
        coverageOf(spec)
          .filter(({ state }) => state !== 'retired')
          .map((coverage) =>
            criterionNode(spec, coverage, proofOf(spec, coverage.criterion, proof)),
          ),
      );
    case 'questions':
      return waitingNodes(project, runs, 'question');
    case 'requests':
      return waitingNodes(project, runs, 'request');
    case 'conflicts':
      return waitingNodes(project, runs, 'sync');
    case 'topics':
      return topicNodes(project);
    case 'verdicts':
      return verdictsView(project);
  }
}
