import path from 'node:path';
import { h, s, type Child } from 'hastscript';
import { counted, listed, shortCommit } from '../base/prose';
import { receiptResultOf } from '../evidence/receipts';
import { ownBranchOf } from '../pr/body';
import type { CoverageRow, EvidenceCommit, PrFacts } from '../pr/facts';
import { BUCKET_NAMES, type Bucket, type RatedFile } from '../pr/risk';
import { describeStatus } from '../specs/status';
import { doneSummary } from '../specs/task-body';
import { criterionLink, taskLink } from './criteria';
import { chip, table, toSource, type Page, type Tone } from './page';
import { checklistOf, mismatchesOf, specMismatches } from './pr-checks';
import { proofChip, proofCounters, proofNote } from './proof';
import { exactProse, parseMarkdown, prose } from './prose';
import { thesisOf } from './spec-lens';

export function prPage(facts: PrFacts): Page {
  const { spec, files, rows, head, base, commitCount } = facts;
  const flagged = rows.filter((row) => mismatchesOf(row).length > 0).length;
  const total = (key: 'added' | 'removed') => files.reduce((sum, file) => sum + file[key], 0);
  return {
    kind: 'PR lens',
    title: spec.title,
    badges: [
      h('code', spec.id),
      chip(`${ownBranchOf(facts) ?? shortCommit(head)} → ${base}`, 'active'),
    ],
    counters: [
      { label: 'Commits', value: commitCount },
      { label: 'Files', value: files.length },
      { label: 'Lines', value: `+${total('added')} −${total('removed')}` },
      { label: 'Criteria with evidence', value: `${rows.length - flagged}/${rows.length}` },
      ...proofCounters(rows.map(({ proof }) => proof)),
      { label: 'Flagged', value: flagged, tone: flagged > 0 ? 'warning' : undefined },
    ],
    parts: [
      { title: 'Summary', content: summary(facts) },
      { title: 'Where to look', content: churn(facts) },
      { title: 'Criteria and evidence', content: evidence(facts) },
      {
        title: 'Checklist',
        content: h(
          'ul.checklist',
          checklistOf(facts).map((item) =>
            h('li', h('label', h('input', { type: 'checkbox' }), h('span', item))),
          ),
        ),
      },
      { title: 'Risks and open items', content: risks(facts) },
    ],
    source: `Generated from the diff ${shortCommit(facts.mergeBase)}..${shortCommit(head)} and the spec ${spec.id}.`,
  };
}

function summary({ spec }: PrFacts): Child {
  const tasks = spec.tasks.map((task) => {
    const { status } = task.progress;
    const [first] = status === 'done' ? parseMarkdown(doneSummary(task.body)).children : [];
    return h('li', [
      h('span.rid', taskLink(task, `.${task.number}`)),
      h('.text', h('strong', task.title), first && prose([first], task.body?.path ?? '')),
      h('.chips', chip(describeStatus(task), status === 'done' ? 'good' : 'warning')),
    ]);
  });
  return [spec.body && h('.prose', thesisOf(spec.body)), h('ul.criteria', tasks)];
}

const BUCKET_TONES: Record<Bucket, Tone> = { must: 'bad', spot: 'warning', skim: 'muted' };

function churn(facts: PrFacts): Child {
  const { files, lines, note } = facts;
  if (files.length === 0) return h('p.flag', `No file differs from ${facts.base}.`);
  const largest = files.reduce((most, file) => Math.max(most, size(file)), 1);
  const groups = (Object.keys(BUCKET_NAMES) as Bucket[]).flatMap((bucket) => {
    const members = files.filter((file) => file.bucket === bucket);
    if (members.length === 0) return [];
    const share = Math.round((100 * members.reduce((n, file) => n + size(file), 0)) / (lines || 1));
    return [
      h('h3', [
        chip(BUCKET_NAMES[bucket], BUCKET_TONES[bucket]),
        h('span.note', ` ${counted(members.length, 'file')}, ${share}% of changed lines`),
      ]),
      h(
        '.files',
        table(
          BUCKET_NAMES[bucket],
          ['File', 'Lines', 'Why'],
          members.map((file) => fileRow(facts, file, largest)),
        ),
      ),
    ];
  });
  return [note && h('p.note', note), groups];
}

const size = ({ added, removed }: RatedFile) => added + removed;
const BAR_WIDTH = 64;

function fileRow({ spec }: PrFacts, file: RatedFile, largest: number) {
  const { root, git } = spec.project.snapshot.layout;
  const fromRoot = path.relative(root, path.join(git?.top ?? root, file.path));
  const [added = 0, removed = 0] = [file.added, file.removed].map((count) =>
    Math.ceil((count * (BAR_WIDTH - 1)) / largest),
  );
  const name = h('code', file.path);
  return h('tr', [
    h('td', [
      file.status === 'deleted' ? name : h('a', toSource(fromRoot.replaceAll(path.sep, '/')), name),
      file.status === 'modified'
        ? null
        : h('span.note', ` ${file.status}${file.from ? ` from ${file.from}` : ''}`),
    ]),
    h('td.churn', [
      s('svg', { width: BAR_WIDTH, height: 8, ariaHidden: 'true' }, [
        s('rect.good', { width: added, height: 8 }),
        s('rect.bad', { x: added, width: removed, height: 8 }),
      ]),
      file.binary ? 'binary' : `+${file.added} −${file.removed}`,
    ]),
    h('td', file.reason),
  ]);
}

function evidence(facts: PrFacts): Child {
  const { spec, rows, web } = facts;
  const { body } = spec;
  const commit = ({ hash, known, inDiff }: EvidenceCommit) => {
    const name = h('code', { className: inDiff ? null : 'outside' }, shortCommit(hash));
    return [web && known ? h('a', { href: `${web}/commit/${hash}` }, name) : name, ' '];
  };
  const flags = specMismatches(facts).map((sentence) => h('p.flag', sentence));
  if (!body || rows.length === 0) return flags;
  const row = (each: CoverageRow) => {
    const mismatches = mismatchesOf(each);
    return h('tr', { className: mismatches.length > 0 ? 'flagged' : null }, [
      h('th', { scope: 'row' }, criterionLink(body, each.criterion)),
      h('td.brief.text', exactProse(each.criterion.text, body.path), proofNote(each.proof)),
      h(
        'td.names',
        each.tasks.flatMap((task) => [taskLink(task, task.shortId), ' ']),
      ),
      h('td.names', each.commits.flatMap(commit)),
      h(
        'td',
        h(
          '.chips',
          mismatches.length > 0
            ? mismatches.map((text) => chip(text, 'warning'))
            : chip('in this diff', 'active'),
        ),
      ),
      h('td', proofChip(each.proof)),
    ]);
  };
  return [
    flags,
    table(
      'Evidence',
      ['R-ID', 'Criterion', 'Tasks', 'Commits', 'Evidence', 'Proof'],
      rows.map(row),
    ),
  ];
}

function risks({ files, openItems, receipts, topFolders }: PrFacts): Child {
  const [latest] = receipts;
  const items = [
    ...files.flatMap((file) =>
      file.risks
        .filter(
          ({ kind }) => kind === 'sensitive' || kind === 'export-removed' || kind === 'import',
        )
        .map(({ reason }) => h('li', h('code', file.path), `: ${reason}`)),
    ),
    ...(topFolders.removed.length > 0
      ? [h('li', `Top-level folders removed: ${listed(topFolders.removed)}.`)]
      : []),
    ...openItems.map((item) => h('li', item)),
    h(
      'li',
      latest
        ? `The latest receipt says ${receiptResultOf(latest)}, and is ${latest.current ? 'current' : 'stale'}: ${latest.reason}.`
        : 'This spec has no review receipt.',
    ),
  ];
  return h('ul', items);
}
