import { describe, expect, test } from 'vitest';
import { expectFindings, projectOf } from '../../../test/support/findings';
import { slice } from '../../base/text';

type Files = Record<string, string>;

/** Reads a spec, and checks that CRLF, trailing spaces and no-break spaces change nothing. */
function read(files: Files) {
  const [clean, ...others] = [
    (text: string) => text,
    (text: string) => text.replaceAll('\n', '\r\n'),
    (text: string) => text.replaceAll('\n', '  \n'),
    (text: string) => text.replace(/^[-\d_#].*/gm, (line) => line.replaceAll(' ', '\u00a0')),
  ].map((vary) => {
    const texts = Object.entries(files).map(
      ([name, text]) => [`.kiro/specs/cart/${name}.md`, vary(text)] as const,
    );
    const spec = projectOf(texts).spec('cart') ?? expect.unreachable();
    return {
      title: spec.title,
      status: spec.status,
      ids: spec.criteria.all.map(({ id }) => id).join(' '),
      texts: spec.criteria.all.map(({ text }) => text),
      links: spec.links.map(
        ({ file, span, isLoose }) => slice(file.text, span) + (isLoose ? '?' : ''),
      ),
      tasks: spec.tasks.map((task) => ({
        key: task.entry?.key,
        status: task.progress.status,
        cites: task.satisfies.join(' '),
        isOptional: task.entry?.isOptional,
        waitsFor: task.edges.map(({ target }) => target?.id),
        reason: task.blockedReason,
      })),
    };
  });
  for (const other of others) expect(other).toEqual(clean);
  return clean ?? expect.unreachable();
}

const TWO = '### Requirement 1\n1. A\n2. B\n3. C\n### Requirement 2\n1. D\n2. E\n';

describe('criteria', () => {
  test.for([
    ['### Requirement 2: Cart', 'Acceptance Criteria'],
    ['### 需求 2：购物车', '验收标准'],
    ['### 要件2: カート', '受け入れ基準'],
    ['### 要件 2:', '受け入れ条件'],
    ['### Requisito 2: Carrito', 'Criterios de Aceptación'],
    ['### 2. Cart', 'Acceptance Criteria'],
    ['### Vereiste 2', 'Voorwaarden'],
  ])('under %s and %s', ([heading, list]) => {
    const requirements = `${heading}\n\nA story.\n\n#### ${list}\n\n1. A\n2. B\n`;
    expect(read({ requirements }).ids).toBe('2.1 2.2');
  });

  test.for([
    ['as typed', '1. A\n3. B\n10. C', '4.1 4.3 4.10'],
    ['all typed as 1', '1. A\n1. B\n1. C', '4.1 4.2 4.3'],
    ['with whole ids', '4.1. A\n4.2 B', '4.1 4.2'],
    ['with parts', '1. A\n   1. part\n   - more\n2. B', '4.1 4.2'],
    ['with a wrapped number', '1. A within\n4.5 seconds\n2. B', '4.1 4.2'],
    ['with a fence and a comment', '1. A\n```\n2. no\n```\n<!--\n3. no\n-->\n2. B', '4.1 4.2'],
    ['in three levels', '#### Acceptance\n##### 4.1 X\n1. A\n##### 4.2\n1. B', '4.1.1 4.2.1'],
    ['in three levels, directly', '#### 4.1 X\n1. A\n#### 4.2 Y\n1. B', '4.1.1 4.2.1'],
    ['beside notes', '#### Notes\n1. no\n2. no\n#### Acceptance Criteria\n1. A', '4.1'],
  ])('%s', ([, list, ids]) => {
    const requirements = `# Requirements 2026\n### Requirement 4\n${list}\n`;
    expect(read({ requirements }).ids).toBe(ids);
  });

  test('a decision log has none', () => {
    expect(read({ requirements: '### 1. Use SQLite\n1. It is small\n' }).ids).toBe('');
  });

  test.for(['bugfix', 'requirements'])(
    'section 1 of a bugfix spec in %s.md needs no task',
    (name) => {
      expectFindings(`
      === .kiro/specs/crash/${name}.md
      ### Current Behavior (Defect)
      1.1 WHEN the cart is empty THEN it crashes
      ### Expected Behavior (Correct)
      2.1 WHEN the cart is empty THEN it says so
      #### On a phone
      2.2 WHEN it is narrow THEN it wraps
      ### Unchanged Behavior (Regression Prevention)
      3.1 WHEN it has items THEN it lists them
      ^^^ rid-uncovered
      === .kiro/specs/crash/tasks.md
      - [ ] 1. Fix it
        - _Requirements: 2.1, 2.2_`);
    },
  );
});

describe('citations', () => {
  test.for([
    ['_Requirements: 1.1, 2.2_', '1.1 2.2'],
    ['_Requirements:_ 1.1', '1.1'],
    ['**Validates: Requirements 1.2**', '1.2'],
    ['_需求: 1.1、2.1（备注 1.3）_', '1.1 2.1'],
    ['_Requisitos: 1.1 y 1.3_', '1.1 1.3'],
    ['関連: Task 1.2, Requirement 1.1', '1.1'],
    ['_Requirements: Requirement 2_', '2.1 2.2'],
    ['_Requirements: 2.x, 1.1_', '2.1 2.2 1.1'],
    ['_Requirements: 1.2–2.1_', '1.2 1.3 2.1'],
    ['_Requirements: 1.1-3_', '1.1 1.2 1.3'],
    ['_Requirements: 1-2_', '1.1 1.2 1.3 2.1 2.2'],
    ['_Requirements: 1.2.1_', '1.2'],
    ['_Requirements: NFR-1, 2.2_', '2.2'],
    ['_Requirements: 1.1, the UI, 2.2_', '1.1 2.2'],
    ...['All', 'Todos', '所有', '全要件', 'すべて'].map((all) => [
      `_Requirements: ${all}_`,
      '1.1 1.2 1.3 2.1 2.2',
    ]),
    ['_Requirements: 1.10_', ''],
    ['_Requirements: Design Migration Strategy Phase 2_', ''],
    ['_Requirements: N/A (see 1.1, 1.2)_', ''],
  ])('%s', ([line, cites]) => {
    const { tasks } = read({ requirements: TWO, tasks: `- [ ] 1. Do\n  - ${line}\n` });
    expect(tasks[0]?.cites).toBe(cites);
  });

  test('those in a sentence are loose', () => {
    const tasks =
      '- [ ] 1. Do (Requirement 7.1) _Requirements: 7.2_\n  - Requirement: 2.5 seconds at most\n';
    expect(read({ requirements: TWO, tasks }).links).toEqual(['7.1?', '7.2', '2.5?']);
  });

  test('a subheading can be cited whole', () => {
    const requirements = '### Requirement 4\n#### 4.1\n1. A\n2. B\n';
    const tasks = '- [ ] 1. Do\n  - _Requirements: 4.1_\n';
    expect(read({ requirements, tasks }).tasks[0]?.cites).toBe('4.1.1 4.1.2');
  });
});

describe('tasks', () => {
  test('a spec is done without its optional tasks, its parents and its checklists', () => {
    const { tasks, status } = read({
      tasks: `- [ ] 1. Parent
- [x  ] 1.1 (P) Done
  - [ ] 1. A step
- [ ]* 1.2 A
- [ ]\\* 1.3 B
- [ ] 1.4* C
- [ ] 3 retries work
- [ ] Looks right
`,
    });
    expect(tasks.map(({ key, isOptional }) => `${key}${isOptional ? '*' : ''}`).join(' ')).toBe(
      '1 1.1 1.2* 1.3* 1.4*',
    );
    expect(status).toBe('done');
  });

  test("cc-sdd's dependencies and blocks are read", () => {
    const { tasks } = read({
      tasks: `- [x] 1. A
  - _Blocked: once_
- [-] 2. B
  - _Depends: 2 more servers_
- [ ] 3. C
  - _Depends on: 1 (first), 2_
  - _Blocked: no key yet_
`,
    });
    expect(tasks).toMatchObject([
      { status: 'done', reason: undefined },
      { status: 'in_progress', waitsFor: [] },
      { status: 'blocked', reason: 'no key yet', waitsFor: ['cart.1', 'cart.2'] },
    ]);
  });
});

test.for([
  ['# Requirements: The cart', 'The cart'],
  ['# The cart - Requirements Document', 'The cart'],
  ['# 需求文档：购物车', '购物车'],
  ['# The cart', 'The cart'],
  ['# Requirements Document', 'cart'],
])('the title of %s', ([heading, title]) => {
  expect(read({ requirements: `${heading}\n` }).title).toBe(title);
});

test('huge and repetitive files are read', () => {
  const many = (text: string) => text.repeat(20_000);
  const { ids, tasks } = read({
    requirements: `### Requirement 1\n${many('#### x\n')}#### Acceptance\n1. A${many(' ')}\n${many('\n')}`,
    tasks: `- [ ] 1. A${many(' ')}\n${many('_Requirements: (')}\n${many('_Depends: ')}\n${many(' \n')}`,
  });
  expect([ids, tasks.length]).toEqual(['1.1', 1]);
});
