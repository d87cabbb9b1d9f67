import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeBodies } from '../sync/merge';
import { inSpecForm, issueTextOf } from '../text/issue-text';
import { WIKI } from './markup';

test.for([
  ['## A *warm* room', 'h2. A _warm_ room'],
  ['**Bold**, ~~gone~~ and `a_b *c*`', '*Bold*, -gone- and {{a_b \\*c\\*}}'],
  ['- [ ] Dims. [user] [R2]', '* \\[ \\] Dims. \\[user\\] \\[R2\\]'],
  ['- a\n  wrapped\n  1. b\n- c', '* a\nwrapped\n*# b\n* c'],
  ['[Docs](https://example.test/a_b_)', '[Docs|https://example.test/a_b_]'],
  ['```python\nif (a) *b*;\n\n  c\n```', '{code:python}if (a) *b*;\n\n  c{code}'],
  ['| a | b |\n| --- | --- |\n| c \\| d | e |', '||a||b||\n|c ¦ d|e|'],
  ['a <!-- b --> <!-- c -->', 'a <! \u200b\\-- b --> <!-- c -->'],
  ['> Quoted', '{quote}Quoted{quote}'],
  ['snake_case, --flag, f(x) and {code}', 'snake_case, \\-\\-flag, f\\(x) and \\{\u200bcode\\}'],
  [
    '<!-- flow-next:question id=a1 status=open -->',
    '<!-- flow-next:question id=a1 status=open -->',
  ],
] as const)('%j is %j', ([markdown, wiki]) => {
  expect([WIKI.write(markdown), WIKI.read(wiki)]).toEqual([wiki, markdown]);
});

test.for([
  ['{panel:title=Note}\nMind it.\n{panel}', '> **Note**\n>\n> Mind it.'],
  ['Ask [~bob], {color:red}now{color}', 'Ask @bob, now'],
  ['!plan.png!', '![](plan.png)'],
  ['a <b> `c`\r\n1. d', 'a \\<b> \\`c\\`\n1\\. d'],
] as const)('what a person wrote as %j keeps its words', ([wiki, markdown]) => {
  expect(WIKI.read(wiki)).toBe(markdown);
});

const from = (list: string) => fc.constantFrom(...list.split(' '));
const PLAIN =
  'lamp 日本語 snake_case a-b --flag -x- +1+ [user] {x} {code} f(x) (y) :) :D 2^3^ ~a~ ??a?? !a.png! a|b h1. C:\\dir \\*a\\* \\_a\\_ \\` #7 50% a&b ' +
  '**bold** *slanted* ~~gone~~ `a_b` `{x}` `*` `a`s un**real**ly [docs](https://example.test/a_b) [file](docs/a.md) https://example.test/a';
/** Jira cannot tell these from something else, or has no form for them. */
const LOSSY =
  '__bold__ _slanted_ **a`b`c** <br> <!--note--> &amp; \\[a\\] [a](https://example.test"title") ![a](b.png) <https://example.test> [^1] ``a`b`` \\\\ * _ ` ¦';

function documents(word: fc.Arbitrary<string>, more: ((a: string, b: string) => string)[] = []) {
  const line = fc.array(word, { maxLength: 5 }).map((words) => words.join(' '));
  const shape = fc.constantFrom<(a: string, b: string) => string>(
    (a) => `### ${a}`,
    (a, b) => `${a}\n${b}`,
    (a, b) => `Steps\n\n- ${a}\n  - ${b}`,
    (a, b) => `Order\n\n1. ${a}\n   ${b}`,
    (a, b) => `Said\n\n> ${a}\n> ${b}`,
    (a, b) =>
      `| a | b |\n| --- | --- |\n| ${[a, b].map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`,
    (a, b) => `\`\`\`python\n${a}\n\n  ${b}\n\`\`\``,
    ...more,
  );
  return fc
    .array(fc.tuple(shape, line, line), { minLength: 1, maxLength: 5 })
    .map((blocks) =>
      blocks
        .map(([make, a, b], at) => make(`w${2 * at}x ${a}`.trim(), `w${2 * at + 1}x ${b}`.trim()))
        .join('\n\n'),
    );
}

test('Markdown that Jira has a form for comes back line for line', () => {
  fc.assert(
    fc.property(documents(from(PLAIN)), (markdown) => {
      // Neighbours with one emphasis are one span in Jira.
      const apart = markdown.replace(/(?<=[*~]) (?=[*~]|un\*)/g, ' and ');
      expect(WIKI.read(WIKI.write(apart)).split(/\n+/)).toEqual(apart.split(/\n+/));
    }),
    { seed: 17, numRuns: 300 },
  );
});

test('whatever the conversion loses, an edit in Jira changes its own word and no other byte', () => {
  const shapes = [
    (a: string, b: string) => `${a}\n===\n${b}`,
    (a: string, b: string) => `Loose\n\n* ${a}\n\n* ${b}`,
    (a: string, b: string) => `Counted\n\n3) ${a}\n4) ${b}`,
    (a: string, b: string) => `- ${a}\n  ~~~ts\n  ${b}\n  ~~~`,
    (a: string, b: string) => `<details>\n${a}\n\n    ${b}\n\n</details>`,
  ];
  fc.assert(
    fc.property(
      documents(from(`${PLAIN} ${LOSSY}`), shapes),
      fc.nat(),
      fc.boolean(),
      (text, at, isCloud) => {
        const flow = `# Lamp\n\n## Goal\n\n${text}\n\n## Acceptance Criteria\n\n- **R1:** It is __on__.\n`;
        const words = text.match(/w\d+x/g) ?? [];
        const word = words[at % words.length] ?? '';
        const edit = (body: string) => body.replace(word, `${word} new`);
        const baseTracker = issueTextOf(flow, WIKI);
        const tracker = isCloud ? WIKI.resave(edit(baseTracker)) : edit(baseTracker);
        expect(
          mergeBodies(inSpecForm({ baseFlow: flow, flow, baseTracker, tracker }, WIKI)),
        ).toEqual({
          text: edit(flow),
          clashes: [],
        });
      },
    ),
    { seed: 17, numRuns: 200 },
  );
});
