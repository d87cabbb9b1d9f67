import { expect, test } from 'vitest';
import { findLastVerdict } from './verdict-line';

test.for([
  [
    'PILOT_VERDICT=ADVANCED spec=fn-1 stage=work reason="said "ok" to spec=fn-9"',
    'pilot ADVANCED',
    { spec: 'fn-1', stage: 'work', reason: 'said "ok" to spec=fn-9' },
  ],
  ['PILOT_VERDICT=NO_WORK spec=- stage=- reason=""', 'pilot NO_WORK', {}],
  [
    '`PILOT_VERDICT=ASKED fn-1 (2)`',
    'pilot ASKED',
    { spec: 'fn-1', stage: 'ask', reason: '2 open' },
  ],
  [
    'PILOT_VERDICT=BLOCKED fn-2 by fn-1\r\n',
    'pilot BLOCKED',
    { spec: 'fn-2', reason: 'blocked by fn-1' },
  ],
  [
    '**PILOT_VERDICT=TRIAGED WOR-1 needs-spec**',
    'pilot TRIAGED',
    { spec: 'WOR-1', stage: 'triage', reason: 'needs-spec' },
  ],
  [
    '\u001b[1mLAND_VERDICT=MERGED prs=1 pr=https://x.invalid/1?a=b\u001b[0m',
    'land MERGED',
    { prs: '1', pr: 'https://x.invalid/1?a=b' },
  ],
  [
    'LAND_VERDICT=NO_WORK\nRESOLVE_PR_VERDICT=PENDING threads=3 fixed=2 needs_human=0\nBye.',
    'resolve-pr PENDING',
    { threads: '3', fixed: '2', needs_human: '0' },
  ],
] as const)('%j', ([transcript, name, fields]) => {
  const [loop, verdict] = name.split(' ');
  expect(findLastVerdict(transcript)).toEqual({ loop, verdict, fields });
});

test.for([
  'End with PILOT_VERDICT=ADVANCED please',
  'PILOT_VERDICT=<V> spec=<id|->',
  'PILOT_VERDICT=BLOCKED <id> by <dep>',
  'MY_VERDICT=MERGED',
])('%j is no verdict', (line) => {
  expect(findLastVerdict(line)).toBeUndefined();
});

test.for([
  ['PILOT_VERDICT=GOAL_MET spec=fn-4 stage=capture', 'pilot', 'GOAL_MET'],
  ['LAND_VERDICT=QUEUED prs=1', 'land', 'QUEUED'],
  ['PILOT_VERDICT=PARKED_FOR_NOW', 'pilot', 'PARKED_FOR_NOW'],
])('%j is read as written, and an earlier verdict does not stand in', ([line, loop, verdict]) => {
  expect(findLastVerdict(`PILOT_VERDICT=ADVANCED\n${line}`)).toMatchObject({ loop, verdict });
});

test("in a stream of JSON events, only the agent's answer is read", () => {
  const events = [
    { type: 'result', result: 'Done.\nLAND_VERDICT=MERGED' },
    { item: { type: 'command_execution', text: 'LAND_VERDICT=BLOCKED' } },
  ];
  expect(findLastVerdict(events.map((event) => JSON.stringify(event)).join('\n'))?.verdict).toBe(
    'MERGED',
  );
});
