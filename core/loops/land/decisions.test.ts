import { expect, test } from 'vitest';
import { parseConfig, requireConfigSection } from '../../config/flow-config';
import { renderBreadcrumb } from '../../pr/breadcrumb';
import { choosePr } from './discovery';
import { NO_FEEDBACK, type Facts, type PullRequest } from './facts';
import { decideLanding, LABEL } from './decisions';
import { judgeThreads, REPLY_MARK, type Thread } from './threads';
import { worstFirst, type LandVerdict } from './verdict';

const HEAD = 'abcdef1'.padEnd(40, '0');
const EARLY = { now: 29 * 60_000 };
const BODY = renderBreadcrumb('fn-1', 'https://example.test', 'main', '2026-01-01');

const settingsWith = (land: object = {}) => requireConfigSection(parseConfig({ land }), 'land');
const checks = (...buckets: string[]) => ({
  checks: buckets.map((bucket) => ({ bucket, name: bucket, link: '' })),
});
const review = (login: string, state = 'COMMENTED', commit = HEAD, at = -1) => ({
  login,
  state,
  commit,
  at,
});
const comment = (body: string, login = 'critic[bot]') => ({
  reviews: [],
  comments: [{ login, body }],
});
const thread = (id: string, isResolved = false, body = 'Why?', isOwn = false): Thread => ({
  id,
  isResolved,
  path: null,
  line: null,
  comments: [{ author: 'ada', body, isOwn }],
});

type Case = Partial<Omit<Facts, 'pr'>> & {
  pr?: Partial<PullRequest>;
  land?: object;
  merge?: false;
};

/** With nothing changed it is ready to merge: green, seen by a bot, and 30 minutes old. */
function decide({ pr, land, merge, ...changed }: Case) {
  const facts: Facts = {
    ...NO_FEEDBACK,
    ...checks('pass'),
    specs: ['fn-1'],
    isNamed: false,
    obstacle: undefined,
    mustClose: false,
    record: {},
    unpushed: false,
    now: 30 * 60_000,
    reviews: [review('critic[bot]')],
    ...changed,
    pr: {
      url: '',
      number: 1,
      state: 'OPEN',
      body: BODY,
      author: 'me',
      isDraft: false,
      isCrossRepository: false,
      head: HEAD,
      branch: 'fn-1',
      base: 'main',
      labels: [],
      reviewDecision: '',
      mergeStateStatus: 'CLEAN',
      mergeCommit: undefined,
      pushedAt: 0,
      ...pr,
    },
  };
  const decision = decideLanding(facts, settingsWith(land), merge ?? true);
  return `${'action' in decision ? decision.action : decision.verdict}: ${decision.why}`;
}

const CLEAN = 'No major issues found.\nReviewed commit';
const APPROVE = { reviewSignal: 'approve' };
const ASK = { ...APPROVE, requestReviewers: 'ada' };
const REQUIRED = { reviewDecision: 'REVIEW_REQUIRED' };
const TRIGGER = { reviews: [], land: { reviewTrigger: 'review' }, pr: { isDraft: true }, ...EARLY };
const PUSHED = { land_pushed_sha: HEAD, decision_at_push: 'APPROVED' };
const ANSWERED = thread('a', false, REPLY_MARK, true);

// prettier-ignore
const CASES: [string, Case, RegExp][] = [
  ['all is well', {}, /^merge/],
  ['merging is off', { merge: false }, /^NEEDS_HUMAN.*is ready to merge/],
  ['no breadcrumb', { pr: { body: 'Mine' } }, /^merge/],
  ['a breadcrumb that is only quoted', { pr: { body: `${BODY}\nSee above.` }, specs: ['fn-2'] }, /^merge/],
  ["another spec's breadcrumb", { specs: ['fn-2'] }, /^NEEDS_HUMAN.*footer/],
  ['the same, named by the user', { specs: ['fn-2'], isNamed: true }, /^merge/],
  ['an unfinished spec', { obstacle: 'not finished', isNamed: true }, /^NEEDS_HUMAN: not finished/],
  ['the close comes before CI', { mustClose: true, ...checks('pending') }, /^close/],
  ['too late to close on the branch', { mustClose: true, pr: { state: 'MERGED' } }, /^resume-tail/],
  ['the label, even when merged', { pr: { labels: [LABEL], state: 'MERGED' } }, /^NEEDS_HUMAN.*label/],
  ['closed', { pr: { state: 'CLOSED' } }, /^NEEDS_HUMAN.*closed/],
  ['merged', { pr: { state: 'MERGED' }, merge: false, ...checks() }, /^resume-tail/],
  ['work beyond the merged head', { pr: { state: 'MERGED' }, unpushed: true }, /^NEEDS_HUMAN.*local/],
  ['work that was never pushed', { unpushed: true }, /^NEEDS_HUMAN.*local/],
  ['a failure beside a pending check', checks('pending', 'fail'), /^ci-fix: fail failed/],
  ['a cancelled check', checks('cancel'), /^ci-fix/],
  ['the last fix', { ...checks('fail'), record: { ci_fix_count: 2 } }, /^ci-fix/],
  ['a spent budget', { ...checks('fail'), record: { ci_fix_count: 3 } }, /^label/],
  ['a pending check', { ...checks('pass', 'pending'), threads: [thread('a')] }, /^AWAITING_REVIEW/],
  ['an unknown kind of check', checks('other'), /^AWAITING_REVIEW/],
  ['a skipped check', checks('pass', 'skipping'), /^merge/],
  ['no checks yet', { ...checks(), ...EARLY }, /^AWAITING_REVIEW.*no CI checks/],
  ['no checks ever', checks(), /^NEEDS_HUMAN.*no CI checks/],
  ['an open thread', { threads: [ANSWERED, thread('b')] }, /^resolve/],
  ['a resolved thread', { threads: [thread('a', true)] }, /^merge/],
  ['an answered thread', { threads: [ANSWERED], ...EARLY }, /^AWAITING_REVIEW.*reviewer's reply/],
  ['an answer that is ignored', { threads: [ANSWERED] }, /^NEEDS_HUMAN.*reviewer's reply/],
  ["our mark in another's comment", { threads: [thread('a', false, REPLY_MARK)] }, /^resolve/],
  ['QA objects, before threads', { qa: { outcome: 'NEEDS_WORK' }, threads: [thread('a')] }, /^NEEDS_HUMAN.*QA/],
  ['QA cannot be fetched', { qa: { unreadable: 'HTTP 500' } }, /^NEEDS_HUMAN.*HTTP 500/],
  ['QA could not run', { qa: { outcome: 'BLOCKED' } }, /^merge/],
  ['silence inside the window', EARLY, /^AWAITING_REVIEW.*waiting for review comments/],
  ['no bot yet', { reviews: [], ...EARLY }, /^AWAITING_REVIEW/],
  ['a person is no bot', { reviews: [review('ada')] }, /^NEEDS_HUMAN.*no automated/],
  ['a listed bot', { reviews: [review('ada')], land: { automatedReviewers: 'x, Ada' } }, /^merge/],
  ['a review of an older head', { reviews: [review('a[bot]', 'COMMENTED', 'old')] }, /^NEEDS_HUMAN/],
  ['a review after the push', { reviews: [review('a[bot]', 'COMMENTED', 'old', 1)] }, /^merge/],
  ['a clean comment', comment(`${CLEAN.toUpperCase()} \`abcdef1\``), /^merge/],
  ['a clean comment on another head', comment(`${CLEAN} abcdef2`), /^NEEDS_HUMAN/],
  ['too little of the head', comment(`${CLEAN} abcdef`), /^NEEDS_HUMAN/],
  ["a person's clean comment", comment(`${CLEAN} abcdef1`, 'ada'), /^NEEDS_HUMAN/],
  ['the pattern is off', { ...comment(`${CLEAN} abcdef1`), land: { cleanReviewCommentPattern: '' } }, /^NEEDS_HUMAN/],
  ['changes are requested', { pr: { reviewDecision: 'CHANGES_REQUESTED' } }, /^NEEDS_HUMAN.*changes/],
  ['approved', { land: APPROVE, pr: { reviewDecision: 'APPROVED' }, ...EARLY }, /^merge/],
  ['not yet approved', { land: APPROVE, ...EARLY }, /^AWAITING_REVIEW/],
  ['never approved', { land: APPROVE }, /^NEEDS_HUMAN.*not approved/],
  ['the named reviewer passed it', { land: { reviewSignal: 'critic' }, ...EARLY }, /^merge/],
  ['and then did not', { land: { reviewSignal: 'ada' }, reviews: [review('ada', 'APPROVED'), review('ada', 'DISMISSED')] }, /^NEEDS_HUMAN.*ada/],
  ['a draft that no bot saw', TRIGGER, /^trigger-review/],
  ['one trigger for a head', { ...TRIGGER, record: { triggerSha: HEAD } }, /^AWAITING_REVIEW/],
  ['no trigger once ready', { ...TRIGGER, pr: {} }, /^AWAITING_REVIEW/],
  ['only a person is missing', { land: ASK, pr: REQUIRED, record: PUSHED }, /^request-reviewers/],
  ['silence, and a required review', { land: { requestReviewers: 'ada' }, pr: REQUIRED }, /^request-reviewers/],
  ['a bot is missing too', { land: { requestReviewers: 'ada' }, pr: REQUIRED, reviews: [] }, /^NEEDS_HUMAN/],
  ['one request for a head', { land: ASK, record: { reviewRequestSha: HEAD }, ...EARLY }, /^AWAITING_REVIEW/],
  ['our push dismissed the approval', { land: APPROVE, pr: REQUIRED, record: PUSHED }, /^label/],
  ["another's push did", { land: APPROVE, pr: REQUIRED, record: { ...PUSHED, land_pushed_sha: 'old' } }, /^NEEDS_HUMAN/],
  ['mergeability is unknown', { pr: { mergeStateStatus: 'UNKNOWN' } }, /^RESOLVING/],
  ['behind', { pr: { mergeStateStatus: 'BEHIND' } }, /^catch-up/],
  ['in conflict', { pr: { mergeStateStatus: 'DIRTY' } }, /^catch-up/],
];

test.each(CASES)('decision: %s', (_, given, expected) => expect(decide(given)).toMatch(expected));

test.each<[PullRequest['state'][], unknown]>([
  [[], undefined],
  [['CLOSED'], undefined],
  [['CLOSED', 'OPEN'], expect.objectContaining({ url: '1' })],
  [['MERGED', 'MERGED'], expect.objectContaining({ url: '1' })],
  [['OPEN', 'OPEN'], '0 and 1 are both open'],
  [['MERGED', 'OPEN'], '1 is open on the branch of the merged 0'],
  [Array<'CLOSED'>(100).fill('CLOSED'), expect.stringContaining('100 or more')],
])('discovery %#', (states, expected) => {
  const prs = states.map((state, index) => ({ state, url: `${index}`, mergedAt: `${index}` }));
  expect(choosePr(prs)).toEqual(expected);
});

test.each<[Thread[], string]>([
  [[thread('a', true)], 'RESOLVED 1 1 0'],
  [[ANSWERED], 'PENDING 1 0 0'],
  [[thread('a', true), thread('new')], 'NEEDS_HUMAN 2 1 1'],
])('resolve-pr verdict %#', (after, expected) => {
  const old = thread('old', true);
  const { verdict, fields } = judgeThreads([old, thread('a')], [old, ...after]);
  expect([verdict, ...Object.values(fields)].join(' ')).toBe(expected);
});

test('verdicts are ranked worst first', () => {
  const order: LandVerdict[] = [
    'NEEDS_HUMAN',
    'BLOCKED',
    'FIXING_CI',
    'RESOLVING',
    'AWAITING_REVIEW',
    'QUEUED',
    'RELEASED',
    'MERGED',
  ];
  const results = order.map((verdict) => ({ verdict, why: '' }));
  expect(worstFirst(results.toReversed())).toEqual(results);
});

test.each([{ ciFixBudget: 'many' }, { cleanReviewCommentPattern: '(' }, { patienceMinutes: -1 }])(
  'the setting %j is refused by name',
  (land) => expect(() => settingsWith(land)).toThrow(`land.${Object.keys(land).join()} cannot`),
);
