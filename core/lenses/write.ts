import { messageOf, Refusal } from '../base/errors';
import { configOf, loadConfig } from '../config/flow-config';
import { gapsOnDisplay } from '../evidence/established/established';
import { loadFacts } from '../evidence/established/facts';
import { resolveCommits } from '../history/refs';
import { readProjectWithBaselines } from '../session/baselines';
import { change } from '../session/change';
import { requireTrust } from '../session/guards';
import type { Session } from '../session/session';
import { requireSpec } from '../specs/lookup';
import { wholeText, writeEdits, type Write } from '../store/write';
import { loadProofFacts } from '../trace/proof/load-facts';
import { SPECS } from '../workspace/layout';
import { loadFile } from '../workspace/loose-files';
import { planArtifactLink } from './artifact-link';
import { lensPath } from './paths';
import { findExceededLimit } from './size-limits';
import { writeListedLens } from './write-listed';

/**
 * Follows a change to a spec with its lens, if `artifacts.html.enabled` is on. The change is made
 * by then, so a lens that cannot be written is reported and is no failure.
 */
export async function withSpecLens<Result extends { message: string; would_write?: string[] }>(
  session: Session,
  spec: string,
  result: Result,
): Promise<Result & { lens?: string }> {
  if (!configOf(loadConfig(session.layout)).artifacts.html.enabled) return result;
  if (result.would_write)
    return { ...result, would_write: [...result.would_write, lensPath(spec, 'spec')] };
  try {
    return { ...result, lens: (await writeSpecLens(session, spec)).path };
  } catch (error) {
    return {
      ...result,
      message: `${result.message}\nIts lens was not written: ${messageOf(error)}`,
    };
  }
}

export async function writeSpecLens(session: Session, typed: string) {
  requireTrust(session);
  const { renderSpecLens } = await import('./render');
  const [commit] = session.git ? await resolveCommits(session.git, ['HEAD']) : [];
  const read = requireSpec(await readProjectWithBaselines(session, typed), typed);
  if (!read.supports('records')) return writeListedLens(session, read, commit);
  const facts = read.done ? undefined : await loadFacts(read.project, session.git, [read]);
  const gaps = gapsOnDisplay(read, facts);
  const proof = facts?.proof ?? (await loadProofFacts(read.project, session.git, [read]));
  return change(session, (project, now) => {
    const spec = requireSpec(project.withBaselines(read.project.baselines), typed);
    const { id, body } = spec;
    if (!body)
      throw new Refusal('body-missing', `${SPECS}/${id}.md is missing.`, 'Restore it first.');
    const link = writeEdits(body, planArtifactLink(body, id));
    const file = lensPath(id, 'spec');
    const excess = findExceededLimit(body.text);
    const note = excess ? ` The spec's text was left out because it has ${excess}.` : '';
    return {
      writes: [
        overwrite(session, file, renderSpecLens(spec, body, gaps, proof, commit, now)),
        ...(link.before === link.after ? [] : [link]),
      ],
      result: { id, path: file, message: `Wrote ${file}.${note}` },
    };
  });
}

export async function writePrLens(session: Session, typed: string, base: string | undefined) {
  requireTrust(session);
  const { renderPrLens } = await import('./render');
  const { loadPrFacts } = await import('../pr/facts');
  // Before the lock is taken, since a large diff is slow to read.
  const facts = await loadPrFacts(
    requireSpec(await readProjectWithBaselines(session, typed), typed),
    session.git,
    base,
  );
  const { id } = facts.spec;
  const file = lensPath(id, 'pr');
  return change(session, (_project, now) => ({
    writes: [overwrite(session, file, renderPrLens(facts, now))],
    result: { id, path: file, message: `Wrote ${file}.` },
  }));
}

/** A lens is never read back, so even one with a merge conflict is replaced. */
export function overwrite({ layout }: Session, file: string, after: string): Write {
  const old = loadFile(layout.root, file);
  if (!old) return { path: file, before: null, after };
  const before = old.problem ? wholeText(old) : (old.bom ? '\uFEFF' : '') + old.text;
  return { path: file, before, after };
}
