// The core words its advice for the CLI, with each command in quotes. This says the same in the editor's terms.
// The client loads this file, so it must import nothing.

/** The editor's command for each of the CLI's, by id and title. */
export const EDITOR_COMMANDS: Readonly<Record<string, readonly [id: string, title: string]>> = {
  init: ['init', 'Initialise Project'],
  doctor: ['doctor', 'Check Setup (Doctor)'],
  next: ['doNextStep', 'Do Next Step'],
  work: ['doNextStep', 'Do Next Step'],
  prime: ['prime', 'Assess Repository Readiness'],
  lens: ['showLens', 'Show Spec Lens'],
  setup: ['setUpHost', 'Set Up Agent Hooks and MCP'],
  pilot: ['startLoop', 'Start Loop'],
  land: ['startLoop', 'Start Loop'],
  start: ['startTask', 'Start Task'],
  done: ['finishTask', 'Mark Task Done'],
  block: ['blockTask', 'Block Task'],
  'task reset': ['resetTask', 'Reset Task'],
  'task release': ['releaseTask', 'Release Task'],
  'spec create': ['newSpec', 'New Spec'],
  'spec add-dep': ['addDependency', 'Add Dependency'],
  'spec ready': ['markReady', 'Mark Spec Ready'],
  'spec close': ['closeSpec', 'Close Spec'],
  'spec reopen': ['reopenSpec', 'Reopen Spec'],
  'spec number': ['numberCriteria', 'Number These Criteria'],
  'spec renumber': ['renumberSpec', 'Renumber Spec'],
  'review plan': ['reviewPlan', 'Review Plan'],
  'review impl': ['reviewTask', 'Review Task'],
  'review completion': ['reviewCompletion', 'Review Finished Spec'],
  'pr create': ['previewPr', 'Preview Pull Request'],
  'pr update': ['previewPr', 'Preview Pull Request'],
  'run open': ['openRun', 'Open Guarded Run'],
  'run resolve': ['decide', 'Answer Run Request'],
  'run cancel': ['cancelRun', 'Cancel Run'],
  'tracker setup': ['setUpTracker', 'Set Up Tracker'],
  'tracker link': ['linkIssue', 'Link Spec to Issue'],
  'tracker push': ['pushToTracker', 'Push to Tracker'],
  'tracker sync': ['syncTracker', 'Sync with Tracker'],
  'knowledge init': ['addTopic', 'Add Topic'],
  'knowledge add': ['addTopic', 'Add Topic'],
  'knowledge rm': ['removeTopic', 'Remove Topic'],
};

/** What is done without a command. The verb takes the place of "run". */
const PLACES: Readonly<Record<string, readonly [verb: string, words: string]>> = {
  'check --fix': ['use', 'the quick fix in the Problems view'],
  check: ['see', 'the Problems view'],
  specs: ['see', 'the Specs view'],
  tasks: ['see', 'the Specs view'],
  inbox: ['see', 'the Inbox'],
  receipts: ['see', 'the Receipts view'],
  prove: ['run', 'the tests in the Testing view'],
  'knowledge list': ['see', 'the Knowledge view'],
  'criterion accept': ['use', "the criterion's quick fix that accepts it"],
  'criterion reopen': ['use', 'the one that reopens it'],
  'run status': ['see', 'the run in the Specs view'],
  'run check': ['have', 'the agent run its checks'],
  'run advance': ['have', 'the agent go on with its run'],
  'run finish': ['have', 'the agent finish its run'],
};

/** Flags in advice that is no refusal's own, and so has no `forEditor`. */
const PHRASES = [
  ['Pass --range', 'Commit the work and choose its commits'],
  ['a check with --reason', 'a check with a reason'],
] as const;

const CATEGORY = 'Specrill';
const ADVICE = /(\b[Rr]un )?"specrill ([^"\n]+)"/g;

/** A command that only the CLI has is left as it is. */
export const inEditorWords = (text: string): string =>
  PHRASES.reduce((worded, [cli, editor]) => worded.replaceAll(cli, editor), text).replace(
    ADVICE,
    (whole, run: string | undefined, line: string) => {
      const gate = /^gate run --gate (.+)/.exec(line)?.[1];
      if (gate) return `${run ?? ''}the task "specrill: gate ${gate}"`;
      const command = lookUp(EDITOR_COMMANDS, line);
      if (command) return `${run ?? ''}"${CATEGORY}: ${command.found[1]}"`;
      const place = lookUp(PLACES, line);
      if (!place) return whole;
      const [verb, words] = place.found;
      if (!run) return words;
      return `${run === 'Run ' ? verb.charAt(0).toUpperCase() + verb.slice(1) : verb} ${words}`;
    },
  );

/** The editor's commands that some advice names, each with the spec or task that it is for. */
export const commandsIn = (advice: string) =>
  [...advice.matchAll(ADVICE)].flatMap(([, , line = '']) => {
    const entry = lookUp(EDITOR_COMMANDS, line);
    if (!entry) return [];
    const [command, label] = entry.found;
    return [{ command, label, id: /^[^-<\s]\S*/.exec(entry.rest)?.[0] }];
  });

/** By the first two words of a command line, else by the first. */
function lookUp<Found>(table: Readonly<Record<string, Found>>, line: string) {
  const words = line.split(' ');
  for (const count of [2, 1]) {
    const name = words.slice(0, count).join(' ');
    const found = Object.hasOwn(table, name) ? table[name] : undefined;
    if (found) return { found, rest: words.slice(count).join(' ') };
  }
  return undefined;
}
