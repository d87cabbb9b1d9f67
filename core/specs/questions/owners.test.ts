import { expect, test } from 'vitest';
import { projectOf } from '../../../test/support/findings';
import { parseFixture } from '../../../test/support/fixture';
import { anchor, LAMP, SPEC } from '../../../test/support/lamp';
import { planAnswer } from '../../dialects/flow/question-plans';
import { inboxOf } from '../../inbox/inbox';
import { waitingOf } from '../../inbox/waiting';
import { inboxView } from '../../views/inbox';
import { requireSpec } from '../lookup';
import { holdsOf } from '../readiness';

const open = (text: string) => projectOf(new Map([...parseFixture(LAMP).files, [SPEC, text]]));
const TAX = '- **Show tax apart?** Leaning\n  yes. *(owner: product)*\n';

test.for(['\n', '\r\n'])('tagged bullets are listed under their role, with %j', (end) => {
  const project = open(
    `## Notes\n- Not asked. (owner: legal)\n## Open Questions\n${TAX}- Which bulb? _(Owner: Design)_
- Round up? (owner: Product) ${anchor('a1', 'open')}
- Settled? (owner: product) ${anchor('a2', 'answered')}
- [x] Ticked? (owner: product)
- Untagged?
- Hidden? <!-- (owner: legal) -->
\`\`\`
- Sample? *(owner: legal)*
\`\`\`
`.replaceAll('\n', end),
  );
  expect(
    inboxView(project).map(({ label, children }) => [label, children?.().map((row) => row.label)]),
  ).toEqual([
    ['For product', ['Round up?', '**Show tax apart?** Leaning yes.']],
    ['For design', ['Which bulb?']],
  ]);
  expect(waitingOf(project).length).toBe(3);
});

test('a tag alone parks nothing', () => {
  expect(holdsOf(requireSpec(open(`## Open Questions\n${TAX}`), 'fn-1'))).toEqual([]);
});

test.for([
  ['', '## Decision Context\n\nDECISION\n\n'],
  ['## Decision Context\n\n- Earlier.\n\n', '## Decision Context\n\n- Earlier.\nDECISION\n\n'],
])('an answer moves the bullet to Decision Context, after %j', ([before = '', after = '']) => {
  const rest = '- Which bulb? *(owner: design)*\n\n## Goal log\n';
  const project = open(`# Lamp\n\n${before}## Open Questions\n\n${TAX}${rest}`);
  const [tax, bulb] = inboxOf(project);
  const { writes } = planAnswer(requireSpec(project, 'fn-1'), {
    id: tax?.id ?? '',
    answer: 'Yes.',
  });
  const text = writes[0]?.after ?? '';
  expect(text).toBe(
    `# Lamp\n\n${after.replace('DECISION', `${TAX}  **Answer:** Yes.`)}## Open Questions\n\n${rest}`,
  );
  expect(inboxOf(open(text)).map(({ id }) => id)).toEqual([bulb?.id]);
});
