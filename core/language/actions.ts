import type { FileEdit } from '../base/edits';
import type { Span } from '../base/text';
import { checkSharedFiles, checkSpec } from '../rules/engine/check';
import { planIgnore } from '../rules/engine/ignores';
import type { Finding } from '../rules/engine/rule';
import type { Document } from './cursor';

export interface Action {
  readonly title: string;
  readonly changes: readonly FileEdit[];
  /** The finding that it fixes. */
  readonly finding?: Finding;
  readonly preferred?: boolean;
}

/** The fixes for the findings that touch `span`, then the ways to ignore them. */
export function quickFixes({ project, history, file }: Document, span: Span): Action[] {
  const owner = project.catalog.specIdOf(file.path);
  const findings = (owner ? checkSpec(project, owner, history) : checkSharedFiles(project)).filter(
    (finding) =>
      finding.file === file && finding.span.start <= span.end && span.start <= finding.span.end,
  );
  const fixes = findings.flatMap((finding) =>
    (finding.fixes?.() ?? []).map(({ title, changes, safe }) => ({
      title,
      changes,
      finding,
      preferred: safe,
    })),
  );
  const ignores = findings.flatMap((finding) => {
    const ignore = planIgnore(finding);
    return ignore
      ? [
          {
            title: `Ignore ${finding.rule} ${ignore.scope === 'line' ? 'here' : 'in this file'}`,
            changes: [ignore.change],
            finding,
          },
        ]
      : [];
  });
  // One fix may remove several findings.
  const seen = new Set<string>();
  return [...fixes, ...ignores].filter(({ title, changes }) => {
    const key = JSON.stringify([title, changes]);
    return changes.length > 0 && !seen.has(key) && seen.add(key);
  });
}
