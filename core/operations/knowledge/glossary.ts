import path from 'node:path';
import { Refusal } from '../../base/errors';
import { quote } from '../../base/prose';
import {
  defineTerm,
  renderTerm,
  sameTerm,
  termsOf,
  type Term,
} from '../../knowledge/glossary/glossary';
import { loadGlossaries } from '../../knowledge/glossary/load';
import { change } from '../../session/change';
import { sessionAt, sessionToSetUp, type Caller } from '../../session/session';
import { wholeText, writeEdits } from '../../store/write';
import { findRoot } from '../../workspace/layout';
import { SourceFile } from '../../workspace/source-file';
import type { Input } from '../contracts';

export function list(_input: Input<'glossary.list'>, caller: Caller) {
  const session = openAnywhere(caller);
  const groups = loadGlossaries(session).map((file) => {
    const entries = termsOf(file).map(describe);
    return { path: path.resolve(session.layout.root, file.path), entries, count: entries.length };
  });
  return {
    groups,
    file_count: groups.length,
    total_terms: groups.reduce((sum, { count }) => sum + count, 0),
  };
}

export function read({ term: name }: Input<'glossary.read'>, caller: Caller) {
  const session = openAnywhere(caller);
  const term = loadGlossaries(session)
    .flatMap(termsOf)
    .find((each) => sameTerm(each.name, name));
  if (!term)
    throw new Refusal(
      'term-unknown',
      `No glossary in this folder or its parents defines ${quote(name)}.`,
      'See "specrill glossary list".',
    );
  return {
    ...describe(term),
    path: path.resolve(session.layout.root, term.file.path),
    markdown: renderTerm(term),
  };
}

export function add({ term: name, ...rest }: Input<'glossary.add'>, caller: Caller) {
  const session = openAnywhere(caller);
  return change(session, () => {
    const [nearest] = loadGlossaries(session);
    const file = nearest ?? SourceFile.of('GLOSSARY.md', '# Glossary\n');
    const known = termsOf(file).find((each) => sameTerm(each.name, name));
    const draft = {
      name: known?.name ?? name.trim(),
      definition: rest.definition.trim(),
      avoid: rest.avoid ?? known?.avoid ?? [],
      relatesTo: rest.relatesTo ?? known?.relatesTo ?? [],
    };
    const { after } = writeEdits(file, [defineTerm(file, draft)]);
    return {
      writes: [{ path: file.path, before: nearest ? wholeText(nearest) : null, after }],
      result: {
        ...describe(draft),
        action: known ? 'updated' : 'created',
        path: path.resolve(session.layout.root, file.path),
        message: `${known ? 'Redefined' : 'Added'} ${quote(draft.name)} in ${file.path}.`,
      },
    };
  });
}

/** A glossary needs no project. */
function openAnywhere(caller: Caller) {
  const root = findRoot(path.resolve(caller.cwd));
  return root ? sessionAt(root, caller) : sessionToSetUp(caller);
}

const describe = ({
  name,
  definition,
  avoid,
  relatesTo,
}: Pick<Term, 'name' | 'definition' | 'avoid' | 'relatesTo'>) => ({
  term: name,
  definition,
  avoid,
  relates_to: relatesTo,
});
