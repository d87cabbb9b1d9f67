import { Option, type Command } from 'commander';
import { Refusal } from '../../core/base/errors';
import { TRACKER_TYPES } from '../../core/config/config-schema';
import { dispatch, type Output } from '../../core/dispatch';
import { ask, confirm, isInteractive } from '../input';
import { addChange, addQuery, type CommandValues } from '../operation';
import { caller, plain } from '../output';

export function addTrackerCommands(program: Command): void {
  const tracker = program
    .command('tracker')
    .description('sync specs with issues in GitHub, GitLab, Jira or Linear');
  addQuery(
    tracker,
    'signals',
    'show which tracker credentials and settings were found on this machine',
    'tracker.discover',
    {
      render: renderSignals,
    },
  );
  addChange(
    tracker,
    'setup',
    'choose a tracker and confirm the address that your token is sent to',
    'tracker.setup',
    chooseTracker,
  )
    .addOption(new Option('--type <name>', 'the kind of tracker').choices(TRACKER_TYPES))
    .option('--project <name>', 'the repository, project or team')
    .option('--url <address>', "the tracker's address, if not the default")
    .option('--ready-state <name>', 'the label or state that marks a spec ready')
    .option('--yes', 'skip the confirmation prompt');
  const binding = {
    long: true,
    render: ({ message }: { message: string }) => message,
    exitCode: ({ ok }: { ok: boolean }) => Number(!ok),
  };
  const keep = () =>
    new Option(
      '--keep <side>',
      'resolve conflicts by keeping the spec ("flow") or the issue ("tracker")',
    ).choices(['flow', 'tracker']);
  const commands = [
    addQuery(
      tracker,
      'link <spec> [issue]',
      'link a spec to an existing or new issue, and sync them',
      'tracker.link',
      binding,
    ),
    addQuery(
      tracker,
      'push [spec]',
      "send a spec's text, dependencies, questions and status to its issue",
      'tracker.push',
      binding,
    ),
    addQuery(
      tracker,
      'pull [spec]',
      "fetch an issue's edits, comments and ready state; creates a spec for an issue that has none",
      'tracker.pull',
      binding,
    ).addOption(keep()),
    addQuery(tracker, 'sync [spec]', 'pull, then push', 'tracker.sync', binding).addOption(keep()),
  ];
  for (const command of commands)
    command.option('--dry-run', 'show what would change without writing to the spec or the issue');
  addQuery(
    tracker,
    'status [spec]',
    'show the sync state of linked specs without contacting the tracker',
    'tracker.status',
    {
      render: ({ links }) =>
        links
          .flatMap(({ spec, identifier, state, conflicts, failure }) => [
            `${spec}  ${identifier ?? 'no issue'}  ${state}`,
            ...[...conflicts.map(({ text }) => text), ...(failure ? [failure] : [])].map(
              (text) => `  ${text}`,
            ),
          ])
          .join('\n') || 'No spec is linked to an issue.',
    },
  );
}

const renderSignals = ({ signals }: Output<'tracker.discover'>) =>
  signals.map(({ name, present }) => `${present ? 'present' : 'absent '}  ${name}`).join('\n');

/** Takes each value from its flag, else from the environment or the config, else by asking. */
async function chooseTracker(values: CommandValues): Promise<CommandValues> {
  const found = await dispatch('tracker.discover', {}, caller());
  // With --json, standard output is for the result alone.
  process.stderr.write(`${renderSignals(found)}\n`);
  const mayAsk = isInteractive() && !values.yes;
  async function answer(flag: string, known: string | null | undefined, question: string) {
    const value =
      (values[flag] as string | undefined) ?? known ?? (mayAsk ? await ask(question) : '');
    if (value) return value;
    throw new Refusal(
      'tracker-unresolved',
      `The tracker's ${flag} could not be detected.`,
      `Specify --${flag}.`,
    );
  }
  const [only, ...others] = new Set(
    found.signals.filter(({ present }) => present).map(({ type }) => type),
  );
  const type = await answer(
    'type',
    found.configured ?? (others.length === 0 ? only : null),
    `Which tracker (${TRACKER_TYPES.join(', ')})?`,
  );
  const known = found.trackers.find((each) => each.type === type.toLowerCase());
  if (!known) return { type };
  const url = await answer('url', known.url, "The tracker's address?");
  const project = await answer('project', known.project, `${known.projectHint}?`);
  // An address that only the repository names is confirmed by a person who has seen it.
  const isOwnChoice = values.url !== undefined || known.urlIsOwn;
  const question = plain(`Sync with ${project}, and send your ${known.name} token to ${url}?`);
  if (!(values.yes ? isOwnChoice : mayAsk && (await confirm(question))))
    throw new Refusal(
      'tracker-unconfirmed',
      'Nothing was written.',
      plain(`To send your token to ${url}, run again with --yes --url ${url}.`),
    );
  return { type: known.type, url, project };
}
