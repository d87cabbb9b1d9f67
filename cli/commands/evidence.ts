import { Argument, type Command } from 'commander';
import { excerpt } from '../../core/base/prose';
import { addChange, addQuery } from '../operation';

const KINDS = {
  plan: "a spec and its tasks before work starts, and freeze the spec's R-IDs",
  impl: 'the commits of a task',
  completion: 'a finished spec against its own criteria and the project-wide ones',
};

export function addEvidenceCommands(program: Command): void {
  const review = program
    .command('review')
    .description('ask another model to review a plan, a task or a finished spec');
  for (const [kind, what] of Object.entries(KINDS)) {
    const command = addQuery(review, `${kind} <id>`, `review ${what}`, 'review', {
      prepare: () => ({ kind }),
      render: ({ message, receipt, verdict }) =>
        `${message}\nReceipt: ${receipt}.${verdict === 'SHIP' ? '' : ' Run "specrill receipts" to list its findings.'}`,
      exitCode: ({ verdict }) => (verdict === 'SHIP' ? 0 : 1),
      long: true,
    })
      .option('--backend <name[:model[:effort]]>', 'use this agent as the reviewer')
      .option(
        '--author <model>',
        'name the model that wrote the work, to warn if it is also the reviewer',
      )
      .option('--force', 'review even if nothing changed since the last review');
    if (kind !== 'plan') command.option('--base <ref>', 'review the commits after this ref');
    if (kind === 'impl')
      command.option('--no-triage', 'review even a trivial change, such as one to docs only');
  }
  addChange(
    review,
    'defer',
    'postpone a review finding so that it no longer blocks SHIP',
    'review.defer',
  )
    .addArgument(new Argument('<kind>', 'the kind of review').choices(Object.keys(KINDS)))
    .argument('<id>', 'the spec or task that was reviewed')
    .argument('<finding>', "the finding's number, or an R-ID that was not addressed");

  addQuery(
    program,
    'receipts [spec]',
    'list review results with their open findings, marked current or stale',
    'receipts',
    {
      render: ({ receipts }) =>
        receipts
          .flatMap(({ type, id, verdict, current, reason, warning, findings }) => [
            `${verdict}  ${type} ${excerpt(id)} (${current ? 'current' : 'stale'}: ${reason})`,
            ...(warning ? [`  ${excerpt(warning, 240)}`] : []),
            ...findings.map(
              ({ ordinal, severity, title, path, line }) =>
                `  ${ordinal ? `#${ordinal} ` : ''}${severity} ${path ? `${path}:${line} ` : ''}${excerpt(title, 240)}`,
            ),
          ])
          .join('\n') || 'No receipts yet.',
    },
  );

  addQuery(
    program,
    'triage-skip',
    'check whether a change is trivial enough to skip review; exits 1 if not',
    'triage-skip',
    {
      render: ({ skip, reason }) => `${skip ? 'SKIP' : 'REVIEW'}: ${reason}`,
      exitCode: ({ skip }) => (skip ? 0 : 1),
    },
  )
    .option('--base <ref>', 'compare HEAD with this ref (default: main or master)')
    .option('--task <id>', 'name this task in the receipt')
    .option('--receipt <file>', 'write a receipt to this file if the review can be skipped')
    .option('--no-llm', 'has no effect; accepted for compatibility with flowctl');
  addGateCommands(
    program
      .command('gate')
      .description('run commands that must pass, such as tests, once per commit'),
  );
}

function addGateCommands(gate: Command): void {
  for (const command of [
    addQuery(gate, 'run', 'run a gate, unless it already passed on this commit', 'gate.run', {
      render: ({ message }) => message,
      exitCode: ({ passed }) => (passed ? 0 : 1),
      long: true,
    }),
    addQuery(
      gate,
      'check',
      'check whether a gate already passed on this commit; exits 1 if it must run',
      'gate.check',
      {
        render: ({ honored, reason }) => `${honored ? 'HONORED' : 'RUN'}: ${reason}`,
        exitCode: ({ honored }) => (honored ? 0 : 1),
      },
    ),
    addQuery(gate, 'receipt', 'record that a gate passed, without running it', 'gate.receipt', {
      render: (result) =>
        result.written ? `Wrote ${result.path}.` : `Not written: ${result.reason}.`,
      exitCode: ({ written }) => (written ? 0 : 1),
    }),
  ]) {
    command
      .requiredOption('--gate <id>', 'the name of the gate')
      .option('--command <line>', "the gate's command, if .flow/specrill.json does not define it");
  }
  addQuery(
    gate,
    'classify',
    'check whether only documentation changed; exits 1 if anything else did',
    'gate.classify',
    {
      render: ({ tier, reason }) => `${tier}: ${reason}`,
      exitCode: ({ tier }) => (tier === 'full' ? 1 : 0),
    },
  ).requiredOption('--base <ref>', 'look at the changes since this ref');
}
