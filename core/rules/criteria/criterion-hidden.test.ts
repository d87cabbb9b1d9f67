import { expect, test } from 'vitest';
import { expectFindings, expectFix, projectOf } from '../../../test/support/findings';
import { applyEdits } from '../../base/edits';
import { slice } from '../../base/text';
import { criteriaOf } from '../../specs/criteria/criteria';
import { SourceFile } from '../../workspace/source-file';
import { reportsOf } from '../engine/check';

const START = '## Acceptance Criteria\n- **R1:** On.\n';
const R2 = '- **R2:** Dims.\n';
const FENCE = '```';

function reportsIn(text: string) {
  const spec = projectOf([['.flow/specs/fn-1-lamp.md', text]]).spec('fn-1-lamp');
  return spec ? reportsOf(spec, ['criterion-hidden']) : expect.unreachable();
}

const CAUSES = [
  ['## Notes', `${START}## Notes\n${R2}`],
  ['# Power', `${START}# Power\n${R2}`],
  ['##', `${START}##\n${R2}`],
  ['Power\n---', `${START}\nPower\n---\n${R2}`],
  ['## Lamp', `## Acceptance\n## Lamp\n- **R1:** On.\n${R2}`],
  ['```sh', `${START}${FENCE}sh\n## warm up\nlamp on\n\n${R2}`],
  ['~~~', `${START}~~~\n${R2}`],
  ['````', `${START}\`${FENCE}\nlamp on\n${FENCE}\n${R2}`],
  ['```sh', `${START}${FENCE}sh\nlamp on\n${R2}## Commands\n${FENCE}sh\nmake\n${FENCE}\n`],
  ['```sh', `${START}${FENCE}sh\nlamp on\n${R2}## Commands\n${FENCE}\nmake\n${FENCE}\n`],
  ['```sh', `## Goal\n${FENCE}sh\nlamp on\n\n${START}${R2}`],
  ['<!-- ask Ann', `${START}<!-- ask Ann\n${R2}`],
  ['<!-- ask Ann', `${START}<!-- ask Ann\n${R2}## Boundaries\n<!-- What is out? -->\n`],
  ['<!-- who?', `## Goal\n<!-- who?\n\n${START}${R2}`],
] as const;

test.for(['\n', '\r\n'].flatMap((end) => CAUSES.map((row) => [...row, end] as const)))(
  '%j is the cause in %j, and the fix brings R2 back (%j)',
  ([cause, source, end]) => {
    const text = source.replaceAll('\n', end);
    const reports = reportsIn(text);
    expect(reports.map(({ span }) => slice(text, span))).toEqual([cause.replace('\n', end)]);
    const [change] = reports[0]?.fixes?.()[0]?.changes ?? [];
    const fixed = applyEdits(text, change && 'edits' in change ? change.edits : []);
    expect(criteriaOf(SourceFile.of('spec.md', fixed)).byId.get('R2')?.text).toBe('Dims.');
    expect(reportsIn(fixed)).toEqual([]);
  },
);

test.for([
  '## Notes\n- **R1:** was hard to word.\n',
  '## Notes\n- **R1:** Also by remote.\n- **R2:** Fire.\n',
  '## Notes\n- **R2 scope widened:** by remote too.\n',
  '## Notes\n- R2: also by remote.\n',
  '## Notes\n- **R2:** was cut in review.\n',
  '## Notes\n- **R2-R4:** come later.\n',
  `## Risks\n${R2}`,
  `## Deferred\n${R2}`,
  '## Boundaries\n## References\n- **R17:** Link, never copy.\n',
  `${FENCE}\n${R2}${FENCE}\n`,
  `${FENCE}\n${R2}${FENCE}\n## Commands\n${FENCE}sh\nmake\n`,
  `${FENCE}yaml\n- on\n`,
  `<!--\n${R2}-->\n`,
])('%j hides nothing', (rest) => {
  expect(reportsIn(START + rest)).toEqual([]);
});

test('unnumbered criteria can be swallowed too', () => {
  expect(reportsIn('## Acceptance\n- [ ] On.\n<!-- ask\n- [ ] Dims.\n')).toMatchObject([
    { message: expect.stringContaining('1 unnumbered criterion is not read') as string },
  ]);
});

test('a criterion added at the end of the file is marked itself, with no fix', () => {
  const [finding] = expectFindings(`
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** On.
    ## Boundaries
    ## Open Questions
    - **R2:** Dims.
    #   ^^ criterion-hidden`);
  expect(finding?.fixes?.()).toEqual([]);
});

test('several stray headings are fixed from the top', () => {
  const spec = (power: string) => `
    === specs/fn-1-lamp.md
    ## Acceptance Criteria
    - **R1:** On.
    ${power}
    - **R2:** Charges.
    ## Dial
    ^^^^^^^ criterion-hidden
    - **R3:** Dims.`;
  expectFix(
    spec('## Power\n    ^^^^^^^^ criterion-hidden'),
    'Keep what follows among the criteria',
    spec('### Power'),
  );
});
