import { shortCommit } from '../base/prose';
import type { Gap } from '../evidence/established/gap';
import type { PrFacts } from '../pr/facts';
import type { Spec } from '../specs/project';
import type { ProofFacts } from '../trace/proof/proof';
import type { SourceFile } from '../workspace/source-file';
import { renderBody, renderDocument } from './page';
import { prPage } from './pr-lens';
import { specPage } from './spec-lens';
import { PANEL_STYLE } from './style';

// The entry of dist/lenses.js, which keeps remark and dagre out of the other bundles. Reach it only
// with `import()`. It has its own copy of every class, so nothing here may throw a Refusal.

export { renderPreview } from './preview';

/** `commit` is absent where there is none yet. `now` is an ISO timestamp. */
export function renderSpecLens(
  spec: Spec,
  body: SourceFile,
  gaps: readonly Gap[],
  proof: ProofFacts,
  commit: string | undefined,
  now: string,
): string {
  const stamp = stampOf(
    now,
    `spec updated_at ${spec.updatedAt ?? 'unknown'}`,
    `repo commit ${commit ? shortCommit(commit) : 'none'}`,
  );
  return renderDocument(specPage(spec, body, gaps, proof), stamp);
}

export const renderPrLens = (facts: PrFacts, now: string): string =>
  renderDocument(
    prPage(facts),
    stampOf(now, `head ${shortCommit(facts.head)} vs base ${facts.base}`),
  );

export const renderSpecPanel = (
  spec: Spec,
  body: SourceFile,
  gaps: readonly Gap[],
  proof: ProofFacts,
) => ({
  style: PANEL_STYLE,
  html: renderBody(specPage(spec, body, gaps, proof), 'live view · follows unsaved edits'),
});

const stampOf = (now: string, ...facts: string[]) =>
  ['staleness stamp', ...facts, `rendered ${now.slice(0, 10)}`].join(' · ');
