import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../core/base/edits';
import { cycleFinder } from '../../core/base/graph';
import { lineAround, Lines, slice, type Span } from '../../core/base/text';
import { AgentFailure } from '../../core/evidence/agents/ask';
import { readReport } from '../../core/evidence/review/answer';
import { parseForRewrite, renderFlowJson } from '../../core/formats/flow-json';
import { addEntry, removeEntry } from '../../core/formats/frontmatter';
import { findCycle } from '../../core/knowledge/cycles';
import { parseManifest } from '../../core/knowledge/manifest';
import { topicFields, withFields } from '../../core/knowledge/topic-file';
import { findLastVerdict, renderVerdictLine } from '../../core/loop-state/verdict-line';
import { parseToolCall } from '../../core/runs/hosts/hook-payload';
import { criteriaOf } from '../../core/specs/criteria/criteria';
import { termsOf } from '../../core/knowledge/glossary/glossary';
import { MemoryEntry, renderEntry } from '../../core/knowledge/memory/memory';
import { mentionsOf } from '../../core/specs/citations/mentions';
import { questionsOf } from '../../core/specs/questions/questions';
import { doneSummary, linksOf, writtenEvidence } from '../../core/specs/task-body';
import { listedPathsOf } from '../../core/specs/task-paths';
import { parseComment, renderAnswer } from '../../core/trackers/sync/comment-markers';
import { mergeBodies } from '../../core/trackers/sync/merge';
import { parseBody, projectionOf, renderUnits, saysTheSame } from '../../core/trackers/sync/units';
import { SourceFile } from '../../core/workspace/source-file';
import { anchor } from '../support/lamp';

const RUNS = { seed: 20_260_102, numRuns: 200 };

/** fast-check would take a value that `check` returns for its verdict. */
function holds<T>(values: fc.Arbitrary<T>, check: (value: T) => void): void {
  fc.assert(
    fc.property(values, (value) => {
      check(value);
    }),
    RUNS,
  );
}

const joined = (pieces: readonly string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((all) => all.join(''));

const MARKS = [...Array.from('*_`~[](){}<>|#-:,"\'\\? \t.'), '\u00a0', '😀', '語', 'a', 'b c', '1'];
const LINES = [
  ...['## Acceptance Criteria', '## Open Questions', '## Done summary', '## Evidence', '## Loan'],
  ...['## Sync Log', '- **R1:** One', '- R2: Two', '**R3:** Three [user]', '  - R4', '1. ', '> '],
  ...['```', '<!--', '-->', '---', '===', '| Req | Task |\n|-|-|', '| R1 | no task |', 'R1-R3'],
  ...[`- Why? ${anchor('a', 'open')}`, anchor('b', 'answered'), '<!-- flow-next:answer id=a'],
  ...['Answer: yes', '**Files:** `a/b.ts`, c.ts:1', 'Touches: [a/*]', '_Avoid_: rental, hire'],
  ...['satisfies: [R1, R2]', 'requires:', '- Commits: abcdef1', 'fn-1.2', '<!-- scope: x -->'],
];
const markdown = joined(
  [...MARKS, '\n', '\n\n', ...LINES, ...LINES.map((line) => `\n${line}\n`)],
  30,
);
const words = joined(MARKS, 10);
const fileOf = (text: string) => SourceFile.of('.flow/specs/fn-1-a.md', text);

function isOrdered(spans: readonly Span[], { length }: string): boolean {
  const offsets = [0, ...spans.flatMap(({ start, end }) => [start, end]), length];
  return offsets.every((offset, index) => offset >= (offsets[index - 1] ?? 0));
}

test('what is found in Markdown lies inside it, in order, and is what the span says', () => {
  holds(markdown, (text) => {
    const file = fileOf(text);
    const { all } = criteriaOf(file);
    const terms = termsOf(file);
    const lists = [
      file.outline.blocks,
      file.literals,
      mentionsOf(file),
      all.map(({ span }) => span),
      terms.map(({ span }) => span),
    ];
    expect(lists.map((spans) => isOrdered(spans, text))).not.toContain(false);
    for (const { id, idSpan } of all)
      expect(slice(text, idSpan).toLowerCase()).toBe(id.toLowerCase());
    for (const { id, idSpan } of questionsOf(file).markers)
      if (id) expect(slice(text, idSpan)).toBe(id);
    for (const listed of listedPathsOf(file)) expect(slice(text, listed)).toContain(listed.path);
  });
});

test('line endings change nothing that is read', () => {
  const read = (text: string) => {
    const file = fileOf(text);
    const { id, summary, dependsOn } = topicFields(file);
    return {
      criteria: criteriaOf(file).all.map(({ id, text, retired }) => [id, text, retired]),
      questions: questionsOf(file).questions.map((each) => [each.status, each.text, each.answer]),
      terms: termsOf(file).map(({ definition, avoid }) => [definition, avoid]),
      satisfies: linksOf(file).satisfies?.entries.map(({ text }) => text),
      task: [doneSummary(file), writtenEvidence(file), listedPathsOf(file).length],
      topic: [id?.text, summary, dependsOn.length],
      projection: projectionOf(text),
    };
  };
  holds(markdown, (text) => expect(read(text.replaceAll('\n', '\r\n'))).toEqual(read(text)));
});

test('a scope comment leaves no blank line in the issue, whatever the line endings', () => {
  expect(projectionOf('a\r\n<!-- scope: x -->\r\nb')).toBe('a\nb');
});

test('a line is the same by its number as by an offset in it', () => {
  holds(joined(['a', '\r', '\n'], 12), (text) => {
    const lines = new Lines(text);
    for (const { index } of text.matchAll(/^(?<!\r(?=\n))/gm))
      expect(lines.span(lines.positionAt(index).line)).toEqual(lineAround(text, index));
  });
});

test('an id that is added to a list is read back, and so is what is left after a removal', () => {
  const field = fc.constantFrom(
    ...['', 'satisfies:', 'satisfies: []', 'satisfies: [R1, "R2"] # R8', 'satisfies: R1, R2'],
    ...['satisfies:\n  - R1\n  - R2 # why', 'satisfies: [\n  R1,\n  R2,\n]', 'satisfies: null'],
  );
  const listed = (text: string) => linksOf(fileOf(text)).satisfies;
  const ids = (text: string) => listed(text)?.entries.map((entry) => entry.text) ?? [];
  holds(fc.tuple(field, words, markdown), ([written, title, body]) => {
    const before = `---\ntitle: ${title}\n${written}\nrequires: [.1]\n---\n${body}`;
    const after = applyEdits(before, [addEntry(before, 'satisfies', 'R9')]);
    expect(ids(after)).toEqual([...ids(before), 'R9']);
    const now = listed(after);
    for (const [index, entry] of now?.entries.entries() ?? [])
      expect(ids(applyEdits(after, now ? [removeEntry(after, now, entry)] : []))).toEqual(
        ids(after).toSpliced(index, 1),
      );
  });
});

test('the fields of a memory entry and of a topic are read as they were written', () => {
  const text = fc.oneof(words, fc.string({ unit: 'binary' })).filter((each) => each !== '');
  holds(fc.tuple(text, fc.array(text), markdown), ([title, tags, body]) => {
    const entry = new MemoryEntry('bug/ui/a', renderEntry({ title, tags }, body));
    expect([entry.fields, entry.body]).toEqual([{ title, tags }, body.trim()]);
    const topic = topicFields(fileOf(withFields(`---\nid: a\n---\n${body}`, { summary: title })));
    expect([topic.id?.text, topic.summary, topic.body]).toEqual(['a', title, body.trim()]);
  });
});

test('a manifest that is cut anywhere is readable or says why not, and its names are in place', () => {
  const whole = JSON.stringify({
    topicPaths: { a: 'a.md', b: 'b.md' },
    topicDependencies: { a: ['b'] },
    taskToTopicRules: [{ task: 't', matcherId: 'm', matcherPath: 'm.json', topics: ['a'] }],
  });
  const piece = joined([...Array.from('[]{},:" 1'), 'null', '"topicPaths"', '//'], 3);
  holds(fc.tuple(fc.nat(whole.length), fc.nat(20), piece), ([at, cut, added]) => {
    const text = whole.slice(0, at) + added + whole.slice(at + cut);
    const { readable, problems, topics } = parseManifest(SourceFile.of('m.json', text));
    expect(readable || problems.length > 0).toBe(true);
    expect(problems.map(({ span }) => isOrdered([span], text))).not.toContain(false);
    if (readable) for (const { id } of topics) expect(slice(text, id.span)).toBe(id.text);
  });
});

test('a sidecar that is rewritten says the same', () => {
  holds(fc.json(), (json) => {
    const text = `{"a": ${json}}`;
    expect(JSON.parse(renderFlowJson(parseForRewrite(text)))).toEqual(JSON.parse(text));
  });
});

test('a node has dependents that close a cycle exactly when it lies on one', () => {
  const node = fc.constantFrom(...Array.from('abcdefg'));
  holds(fc.array(fc.tuple(node, node), { maxLength: 14, size: 'max' }), (edges) => {
    const targetsOf = (id: string) => edges.flatMap(([from, to]) => (from === id ? to : []));
    const closing = cycleFinder(targetsOf);
    for (const [id] of edges) {
      const last = findCycle(id, targetsOf)?.at(-1);
      if (last) expect(closing(id)).toContain(last);
      else expect(closing(id)).toEqual([]);
    }
  });
});

test('no reason changes the verdict or the spec of its line', () => {
  const reason = joined([...MARKS, '\n', ' spec=fn-9', 'PILOT_VERDICT=ADVANCED', ' pr=<a'], 8);
  holds(fc.tuple(markdown, reason), ([chatter, reason]) => {
    const verdict = { loop: 'pilot', verdict: 'BLOCKED', fields: { spec: 'fn-1' } };
    const line = renderVerdictLine({ ...verdict, fields: { spec: 'fn-1', reason } });
    expect(findLastVerdict(`${chatter}\n${line}\n`)).toMatchObject(verdict);
  });
});

test('a reason may quote a placeholder', () => {
  expect(findLastVerdict('PILOT_VERDICT=BLOCKED spec=fn-1 reason="Give pr=<url>"')).toMatchObject({
    fields: { spec: 'fn-1', reason: 'Give pr=<url>' },
  });
});

test('a hook payload names its file whatever else it holds', () => {
  const others = fc.dictionary(
    fc.constantFrom('files', 'replacements', 'input', 'patch', 'path', 'content'),
    fc.jsonValue(),
  );
  holds(others, (input) => {
    const payload = { tool_name: 'Write', tool_input: { ...input, file_path: 'a.ts' } };
    expect(parseToolCall(JSON.stringify(payload)).targets).toContain('a.ts');
  });
});

test("a reviewer's answer is refused, or has a verdict that stands in it", () => {
  const report = ['<verdict>SHIP</verdict>', '<verdict>', '\n```json\n', '\n```\n', 'P1', '\n'];
  holds(joined([...report, '{"findings": []}', '{"findings": [1]}', '{', '`'], 10), (text) => {
    let verdict: unknown;
    try {
      verdict = readReport(text, []).verdict;
    } catch (error) {
      return expect(error).toBeInstanceOf(AgentFailure);
    }
    expect([verdict, text.includes('<verdict>SHIP</verdict>')]).toEqual(['SHIP', true]);
  });
});

test('units lose no byte, and an issue that nobody edited leaves the spec as it is', () => {
  holds(fc.tuple(markdown, markdown), ([base, edited]) => {
    const { frontmatter, parts, tail } = parseBody(`${base}\n`, 'flow');
    expect(frontmatter + renderUnits(parts.flatMap(({ units }) => units)) + tail).toBe(`${base}\n`);
    const tracker = projectionOf(base);
    expect(saysTheSame(tracker, `${tracker.replaceAll('\n', '\r\n')}\n`)).toBe(true);
    expect(mergeBodies({ baseFlow: base, baseTracker: tracker, flow: edited, tracker })).toEqual({
      text: edited,
      clashes: [],
    });
  });
});

test('a merge of any texts brings in no R-ID', () => {
  const ids = (text: string) => [...criteriaOf(fileOf(text)).byId.keys()];
  holds(fc.tuple(markdown, markdown), ([flow, added]) => {
    const baseTracker = projectionOf(flow);
    const { text } = mergeBodies({
      baseFlow: flow,
      baseTracker,
      flow,
      tracker: baseTracker + added,
    });
    expect(ids(flow)).toEqual(expect.arrayContaining(ids(text)));
  });
});

test('an answer that we post is read as that answer', () => {
  holds(markdown, (text) => {
    const body = renderAnswer('q1', `Yes ${text}`);
    expect(parseComment({ body, author: 'a', createdAt: '' })).toMatchObject({
      kind: 'answer',
      id: 'q1',
    });
  });
});
