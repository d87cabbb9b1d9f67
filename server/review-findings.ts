import {
  DiagnosticSeverity,
  type Connection,
  type Diagnostic,
  type ServerCapabilities,
} from 'vscode-languageserver';
import { groupBy } from '../core/base/collections';
import { messageOf } from '../core/base/errors';
import { spanAt } from '../core/base/text';
import { placeFindings } from '../core/language/review-findings';
import type { LiveProject } from './live-project';
import type { Workspace } from './workspace';

/** Shows what reviewers found, in the source files. These are no rule's findings, so `check` has none of them. */
export function serveReviewFindings(
  connection: Connection,
  workspace: Workspace,
): ServerCapabilities {
  const shown = new WeakMap<LiveProject, Map<string, string>>();

  async function update(live: LiveProject): Promise<void> {
    const facts = await live.evidence();
    const translate = workspace.translator(live);
    const byFile = groupBy(
      workspace.projects.includes(live) ? placeFindings(live.project, facts) : [],
      ({ file }) => file.path,
    );
    const before = shown.get(live) ?? new Map<string, string>();
    const after = new Map<string, string>();
    for (const path of new Set([...byFile.keys(), ...before.keys()])) {
      const diagnostics = (byFile.get(path) ?? []).map(
        ({ receipt, finding: { severity, title, detail }, file, span }): Diagnostic => ({
          range: file.lines.rangeOf(span),
          severity: severity < 'P2' ? DiagnosticSeverity.Warning : DiagnosticSeverity.Information,
          source: 'specrill review',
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
      if (before.get(path) !== after.get(path))
        workspace.publisher.send(live, translate.document(path), diagnostics);
    }
    shown.set(live, after);
  }

  workspace.onChange((live, edited) => {
    if (edited === undefined)
      update(live).catch((error: unknown) =>
        connection.console.warn(`Reading the receipts failed: ${messageOf(error)}`),
      );
  });
  return {};
}
