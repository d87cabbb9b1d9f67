import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { sha256 } from '../../base/digest';
import type { Project } from '../../specs/project';
import type { Write } from '../../store/write';
import { knowledgeOf } from '../knowledge';
import { applyDelta, outlineOf, requireDelta } from './delta';
import { Draft } from './draft';

export function planDelta(project: Project, text: string) {
  const delta = requireDelta(text);
  const draft = new Draft(knowledgeOf(project));
  const conflicts = applyDelta(draft, delta);
  const writes = conflicts.length === 0 ? draft.writes : [];
  return {
    outline: outlineOf(delta),
    conflicts,
    writes,
    files: writes.map(({ path }) => path),
    token: sha256(JSON.stringify(writes)).slice(0, 12),
  };
}

/** Comparing takes quadratic time, so a rewrite of thousands of lines is named and not shown. */
const MAX_EDITS = 4000;

export const renderDiff = ({ path, before, after }: Write) =>
  createTwoFilesPatch(
    before === null ? '/dev/null' : `a/${path}`,
    `b/${path}`,
    before ?? '',
    after ?? '',
    undefined,
    undefined,
    { context: 3, headerOptions: FILE_HEADERS_ONLY, maxEditLength: MAX_EDITS },
  ) ?? `${path}: over ${MAX_EDITS} lines change.\n`;
