import nodePath from 'node:path';
import {
  DiagnosticSeverity,
  type Connection,
  type Diagnostic,
  type ServerCapabilities,
} from 'vscode-languageserver';
import { groupBy } from '../core/base/collections';
import { messageOf } from '../core/base/errors';
import { spanAt } from '../core/base/text';
import {
  openFindingsOf,
  placeFindings,
  type OpenFinding,
  type PlacedFinding,
} from '../core/language/review-findings';
import { CHANGED, FINDING_SOURCE } from '../core/protocol';
import type { LiveProject } from './live-project';
import { sendNotification } from './own-messages';
import type { Workspace } from './workspace';

/** Shows what reviewers found, in the source files. These are no rule's findings, so `check` has none of them. */
export function serveReviewFindings(
  connection: Connection,
  workspace: Workspace,
): ServerCapabilities {
  const redrawViews = () => workspace.ownClient && sendNotification(connection, CHANGED);
  const shown = new WeakMap<LiveProject, Map<string, string>>();
  const found = new WeakMap<LiveProject, readonly OpenFinding[]>();
  const loads = new WeakMap<LiveProject, Promise<readonly OpenFinding[]>>();

  async function load(live: LiveProject): Promise<void> {
    const loading = loadOpen(live);
    loads.set(live, loading);
    const findings = await loading;
    if (loads.get(live) !== loading) return;
    found.set(live, findings);
    draw(live);
  }

  function draw(live: LiveProject): void {
    const translate = workspace.translator(live);
    const byFile = groupBy(
      workspace.projects.includes(live) ? place(workspace, live, found.get(live) ?? []) : [],
      ({ file }) => file.path,
    );
    const before = shown.get(live) ?? new Map<string, string>();
    const after = new Map<string, string>();
    for (const path of new Set([...byFile.keys(), ...before.keys()])) {
      const diagnostics = (byFile.get(path) ?? []).map(
        ({ receipt, finding: { severity, title, detail }, file, span }): Diagnostic => ({
          range: file.lines.rangeOf(span),
          severity: severity < 'P2' ? DiagnosticSeverity.Warning : DiagnosticSeverity.Information,
          source: FINDING_SOURCE,
          code: severity,
          message: detail === title ? title : `${title}\n${detail}`,
          relatedInformation: [
            {
              location: translate.location({ file: receipt.file, span: spanAt(0, 0) }),
              message: `The receipt for ${receipt.record.id}`,
            },
          ],
        }),
      );
      if (diagnostics.length > 0) after.set(path, JSON.stringify(diagnostics));
      if (before.get(path) === after.get(path)) continue;
      workspace.publisher.send(live, translate.document(path), diagnostics);
      // The Receipts view gives their lines too.
      redrawViews();
    }
    shown.set(live, after);
  }

  workspace.onChange((live, edited) => {
    if (edited === undefined)
      load(live).catch((error: unknown) =>
        connection.console.warn(`Reading the receipts failed: ${messageOf(error)}`),
      );
  });
  workspace.onSourceChange((live, typed) => {
    const isTyped = ({ source }: OpenFinding) =>
      nodePath.resolve(live.layout.root, source) === typed;
    if (typed === undefined || found.get(live)?.some(isTyped)) draw(live);
  });
  return {};
}

export const loadPlaced = async (
  workspace: Workspace,
  live: LiveProject,
): Promise<PlacedFinding[]> => place(workspace, live, await loadOpen(live));

async function loadOpen(live: LiveProject): Promise<readonly OpenFinding[]> {
  const facts = await live.evidence.facts();
  return live.evidence.reviewed.addTo(openFindingsOf(live.project, facts));
}

const place = (workspace: Workspace, live: LiveProject, findings: readonly OpenFinding[]) =>
  placeFindings(live.project, findings, (source) => workspace.textOf(live, source));
