import { Refusal } from '../../core/base/errors';
import { openProject } from '../../core/dialects/open';
import { actionLensesOf } from '../../core/language/action-lenses';
import { quickFixes } from '../../core/language/actions';
import { lensesOf, pathLinksOf, retiredSpans } from '../../core/language/annotations';
import { complete } from '../../core/language/completion';
import { renderHover } from '../../core/language/hover';
import { documentSymbols } from '../../core/language/symbols';
import { findReference } from '../../core/language/targets';
import { checkProject } from '../../core/rules/engine/check';
import { NO_HISTORY } from '../../core/specs/freeze/history';
import { mergeBodies } from '../../core/trackers/sync/merge';
import { parseComment } from '../../core/trackers/sync/comment-markers';
import { projectionOf, saysTheSame } from '../../core/trackers/sync/units';
import { layoutOf } from '../../core/workspace/layout';
import { loadSnapshot } from '../../core/workspace/scan';

// A program, so that limits.test.ts can run it under a memory cap. It uses the editor's features
// and the tracker merge on one file, with the caret after a given text, and prints what they give.

export type Features = ReturnType<typeof useFeatures>;

function useFeatures(path: string, caret: string) {
  const project = openProject(loadSnapshot(layoutOf(process.cwd(), {})));
  const file = project.snapshot.file(path);
  if (!file) throw new Error(`${path} is missing`);
  const { text } = file;
  const history = NO_HISTORY;
  const cursor = { project, history, file, offset: text.indexOf(caret) + caret.length };
  const reference = findReference(cursor);
  return {
    rules: [...new Set(checkProject(project, history).map(({ rule }) => rule))],
    hover: reference && renderHover(reference, { history, commits: [] }).split('\n', 1)[0],
    suggestions: complete(cursor, true)?.suggestions.length,
    symbols: documentSymbols(cursor).length,
    lenses: lensesOf(cursor).length,
    buttons: actionLensesOf(cursor).length,
    retired: retiredSpans(cursor).length,
    paths: pathLinksOf(cursor).length,
    actions: quickFixes(cursor, { start: 0, end: text.length }).length,
    ...(path.startsWith('.flow/specs/') && useTracker(text)),
  };
}

function useTracker(flow: string) {
  const baseTracker = projectionOf(flow);
  const tracker = `${baseTracker}\n\n## Theirs\n\nNew.`;
  const read = {
    same: saysTheSame(flow, baseTracker),
    remark: parseComment({ author: 'Ann', body: flow, createdAt: '' }).kind,
  };
  try {
    const { text } = mergeBodies({ baseFlow: flow, baseTracker, flow, tracker });
    return { ...read, merge: text.slice(flow.length).trim() };
  } catch (error) {
    if (error instanceof Refusal) return { ...read, merge: error.code };
    throw error;
  }
}

const [path = '', caret = ''] = process.argv.slice(2);
process.stdout.write(JSON.stringify(useFeatures(path, caret)));
