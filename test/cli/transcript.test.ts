import { expect, test } from 'vitest';
import { withValue } from '../../core/config/flow-config';
import { renderFlowJson } from '../../core/formats/flow-json';
import type { Fields } from '../../core/store/record-write';
import { CONFIG_FILE } from '../../core/workspace/layout';
import { describeCorpus, readCorpus } from '../support/corpus';
import { Repo } from '../support/repo';

interface Step {
  readonly args?: string[];
  readonly exit: number;
  readonly stdout: unknown;
  readonly writes: Record<string, string | null>;
}

type Writes = Step['writes'];

/** Where we write what flow-next 9 writes, and 4.4.0 reads it too. Each turns a step's recorded writes into ours. */
const DIFFERENCES: readonly {
  readonly name: string;
  readonly command: string;
  readonly change: (writes: Writes, before: Record<string, string>) => Writes;
}[] = [
  {
    name: "the ignore file has 9's three further patterns",
    command: 'init',
    change: edited(
      '.flow/.gitignore',
      'create-first/\n',
      'create-first/\nreview-fanout/\nartifacts/*/pr-cognitive-aid/*.json\nartifacts/*/pr-cognitive-aid/.write.lock\n',
    ),
  },
  {
    name: 'the land keys that 9 has dropped are left out',
    command: 'init',
    change: configured(
      Object.fromEntries(
        'automatedReviewers ciFixBudget cleanReviewCommentPattern release requestReviewers reviewSignal reviewTrigger'
          .split(' ')
          .map((key) => [`land.${key}`, undefined]),
      ),
    ),
  },
  {
    name: 'a default that 9 has changed is left to whichever version reads the file',
    command: 'init',
    change: configured({ 'land.patienceMinutes': undefined, 'planSync.enabled': undefined }),
  },
  {
    name: "9's new keys are written",
    command: 'init',
    change: configured({
      'features.staleAfterCommits': 50,
      'judge.enabled': true,
      'review.fanoutExecution': 'concurrent',
    }),
  },
  {
    name: "closing copies each task's final status, and nothing else, into its sidecar",
    command: 'spec close',
    change: (writes, before) => ({
      ...writes,
      ...Object.fromEntries(
        [1, 2]
          .map((number) => `.flow/tasks/fn-1-cafe-lamp.${number}.json`)
          .map((file) => [
            file,
            before[file]?.replace('"status": "todo"', '"status": "done"') ?? null,
          ]),
      ),
    }),
  },
  ...['The lamp turns on.', 'The lamp dims in ten steps.'].map((words, index) => ({
    name: 'done records the words of the criteria, in a comment that flowctl does not read',
    command: `done fn-1.${index + 1}`,
    change: edited(
      `.flow/tasks/fn-1-cafe-lamp.${index + 1}.md`,
      '- PRs:',
      `- PRs:\n<!-- specrill:done {"version":1,"criteria":{"R${index + 1}":"${words}"}} -->`,
    ),
  })),
  {
    name: 'a reset takes the reason for the block out of the Done summary',
    command: 'task reset',
    change: (writes, before) => {
      const file = '.flow/tasks/fn-1-cafe-lamp.2.md';
      return { ...writes, [file]: before[file]?.replace(/Blocked:\n.*\n/, 'TBD\n\n') ?? null };
    },
  },
  {
    name: 'it notes that the block was lifted, for a clone whose runtime state still has it',
    command: 'task reset',
    change: edited(
      '.flow/tasks/fn-1-cafe-lamp.2.json',
      '  "updated_at"',
      '  "unblocked_at": "<time>",\n  "updated_at"',
    ),
  },
  {
    name: 'a branch name that is the old id follows the title',
    command: 'spec set-title',
    change: edited(
      '.flow/specs/fn-2-quiet-fan.json',
      '"branch_name": "fn-2-ceiling-fan"',
      '"branch_name": "fn-2-quiet-fan"',
    ),
  },
];

/** The one difference in a state file: our key that ties it to its task. */
const withoutTie = (text: string | undefined) =>
  text?.replace(/^ {2}"specrill": \{\n[^}]*\},\n/m, '');

function edited(file: string, from: string, to: string) {
  return (writes: Writes): Writes => ({
    ...writes,
    [file]: writes[file]?.replace(from, to) ?? null,
  });
}

function configured(values: Record<string, unknown>) {
  return (writes: Writes): Writes => {
    let config = JSON.parse(writes[CONFIG_FILE] ?? '') as Fields;
    for (const [key, value] of Object.entries(values)) config = withValue(config, key, value);
    return { ...writes, [CONFIG_FILE]: renderFlowJson(config) };
  };
}

describeCorpus('a transcript recorded from flowctl 4.4.0', () => {
  test('replays with the same exit codes, JSON and bytes, but for the named differences', () => {
    const { actor, inputs, steps } = readCorpus('flowctl-transcript.json') as {
      actor: string;
      inputs: Record<string, string>;
      steps: Step[];
    };
    const repo = Repo.of().writeAll(Object.entries(inputs));
    let head = repo.commit();
    const fill = (text: string) =>
      text
        .replaceAll('<root>', repo.root)
        .replaceAll('<head8>', head.slice(0, 8))
        .replaceAll('<head>', head);
    const expected = (value: unknown): unknown =>
      JSON.parse(fill(JSON.stringify(value)), (_key, text: unknown) =>
        typeof text === 'string' && /<(?:time|text)>/.test(text)
          ? (expect.stringMatching(patternOf(text)) as unknown)
          : text,
      );

    for (const { args, exit, stdout, writes } of steps) {
      if (!args) {
        head = repo.commit();
        continue;
      }
      const before = repo.files();
      const ours = DIFFERENCES.filter(
        ({ command }) => exit === 0 && args.join(' ').startsWith(command),
      ).reduce((recorded, { name, change }) => {
        const changed = change(recorded, before);
        expect(changed, name).not.toEqual(recorded);
        return changed;
      }, writes);
      const result = repo.run(args, { env: { FLOW_ACTOR: actor } });
      const after = repo.files();
      const changed = Object.keys({ ...before, ...after }).filter(
        (file) => before[file] !== after[file],
      );
      expect(result.code, `${args.join(' ')}\n${result.stdout}${result.stderr}`).toBe(exit);
      expect(JSON.parse(result.stdout), args.join(' ')).toMatchObject(expected(stdout) as object);
      expect(
        Object.fromEntries(changed.map((file) => [file, withoutTie(after[file]) ?? null])),
        args.join(' '),
      ).toEqual(expected(ours));
    }
  });
});

function patternOf(text: string): RegExp {
  const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(
    `^${literal.replaceAll('<time>', String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z`).replaceAll('<text>', '.+')}$`,
  );
}
