import { expect, test } from 'vitest';
import { planCorrections, type Allowance } from './allowed';

const [SPEC, OWN, OTHER] = ['specs/fn-1-a.md', 'tasks/fn-1-a.1.md', 'tasks/fn-1-a.2.md'];
const TASK =
  '---\nsatisfies: [R1]\n---\n# Build\n\n## Description\nWrite it.\n\n**Touches:** [src/**]\n\n## Acceptance\n- [ ] It is there.\n\n## Done summary\nTBD\n\n## Evidence\n- Commits:\n';
const BODY = '# A\n\n## Acceptance Criteria\n- **R1:** It is on.\n';
const ASKED = '\n## Open Questions\n\n- Which bulb? <!-- flow-next:question id=a status=open -->\n';
const FILES: Record<string, string> = {
  [SPEC]: BODY,
  [OWN]: TASK,
  [OTHER]: TASK,
  'specs/fn-2-b.md': BODY + ASKED,
  'tasks/fn-1-a.1.json': '{"title": "Build", "updated_at": "1"}',
  'memory/old.md': 'Old.',
};
const WORKER: Allowance = { role: 'worker', task: 'fn-1-a.1' };

/** What becomes of one change: `kept`, or whether it counts as undone and the file's text. */
function judge(file: string, text: string | undefined, step = WORKER, ending = '\n') {
  const records = (files: Record<string, string | undefined>) =>
    new Map(
      Object.entries(files).flatMap(([name, content]) =>
        content === undefined
          ? []
          : [[`.flow/${name}`, Buffer.from(content.replaceAll('\n', ending))] as const],
      ),
    );
  const [correction] = planCorrections(records(FILES), records({ ...FILES, [file]: text }), step);
  return correction
    ? [correction.isUndo, correction.content?.toString().replaceAll(ending, '\n')]
    : 'kept';
}

test.for<[string, string, string]>([
  ['a ticked box', OWN, TASK.replace('[ ]', '[x]')],
  ['notes under their own heading', OWN, `${TASK}\n## Notes\nMind the fuse.\n`],
  ['a question', SPEC, BODY + ASKED],
  ['one more question', 'specs/fn-2-b.md', `${BODY + ASKED}- And where?\n`],
  ['a new memory', 'memory/new.md', 'New.'],
  ['a new spec', 'specs/fn-3-c.md', BODY],
  ['a new time stamp', 'tasks/fn-1-a.1.json', '{"title":"Build","updated_at":"2"}'],
])('%s is kept', ([, file, text]) => {
  for (const ending of ['\n', '\r\n']) expect(judge(file, text, WORKER, ending)).toBe('kept');
});

test.for<[string, string, string | undefined]>([
  ['a reworded criterion', SPEC, BODY.replace('is on', 'exists')],
  ['a new criterion', SPEC, `${BODY}- **R2:** More.\n`],
  ['an answer', 'specs/fn-2-b.md', BODY + ASKED.replace('=open', '=answered')],
  ['a question that hides what follows', SPEC, `${BODY + ASKED}\`\`\`\n`],
  ['a reworded step', OWN, TASK.replace('is there', 'may be')],
  ['an added step', OWN, TASK.replace('there.', 'there.\n- [ ] Or not.')],
  ['fewer criteria', OWN, TASK.replace('[R1]', '[]')],
  ['a wider scope', OWN, TASK.replace('Write it.', 'Write it.\n**Touches:** [**]')],
  ['evidence', OWN, TASK.replace('Commits:', 'Commits: abcdef1')],
  ["a note in another's task", OTHER, `${TASK}\n## Notes\nSkip it.\n`],
  ['a deleted task', OTHER, undefined],
  ['an emptied task', OWN, ''],
  ['a new task', 'tasks/fn-1-a.3.md', TASK],
  ['a damaged sidecar', 'tasks/fn-1-a.1.json', '{'],
  ['a receipt', 'review-receipts/impl-fn-1-a.1.json', '{}'],
  ['a deleted memory', 'memory/old.md', undefined],
])('%s is undone', ([, file, text]) => {
  for (const ending of ['\n', '\r\n'])
    expect(judge(file, text, WORKER, ending)).toEqual([true, FILES[file]]);
});

test('a note moves to where it asks for nothing, and outlives an undo beside it', () => {
  const noted = `${TASK}\n## Notes\n\nMind the fuse.\n`;
  for (const place of ['Write it.', 'TBD', '- Commits:'])
    expect(judge(OWN, TASK.replace(place, `${place}\nMind the fuse.`))).toEqual([false, noted]);
  expect(judge(OWN, noted.replace('is there', 'may be'))).toEqual([true, noted]);
  expect(judge(SPEC, BODY.replace('is on', 'exists') + ASKED)).toEqual([true, BODY + ASKED]);
});

test('a planner or reviewer adds no question, and only the worker of a task adds notes', () => {
  expect(judge(SPEC, BODY + ASKED, { role: 'reader' })).toEqual([true, BODY]);
  expect(judge(OWN, `${TASK}\n## Notes\nMine.\n`, { role: 'worker' })).toEqual([true, TASK]);
});
