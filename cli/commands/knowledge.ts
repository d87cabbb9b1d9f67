import { Option, type Command } from 'commander';
import { Refusal } from '../../core/base/errors';
import { excerpt } from '../../core/base/prose';
import { KINDS } from '../../core/knowledge/manifest';
import { dispatch, type Output } from '../../core/dispatch';
import { confirm, isInteractive, readInput } from '../input';
import { addChange, addQuery, type CommandValues } from '../operation';
import { parseList, repeated } from '../options';
import { caller, plain, print } from '../output';

export function addKnowledgeCommands(program: Command): void {
  const knowledge = program
    .command('knowledge')
    .description('find and edit the topics in .Knowledge');
  addQuery(
    knowledge,
    'route <request>',
    'show which topics to read for a request, and why',
    'knowledge.route',
    {
      render: ({ summary, markdown }, { read }) => (read ? markdown : summary),
    },
  )
    .option('--read', 'also print the text of the topics')
    .option('--task <name>', 'use the route with this name')
    .option('--context <file>', 'report this file if it is missing (repeatable)', repeated);
  addQuery(knowledge, 'list', 'list the topics with their revisions', 'knowledge.list', {
    render: ({ topics }) =>
      topics
        .map(
          ({ id, revision, summary }) => `${id} (revision ${revision ?? '?'})  ${excerpt(summary)}`,
        )
        .join('\n'),
  });
  addChange(
    knowledge,
    'init',
    'create the .Knowledge folder, keeping any existing files',
    'knowledge.init',
  );
  addChange(
    knowledge,
    'build',
    "update the routing manifest from the topics' frontmatter",
    'knowledge.build',
  ).option('--fix-topics', 'first add missing frontmatter fields to the topics');
  addChange(
    knowledge,
    'add <id>',
    'create a topic, register an existing file as one, or add phrases to one',
    'knowledge.add',
    async (values) => ({
      phrases: values.phrase,
      body: await readInput(values.bodyFile),
    }),
  )
    .option(
      '--phrase <text>',
      'route requests with this phrase to the topic (repeatable)',
      repeated,
    )
    .option('--summary <text>', 'a one-line summary')
    .option('--body-file <file>', "read the topic's text from a file")
    .option('--depends-on <a,b>', 'topics to read before this one', parseList)
    .option('--doc <file>', 'the longer document that the topic is based on')
    .addOption(new Option('--primary <kind>', 'the kind of topic').choices(KINDS));
  addChange(
    knowledge,
    'rm <id>',
    'remove a topic and every reference to it',
    'knowledge.rm',
  ).option('--fallback <id>', 'the new fallback topic, when removing the current one');
  addQuery(
    knowledge,
    'merge',
    'resolve git merge conflicts in the routing files; exits 1 if any remain',
    'knowledge.merge',
    {
      render: ({ message }, { dryRun }) =>
        dryRun ? `Nothing was written. It would say:\n${message}` : message,
      exitCode: ({ unresolved }) => Number(unresolved.length > 0),
    },
  ).option('--dry-run', 'show the result without writing anything');

  addQuery(
    knowledge,
    'plan <file>',
    'preview a delta (a JSON file of changes to topics); exits 1 on a conflict',
    'knowledge.plan',
    {
      prepare: async ({ file }) => ({ delta: await readInput(file) }),
      render: (plan) =>
        `${renderPlan(plan)}${plan.ok ? `\nTo apply exactly these changes, run "specrill knowledge apply" with --confirm ${plan.token}.` : ''}`,
      exitCode: ({ ok }) => Number(!ok),
    },
  );
  addChange(
    knowledge,
    'apply <file>',
    'apply a delta completely or not at all; asks first in a terminal',
    'knowledge.apply',
    confirmDelta,
  )
    .option(
      '--confirm <token>',
      'apply only if the changes still match this token from "knowledge plan"',
    )
    .option('--yes', 'skip the confirmation prompt');
  addQuery(
    knowledge,
    'remind',
    'list topics that may need updating for the staged changes',
    'knowledge.remind',
    {
      render: ({ message }) => message,
      exitCode: ({ outdated }, { strict }) => Number(strict === true && outdated.length > 0),
    },
  )
    .option('--base <ref>', 'use the commits since this ref instead of the staged changes')
    .option('--strict', 'exit 1 if any topic is listed');
  addQuery(
    knowledge,
    'switches',
    'print flow2spec.config.json as instructions for an agent',
    'knowledge.switches',
    {
      render: ({ instructions }) => instructions.join('\n'),
    },
  );

  addQuery(
    program,
    'resume [message]',
    'find unfinished tasks, runs and checklists that match a message',
    'resume',
    {
      render: ({ markdown }) => markdown,
    },
  );
  const checklist = program
    .command('checklist')
    .description("import or archive Flow2Spec's checklists in .task");
  addChange(
    checklist,
    'import <name>',
    'create a task from a checklist',
    'checklist.import',
  ).requiredOption('--spec <id>', 'the spec to add the task to');
  addChange(
    checklist,
    'archive <name>',
    'move a finished checklist to completed/',
    'checklist.archive',
  ).option('--force', 'archive it even if it is not finished');
}

const renderPlan = ({ outline, conflicts, diff }: Output<'knowledge.plan'>) =>
  [...outline.map((line) => `- ${line}`), '', ...conflicts.map((line) => `Conflict: ${line}`), diff]
    .join('\n')
    .trimEnd();

async function confirmDelta({
  file,
  yes,
  dryRun,
  confirm: token,
}: CommandValues): Promise<CommandValues> {
  const delta = await readInput(file);
  if (delta === undefined || yes || dryRun || token || !isInteractive()) return { delta };
  const plan = await dispatch('knowledge.plan', { delta }, caller());
  if (!plan.ok) return { delta };
  print(plain(renderPlan(plan)));
  if (await confirm('Apply these changes?')) return { delta, confirm: plan.token };
  throw new Refusal(
    'not-confirmed',
    'Nothing was written.',
    'Change the delta, and apply it again.',
  );
}
