import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeBodies } from '../../core/trackers/sync/merge';
import { projectionOf } from '../../core/trackers/sync/units';
import { SPEC } from '../support/lamp';
import type { Fault } from './board';
import { LAMP, Mirror, VENDORS } from './mirror';

// Every edit writes a word that exists nowhere else. One that no person has since removed must survive.

const edit = fc.record({
  side: fc.constantFrom('flow', 'tracker'),
  how: fc.constantFrom('add', 'add', 'extend', 'replace', 'delete', 'section'),
  at: fc.nat(40),
});
type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;

class Words {
  readonly live = new Set<string>();
  private count = 0;

  constructor(private readonly isJira = false) {}

  fresh(): string {
    const word = `w${this.count++}x`;
    this.live.add(word);
    return word;
  }

  apply(text: string, { how, at }: Edit, isIssue = false): string {
    const [heading, bullet] = this.isJira && isIssue ? ['h2.', '*'] : ['##', '-'];
    const lines = text.split(/\r?\n/);
    const end = lines.findIndex((line) => line.startsWith('## Sync Log'));
    const places = lines.flatMap((line, index) =>
      /^(?!h\d\. )[^#<]/.test(line) && (end < 0 || index < end) ? [index] : [],
    );
    const index = places[at % places.length] ?? 0;
    const line = lines[index] ?? '';
    const isCriterion = /\*\*R|\[R1/.test(line);
    const isFree = /^[-*] /.test(line) && !isCriterion;
    if (how === 'extend') lines[index] = `${line} ${this.fresh()}`;
    else if (how === 'section')
      lines.splice(
        index + 1,
        0,
        ...(isCriterion ? [] : ['', `${heading} ${this.fresh()}`, '', `${bullet} ${this.fresh()}`]),
      );
    else if (how === 'add' || !isFree)
      lines.splice(index + 1, 0, `${bullet} a_b [${this.fresh()}]`);
    else {
      for (const word of line.match(/w\d+x/g) ?? []) this.live.delete(word);
      lines.splice(index, 1, ...(how === 'replace' ? [`${bullet} ${this.fresh()}`] : []));
    }
    return lines.join('\n');
  }

  lostFrom(text: string): string[] {
    return [...this.live].filter((word) => !text.includes(word));
  }
}

const START =
  '# Lamp\n\n## Goal\n\n- one\n- two\n\n## Acceptance Criteria\n\n- **R1:** The lamp turns on when the switch by the door is pressed.\n\n## Notes\n\n- three\n';
const ids = (text: string) => text.match(/^- \*\*R\d+/gm);

test('a merge loses no word: it is in the result, or in what a settled clash set aside', () => {
  fc.assert(
    fc.property(
      fc.array(edit, { maxLength: 12 }),
      fc.constantFrom('flow', 'tracker'),
      (edits, keep) => {
        const words = new Words();
        const sides = { flow: START, tracker: projectionOf(START) };
        for (const each of edits) sides[each.side] = words.apply(sides[each.side], each);
        const { text, clashes } = mergeBodies(
          { baseFlow: START, baseTracker: projectionOf(START), ...sides },
          keep,
        );
        expect(words.lostFrom(text + clashes.map(({ dropped }) => dropped).join())).toEqual([]);
        expect(ids(text)).toEqual(['- **R1']);
      },
    ),
    { seed: 10, numRuns: 600 },
  );
});

const step = fc.oneof(
  { weight: 5, arbitrary: edit },
  { weight: 1, arbitrary: fc.constant('comment') },
  {
    weight: 3,
    arbitrary: fc.record({
      run: fc.constantFrom('tracker.sync', 'tracker.sync', 'tracker.push', 'tracker.pull'),
      fault: fc.constantFrom<Fault | undefined>(undefined, 'drop', 'lose', 'lose', 60, {
        status: 502,
      }),
      on: fc.constantFrom('request', 'write'),
    }),
  },
);

test.for(VENDORS)(
  '$name: edits and failures on both sides lose no text, and a second sync writes nothing',
  async (vendor) => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(step, { minLength: 8, maxLength: 20 }),
        fc.constantFrom('flow', 'tracker'),
        async (steps, keep) => {
          const mirror = await Mirror.of(vendor, { transport: { maxRetries: 0 } });
          const { repo, board } = mirror;
          const words = new Words(vendor.type === 'jira');
          repo.write(SPEC, START);
          for (const each of steps) {
            const [card] = board.cards;
            if (each === 'comment')
              card?.comments.push({
                author: 'a',
                body: words.fresh(),
                createdAt: '2026-01-01T00:00:00Z',
              });
            else if ('run' in each) {
              if (each.fault) board.failOnce(each.fault, each.on);
              await mirror.run(each.run, { spec: LAMP });
              board.fault = () => undefined;
            } else if (each.side === 'flow' || !card)
              repo.write(SPEC, words.apply(mirror.spec, each));
            else card.body = (vendor.resave ?? vendor.rewrite)(words.apply(card.body, each, true));
          }
          const { ok, message } = await mirror.sync(keep);
          expect(ok, message).toBe(true);
          expect([words.lostFrom(mirror.spec), ids(mirror.spec), board.cards.length]).toEqual([
            [],
            ['- **R1'],
            1,
          ]);
          expect(mirror.card.body.match(/w\d+x/g)).toEqual(
            projectionOf(mirror.spec).match(/w\d+x/g),
          );
          const settled = mirror.state;
          await mirror.sync();
          expect(mirror.state).toEqual(settled);
        },
      ),
      { seed: Number(process.env.VITE_SEED ?? 10), numRuns: Number(process.env.VITE_RUNS ?? 10) },
    );
  },
);
