import { unique } from '../../base/collections';
import { replace } from '../../base/edits';
import { quote } from '../../base/prose';
import { slice } from '../../base/text';
import { isRid, ridNumber } from '../../specs/ids';
import type { Spec } from '../../specs/project';
import { linksOf } from '../../specs/task-body';
import type { Rule } from '../engine/rule';
import { reportSlips } from './frontmatter-slips';
import { removeLink, satisfiesLinks } from './satisfies-links';

export const satisfiesMalformed: Rule = {
  id: 'satisfies-malformed',
  severity: 'error',
  summary: "A task's frontmatter has a slip, or `satisfies` is not a list of R-IDs.",
  *check({ spec }) {
    for (const { body } of spec.tasks) if (body) yield* reportSlips(body, spec.done);
    for (const { body: file } of spec.tasks) {
      const field = linksOf(file).satisfies;
      if (!file || !field || field.isList) continue;
      const list = () =>
        `[${unique(slice(file.text, field.value).match(/\bR\d+[a-z]?\b/g) ?? []).join(', ')}]`;
      yield {
        file,
        span: field.value,
        message: '"satisfies" must be a list, as in "satisfies: [R1, R3]".',
        fixes: () => [
          {
            title: `Change to ${list()}`,
            safe: false,
            changes: [
              file.edit([replace({ start: field.key.end, end: field.value.end }, `: ${list()}`)]),
            ],
          },
        ],
      };
    }
    for (const link of satisfiesLinks(spec)) {
      const { file, field, entry } = link;
      if (!field.isList || isRid(entry.text)) continue;
      const { ids, certain } = guessIds(spec, entry.text);
      const meant = ids.join(
        field.style === 'block'
          ? `\n${file.text.slice(file.text.lastIndexOf('\n', entry.start) + 1, entry.outer.start)}`
          : ', ',
      );
      const change = {
        title: `Change to ${ids.join(', ')}`,
        safe: certain,
        changes: [file.edit([replace(entry.outer, meant)])],
      };
      yield {
        file,
        span: entry,
        message: `${quote(entry.text)} is not an R-ID. ${ids.length > 0 ? `Write ${ids.join(', ')}.` : 'List ids such as R1 or R2a, with commas between them.'}`,
        fixes: () => [...(ids.length > 0 ? [change] : []), removeLink(link)],
      };
    }
  },
};

const MAX_GUESSED = 1000;

/** The spec's criteria that a token such as `r2`, `R-2`, `R1 R3` or `R1-R3` stands for. */
function guessIds({ criteria }: Spec, token: string): { ids: string[]; certain: boolean } {
  if (token.length > MAX_GUESSED) return { ids: [], certain: false };
  const range = /^R(\d+) ?(?:[-–]|\.\.) ?R?(\d+)$/i.exec(token);
  if (range) {
    const inRange = criteria.all.filter(
      ({ id, retired }) =>
        !retired && Number(range[1]) <= ridNumber(id) && ridNumber(id) <= Number(range[2]),
    );
    return { ids: unique(inRange.map(({ id }) => id)), certain: true };
  }
  const parts = [...token.matchAll(/(?<![a-z\d])(?:R[-_ ]?)?(\d+)([a-z]*)/gi)];
  const exact = parts.map(([, number = '', suffix = '']) => `R${number}${suffix.toLowerCase()}`);
  const ids = exact.flatMap(
    (id) =>
      [id, id.replace(/(?<=\d[a-z]).*/, ''), id.replace(/[a-z]+$/, '')].find((each) =>
        criteria.byId.has(each),
      ) ?? [],
  );
  return {
    ids: unique(ids),
    certain:
      ids.join() === exact.join() && /^(?:R[-_ ]?\d+[a-z]?[\s;，、]*)+$/i.test(token.slice(0, 200)),
  };
}
