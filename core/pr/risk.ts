import { compareText } from '../base/collections';
import { counted, listed } from '../base/prose';
import { triageClassOf } from '../evidence/path-classes';
import { churnOf, type ChangedFile } from './diff';
import { exportChangesOf, newImportsOf, symbolOf } from './structure';

export type Bucket = 'must' | 'spot' | 'skim';
export const BUCKET_NAMES = { must: 'Must review', spot: 'Spot-check', skim: 'Safe to skim' };

/** In the order in which they are shown. */
const RISK_KINDS = [
  'criteria',
  'churn',
  'import',
  'export-removed',
  'export-added',
  'sensitive',
  'surface',
] as const;

export interface Risk {
  readonly kind: (typeof RISK_KINDS)[number];
  /** Plain text. */
  readonly reason: string;
  /** What a reviewer should ask. */
  readonly question: string;
}

export interface RatedFile extends Pick<
  ChangedFile,
  'path' | 'from' | 'status' | 'added' | 'removed' | 'binary'
> {
  readonly bucket: Bucket;
  /** Why it is in that bucket, as plain text. */
  readonly reason: string;
  readonly risks: readonly Risk[];
  readonly symbol: string | undefined;
  readonly imports: readonly string[];
  readonly exports: { readonly added: readonly string[]; readonly removed: readonly string[] };
}

export interface ReviewPlan {
  /** Every changed file once: by bucket, then by first risk, then by size. */
  readonly files: readonly RatedFile[];
  readonly lines: number;
  readonly mustLines: number;
  /** What was done to hold Must review to its share, or why it is over. */
  readonly note: string | undefined;
}

const CRITERIA: Risk = {
  kind: 'criteria',
  reason: 'changes acceptance criteria',
  question: 'Is this what was asked for?',
};

export const FOCUS = 0.3;
const SMALL_CHANGE = 100;
const LARGEST = 5;

/** `withCriteria` are the paths of the specs whose criteria change. */
export function planReview(
  changed: readonly ChangedFile[],
  modules: ReadonlySet<string>,
  withCriteria: ReadonlySet<string>,
): ReviewPlan {
  const bySize = changed.toSorted((a, b) => churnOf(b) - churnOf(a) || compareText(a.path, b.path));
  const largest = bySize
    .filter((file) => !whyMechanical(file) && !isTest(file.path) && churnOf(file) > 0)
    .slice(0, LARGEST);
  const lines = sum(changed);
  const isSmall = sum(changed.filter((file) => !whyMechanical(file))) < SMALL_CHANGE;
  const rated = bySize.map((file): RatedFile => {
    const own = rate(file, modules, largest.indexOf(file), isSmall);
    return withCriteria.has(file.path)
      ? { ...own, bucket: 'must', reason: CRITERIA.reason, risks: [CRITERIA], symbol: undefined }
      : own;
  });

  // Only size or a folder speaks for these, so they give way, smallest first. The first file always stays.
  const isWeak = ({ risks }: RatedFile) =>
    risks.every(({ kind }) => kind === 'churn' || kind === 'surface');
  const must = rated.filter(({ bucket }) => bucket === 'must');
  const moved = new Set<RatedFile>();
  let mustLines = sum(must);
  for (const file of isSmall ? [] : must.filter(isWeak).toReversed()) {
    if (mustLines <= FOCUS * lines || moved.size === must.length - 1) break;
    moved.add(file);
    mustLines -= churnOf(file);
  }
  const order = ({ bucket, risks }: RatedFile) =>
    10 * Object.keys(BUCKET_NAMES).indexOf(bucket) +
    RISK_KINDS.indexOf(risks[0]?.kind ?? 'surface');
  const files = rated
    .map((file): RatedFile => (moved.has(file) ? { ...file, bucket: 'spot' } : file))
    .sort((a, b) => order(a) - order(b));
  const notes = [
    moved.size > 0 &&
      `To keep this list short, ${listed([...moved].map(({ path }) => path))} moved to Spot-check: ${moved.size > 1 ? 'they stand' : 'it stands'} out only by size or location.`,
    mustLines > FOCUS * lines &&
      (isSmall
        ? 'This change is small enough to read in full.'
        : `Must review is over ${100 * FOCUS}% because ${must.length - moved.size === 1 ? 'it is one file' : 'each file in it changes a criterion, an import, an export or something sensitive'}.`),
  ].filter((note) => note !== false);
  return { files, lines, mustLines, note: notes.join(' ') || undefined };
}

const sum = (files: readonly Pick<ChangedFile, 'added' | 'removed'>[]) =>
  files.reduce((total, file) => total + churnOf(file), 0);

function rate(
  file: ChangedFile,
  modules: ReadonlySet<string>,
  rank: number,
  isSmall: boolean,
): RatedFile {
  const { path, from, status, added, removed, binary } = file;
  const mechanical = whyMechanical(file);
  const isCode = !mechanical && !isTest(path);
  const imports = isCode ? newImportsOf(file, modules) : [];
  const exports = isCode ? exportChangesOf(file) : { added: [], removed: [] };
  const risks = isCode ? risksOf(file, rank, imports, exports) : [];
  const bucket = mechanical ? 'skim' : risks.length > 0 || isSmall ? 'must' : 'spot';
  const reason =
    mechanical ??
    (risks.map((each) => each.reason).join('; ') || (isTest(path) ? 'tests' : status));
  return {
    path,
    from,
    status,
    added,
    removed,
    binary,
    bucket,
    reason,
    risks,
    symbol: symbolOf(file),
    imports,
    exports,
  };
}

const SENSITIVE =
  /(?:^|[/._-])(?:auth[nz]?|authenticat\w+|authori[sz]\w+|oauth2?|crypto\w*|secrets?|credentials?|passwords?|tokens?|keys?)(?:[/._-]|$)|\.pem$|(?:^|\/)(?:\.env|\.github\/workflows\/|\.husky\/|\.?(?:git-?)hooks\/)|^(?:\.\w+\/)?hooks\//i;
const SURFACE = /(?:^|\/)(commands|routes|pages|app|cli|hooks|bin)\//;

const isSensitive = (file: string) => SENSITIVE.test(file.replace(/(?<=[a-z])(?=[A-Z])/g, '-'));

const isTest = (file: string) =>
  /(?:^|\/)(?:tests?|__tests__|spec|e2e|fixtures)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]*\.py$/.test(
    file,
  );

function risksOf(
  file: ChangedFile,
  rank: number,
  imports: readonly string[],
  exports: RatedFile['exports'],
): Risk[] {
  const surface = SURFACE.exec(file.path)?.[1];
  const size = counted(churnOf(file), 'line');
  const all: (Risk | false)[] = [
    rank >= 0 && {
      kind: 'churn',
      reason: `${rank === 0 ? 'the largest change' : 'among the largest changes'}, ${size}`,
      question: 'Does it do what the criteria say, and no more?',
    },
    imports.length > 0 && {
      kind: 'import',
      reason: `now imports ${listed(imports)}`,
      question: 'Should this module depend on that one?',
    },
    exports.removed.length > 0 && {
      kind: 'export-removed',
      reason: `no longer exports ${listed(exports.removed)}`,
      question: 'Does anything still use the removed exports?',
    },
    exports.added.length > 0 && {
      kind: 'export-added',
      reason: `now exports ${listed(exports.added)}`,
      question: 'Is this an interface that you want to keep?',
    },
    isSensitive(file.path) && {
      kind: 'sensitive',
      reason: 'a sensitive path',
      question: 'Can it leak a secret, or give someone more access?',
    },
    surface !== undefined && {
      kind: 'surface',
      reason: `an entry point in ${surface}/`,
      question: 'What will users see change?',
    },
  ];
  return all.filter((risk) => risk !== false);
}

function whyMechanical(file: ChangedFile): string | undefined {
  const { path, status, binary, read, addedLines, removedLines } = file;
  const kind = triageClassOf(path);
  if (/(?:^|\/)\.flow\//.test(path)) return 'spec and task state';
  if (/(?:^|\/)\.Knowledge\//.test(path)) return 'project knowledge';
  if (kind === 'lockfile') return 'lock file';
  const isMarked =
    status === 'added' &&
    /@generated|\bgenerated\b.*\bdo not edit/i.test(addedLines.slice(0, 5).join(' '));
  if (
    kind === 'generated' ||
    isMarked ||
    /\.(?:min\.(?:js|css)|map|snap|pb\.go)$|_pb2\.py$/.test(path)
  )
    return 'generated';
  // Moving a workflow or a key into place is a change, whatever its lines say.
  if (isSensitive(path)) return undefined;
  if (binary)
    return /\.(?:png|jpe?g|gif|webp|ico|woff2?|ttf|pdf)$/i.test(path) ? 'asset' : undefined;
  if (churnOf(file) === 0)
    return status === 'renamed' || status === 'copied' ? `${status}, unchanged` : undefined;
  return read && addedLines.length + removedLines.length === 0 ? 'white space only' : undefined;
}
