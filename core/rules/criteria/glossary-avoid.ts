import { groupBy } from '../../base/collections';
import { replace } from '../../base/edits';
import { counted, quote } from '../../base/prose';
import { findSpan, lineAround, slice, touches, type Span } from '../../base/text';
import { glossariesFor, isListLine, type Term } from '../../knowledge/glossary/glossary';
import { findTermUses } from '../../knowledge/glossary/term-uses';
import type { Project } from '../../specs/project';
import { SPECS } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import type { Fix, Rule } from '../engine/rule';

export const glossaryAvoid: Rule = {
  id: 'glossary-avoid',
  severity: 'hint',
  summary: 'An open spec uses a word that the glossary lists under `_Avoid_`.',
  *check({ spec, body }) {
    if (!body || spec.done) return;
    // A quotation is someone else's wording, and a section's heading is the template's.
    const isOwn = (start: number) =>
      !findSpan(body.outline.blocks, start)?.quoted &&
      findSpan(body.outline.headings, start)?.level !== 2;
    const everyday = spec.project.derive(everydayWords);
    const isMeant = (word: string) =>
      !everyday.has(word) && (everyday.size < MANY_EVERYDAY_WORDS || word.includes(' '));
    const uses = findTermUses(spec.project.snapshot, body).filter(
      ({ avoided, start, word }) => avoided && isMeant(word) && isOwn(start),
    );
    // Once for each word: many are everyday words too, and only the author knows which is meant.
    for (const all of groupBy(uses, ({ word }) => word).values()) {
      const [first, ...others] = all;
      if (!first) continue;
      const { terms } = first;
      yield {
        file: body,
        span: first,
        message: `The glossary avoids ${quote(slice(body.text, first))}. If you mean ${terms.map(({ name }) => quote(name)).join(' or ')}, say so.${others.length > 0 ? ` This spec has ${counted(others.length, 'more use')}.` : ''}`,
        related: terms.map(({ file, nameSpan, name }) => ({
          file,
          span: nameSpan,
          message: `The definition of ${name}`,
        })),
        fixes: () =>
          terms.flatMap((term) => [
            change(body, [first], term),
            ...(others.length > 0 ? [change(body, all, term)] : []),
          ]),
      };
    }
  },
};

/** A glossary that needs this many of its avoided words avoids senses. Only its phrases are sure. */
const MANY_EVERYDAY_WORDS = 3;

/**
 * The avoided words that the glossary itself needs to define other terms. They have a second sense
 * in this project, and we cannot tell which one a spec means.
 */
function everydayWords({ snapshot }: Project): Set<string> {
  const uses = glossariesFor(snapshot, `${SPECS}/any.md`).flatMap((file) =>
    findTermUses(snapshot, file).filter(
      ({ avoided, terms, start }) =>
        avoided &&
        !terms.some((term) => term.file === file && touches(term.span, start)) &&
        !isListLine(slice(file.text, lineAround(file.text, start))),
    ),
  );
  return new Set(uses.map(({ word }) => word));
}

function change(body: SourceFile, uses: readonly Span[], { name }: Term): Fix {
  // A heading capitalises its term. An acronym such as R-ID keeps its capitals anywhere.
  const written = (use: Span) =>
    /^\p{Ll}/u.test(slice(body.text, use)) && /^\p{Lu}\P{Lu}*$/u.test(name)
      ? name.toLowerCase()
      : name;
  return {
    title: `Change ${uses.length > 1 ? `all ${uses.length} ` : ''}to ${quote(uses[0] ? written(uses[0]) : name)}`,
    safe: false,
    changes: [body.edit(uses.map((use) => replace(use, written(use))))],
  };
}
