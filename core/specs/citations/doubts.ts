import { findSpan } from '../../base/text';
import type { SourceFile } from '../../workspace/source-file';
import { coverageRowsOf } from '../criteria/coverage-table';
import { mentionsOf, type RidMention } from './mentions';

/** Why something shaped like an R-ID may be no citation at all. */
export function findDoubt(file: SourceFile, mention: RidMention): string | undefined {
  const { start, inside, qualifier, loose } = mention;
  if (start < (file.outline.frontmatter?.end ?? 0)) return undefined;
  if (inside === 'code') return IN_CODE;
  const { before, after } = wordsAround(file, mention);
  if (isMove(file, mention, before)) return 'May be a move from one id to another, not a range';
  if (qualifier && !loose && isSpecName(qualifier)) return undefined;
  if (inside) return 'In a comment, where it may be an example';
  if (findSpan(file.derive(idCellsOf), start)) return undefined;
  if (findSpan(file.literals, start)) return IN_CODE;
  if (findSpan(file.derive(riskSectionsOf), start))
    return 'Under a heading about risks, which may have their own numbers';
  if (IN_ADDRESS.test(before) || ENDS_ADDRESS.test(after))
    return 'Part of a link, a path or a longer name';
  if (OTHER_SERIES.test(before)) return 'May number something else, such as a risk or a round';
  const isProduct =
    isProductName(file, mention) ||
    (PLACE.test(before) && file.derive(productNamesOf).has(mention.first));
  return isProduct ? 'May be the name of a product, not a criterion' : undefined;
}

/** Written like a native or tracker id, unlike `phase-2`. */
export const isSpecName = (name: string): boolean => /^(?:[Ff]n|[A-Z]{2,})-\d/.test(name);

const IN_CODE = 'In code, where it may be an example or a name';
const IN_ADDRESS = /(?::\/\/|\]\()[^\s)]*$|[a-z]{2}-$|\w[.=]$|\/[a-z][\w.-]*\/$/;
const ENDS_ADDRESS = /^(?:\.[a-z]{1,4}\b|-[A-Z\d]|\/[a-z][\w-]*[./]\w|\]\([a-z]+:)/;
const OTHER_SERIES = /\b(?:risk|round|review|revision|release|version|register|resistor)s? $/i;
const PLACE = /\b(?:to|in|on|from|into|via|uses?|using) $/i;
const PRODUCT_BEFORE = /\b(?:cloudflare|(?:19|20)\d\d) $|\bS3(?:\/|,? or |,? and |, )$/i;
const PRODUCT_AFTER =
  /^[ -](?:bucket|storage|object|binding|credential|endpoint|account|token|score|register)s?\b/i;

/** The words that are capitalised in front of an R-ID only because a sentence or a title starts. */
const PLAIN_WORD = new RegExp(
  `^(?:${[
    'the|an?|all|both|no|not|only|also|and|or|but|so|if|when|while|why|how|since|because|then',
    'as|at|by|for|from|in|of|on|per|to|via|with|without|under|after|before|until|like|unlike',
    'is|does|its|our|this|that|new|old|spec|epic|criterion|criteria|requirement|acceptance|req',
    'see|satisf(?:y|ies|ied)|verif(?:y|ies|ied)|meet|met|keep|read|finish|fulfill?|address',
    'cover|implement|validate|test|check|prove|deliver|complete|close|add|fix|need|extend|own',
    'update|replace|supersede|drop|retire|defer|support|enforce|preserve|confirm|require|follow',
  ].join('|')})(?:e?s|e?d|ing)?$`,
  'i',
);

function isProductName(file: SourceFile, mention: RidMention): boolean {
  const { before, after } = wordsAround(file, mention);
  const word = /(?<![\p{L}\d-])\p{Lu}\p{L}+(?= $)/u.exec(before)?.[0];
  return (
    !mention.last &&
    (PRODUCT_BEFORE.test(before) ||
      PRODUCT_AFTER.test(after) ||
      (word !== undefined && !PLAIN_WORD.test(word)))
  );
}

/** In a file that says "Cloudflare R2", the R2 of "upload it to R2" is suspect too. */
const productNamesOf = (file: SourceFile) =>
  new Set(
    mentionsOf(file).flatMap((mention) =>
      mention.kind === 'rid' && isProductName(file, mention) ? mention.first : [],
    ),
  );

const isMove = ({ text }: SourceFile, { start, end }: RidMention, before: string) =>
  /\sto\s/.test(text.slice(start, end)) &&
  /\b(?:from|(?:mov|renam|renumber|chang|compar)\w+) $/i.test(before);

function wordsAround({ text }: SourceFile, { start, end }: RidMention) {
  const plain = (words: string) => words.replace(/[`*]/g, '').replace(/[ \t]*\r?\n[ \t]*| +/g, ' ');
  // Only what follows the last blank line or heading is the same paragraph.
  const before = text.slice(Math.max(0, start - 120), start).split(/\n\s*\n|^#.*\r?\n/m);
  return { before: plain(before.at(-1) ?? ''), after: plain(text.slice(end, end + 40)) };
}

const idCellsOf = (file: SourceFile) => coverageRowsOf(file).map(({ idCell }) => idCell);

/** The outermost ones, so that none overlap. */
function riskSectionsOf({ sections }: SourceFile) {
  let end = 0;
  return sections.filter((section) => {
    if (section.heading.level === 1 || section.start < end || !/\brisks?\b/.test(section.name))
      return false;
    end = section.end;
    return true;
  });
}
