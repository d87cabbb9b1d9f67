import type { Span } from '../base/text';
import { findItem, planDelete, planInsert } from '../specs/moves/list-edits';
import type { Action } from './actions';
import type { Document } from './cursor';

// Where a criterion's id is its place in a list, these edit the list and its citations together.

export function insertions(document: Document, span: Span): Action[] {
  const item = itemAt(document, span);
  if (!item) return [];
  return (['above', 'below'] as const).map((where) => ({
    title: `Insert a criterion ${where} ${item.criterion.id}`,
    get changes() {
      return planInsert(item, document.history, where);
    },
  }));
}

export function deletions(document: Document, span: Span): Action[] {
  const item = itemAt(document, span);
  if (!item) return [];
  return [
    {
      title: `Delete criterion ${item.criterion.id} and its citations`,
      get changes() {
        return planDelete(item, document.history);
      },
    },
  ];
}

function itemAt({ project, file }: Document, { start }: Span) {
  const spec = project.spec(project.catalog.specIdOf(file.path) ?? '');
  return spec?.body === file ? findItem(spec, start) : undefined;
}
