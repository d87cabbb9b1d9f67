import { slice, spanAt, type Span } from '../../base/text';
import { GLOBAL_CRITERIA_FILE } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import type { Project } from '../project';

/** A standing criterion from `.flow/criteria.md`, which applies to every spec. */
export interface GlobalCriterion {
  readonly id: string;
  readonly file: SourceFile;
  readonly idSpan: Span;
  readonly text: string;
}

export const globalCriteriaOf = ({ snapshot }: Project): readonly GlobalCriterion[] =>
  snapshot.file(GLOBAL_CRITERIA_FILE)?.derive(parseGlobalCriteria) ?? [];

function parseGlobalCriteria(file: SourceFile): GlobalCriterion[] {
  return file.outline.items.flatMap((item) => {
    const content = slice(file.text, { start: item.contentStart, end: item.end });
    const [label, emphasis = '', id] = /^(\**)(G\d+)(?::\**|\*+:?)/.exec(content) ?? [];
    if (!label || !id || item.parent) return [];
    return [
      {
        id,
        file,
        idSpan: spanAt(item.contentStart + emphasis.length, id.length),
        text: content.slice(label.length).replace(/\s+/g, ' ').trim(),
      },
    ];
  });
}
