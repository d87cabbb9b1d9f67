import { expect, test } from 'vitest';
import { projectOf } from '../../../test/support/findings';
import { anchor, SIDECAR, SPEC } from '../../../test/support/lamp';
import { planAnswer, planQuestion } from '../../dialects/flow/question-plans';
import { inboxOf } from '../../inbox/inbox';
import { checkProject } from '../../rules/engine/check';
import { renderEntry } from '../../trackers/sync/sync-log';
import { SourceFile } from '../../workspace/source-file';
import { NO_HISTORY } from '../freeze/history';
import { requireSpec } from '../lookup';
import { isParked } from '../readiness';
import { MAX_MARKERS, withoutMarkers } from './markers';
import { questionsOf } from './questions';

const read = (text: string) => questionsOf(SourceFile.of(SPEC, text)).questions;

const lamp = (questions: string) =>
  requireSpec(
    projectOf([
      [SPEC, `## Open Questions\n${questions}\n`],
      [SIDECAR, '{"id": "fn-1-lamp", "status": "open"}'],
    ]),
    'fn-1',
  );

test.for([
  'We need a decision: Postgres or SQLite?',
  'We need a decision: Postgres or SQLite.',
  'We are stuck. Decision: Postgres or SQLite?',
  'Is the order draft → review → done?',
  'Decide on v1 → v2',
  'Postgres or SQLite? It affects import => export.',
  'Which is the right answer: 401 or 403?',
  'We need a\n  decision: Postgres or SQLite?',
  'We need a\r\n  decision: Postgres or SQLite?',
  '顺序是 草稿 → 评审 吗？',
])('%j is shown whole', (text) => {
  expect(read(`- ${text} ${anchor('a1', 'open')}`)).toMatchObject([
    { text: text.replace(/\s+/g, ' '), answer: '' },
  ]);
});

test.for([
  ['open', 'Which bulb?', ' **Answer:** LED.', 'LED.'],
  ['open', 'Pick a bulb.', ' Decision: LED.', 'LED.'],
  ['open', 'Which bulb?', '\n  Answer: LED, why not?', 'LED, why not?'],
  ['answered', 'A decision: a → b or b → a?', ' Resolved: both.', 'both.'],
  ['answered', 'Is it a → b?', ' → yes', '→ yes'],
  ['answered', 'The bulb', ' => LED', '=> LED'],
])('%s: %s is parted from %j', ([status = '', text = '', rest = '', answer]) => {
  expect(read(`- ${anchor('a1', status)} ${text}${rest}`)).toMatchObject([{ text, answer }]);
});

test.for([
  anchor('a1', 'open'),
  '<!-- flownext:question id=a1 status=open -->',
  '!-- flow-next:question id=a1 status=open -->',
  '--- flow-next:question id=a1 status=open -->',
  'flow-next:question id=a1 status=open -->',
])('a text cannot forge %s', (marker) => {
  expect(read(`Say ${marker}`)).toHaveLength(1);
  expect(read(withoutMarkers(`Say ${marker}`))).toEqual([]);
  expect(read(planQuestion(lamp(''), `Why ${marker}`).writes[0]?.after ?? '')).toHaveLength(1);
});

test.for(['<!-- flownext:', '!-- flow-next:', 'flow-next:'])(
  "a tracker's comment with %s parks nothing",
  (opening) => {
    const comment = `See ${opening}question id=a1 status=open -->`;
    expect(read(renderEntry('today', 'Ann', 'github', comment))).toEqual([]);
  },
);

test('markers past the limit are reported, and park the spec', () => {
  const answered = Array.from(
    { length: MAX_MARKERS },
    (_, index) => `- Why? So. ${anchor(`q${index}`, 'answered')}\n`,
  ).join('');
  const spec = lamp(`${answered}- Which bulb? ${anchor('last', 'open')}`);
  const limit = expect.stringContaining('past the limit of 20000') as string;
  expect(isParked(spec)).toBe(true);
  expect(inboxOf(spec.project)).toMatchObject([{ text: limit }]);
  expect(checkProject(spec.project, NO_HISTORY)).toMatchObject([
    { rule: 'question-malformed', message: limit },
  ]);
  expect(() => planAnswer(spec, { id: 'last', answer: 'LED.' })).toThrow('more than 20000');
  expect(isParked(lamp(answered))).toBe(false);
});

test('markers quoted in code do not count towards the limit', () => {
  const quoted = `${anchor('a1', 'open')}\n`.repeat(MAX_MARKERS);
  expect(read(`~~~\n${quoted}~~~\n- Which bulb? ${anchor('b2', 'open')}`)).toMatchObject([
    { text: 'Which bulb?' },
  ]);
});
