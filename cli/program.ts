import { Command } from 'commander';
import { version } from '../package.json';
import { addCheckCommands } from './commands/check';
import { addContextCommands } from './commands/context';
import { addCriterionCommands } from './commands/criterion';
import { addDiffCommand } from './commands/diff';
import { addEvidenceCommands } from './commands/evidence';
import { addGlossaryCommands } from './commands/glossary';
import { addHostCommands } from './commands/hosts';
import { addKnowledgeCommands } from './commands/knowledge';
import { addLensCommands } from './commands/lenses';
import { addLandCommand } from './commands/loops/land';
import { addPilotCommands } from './commands/loops/pilot';
import { addRalphCommand } from './commands/loops/ralph';
import { addWorkCommand } from './commands/loops/work';
import { addLspCommand } from './commands/lsp';
import { addMemoryCommands } from './commands/memory';
import { addPrCommands } from './commands/pr';
import { addPrimeCommands } from './commands/prime';
import { addProjectCommands } from './commands/project';
import { addProveCommand } from './commands/prove';
import { addQueryCommands } from './commands/queries';
import { addRunCommands } from './commands/runs';
import { addSearchCommand } from './commands/search';
import { addSpecCommands } from './commands/specs';
import { addTaskCommands } from './commands/tasks';
import { addTraceCommands } from './commands/trace';
import { addTrackerCommands } from './commands/tracker';
import { addVerdictCommands, addWaitingCommands } from './commands/waiting';
import { addHelp } from './help';

/** By their heading in the help. */
const GROUPS = {
  Check: [addCheckCommands, addDiffCommand],
  'Set up': [
    addProjectCommands,
    addPrimeCommands,
    addHostCommands,
    addTrackerCommands,
    addLspCommand,
  ],
  'Show and list': [addQueryCommands, addSearchCommand, addTraceCommands, addContextCommands],
  'Plan and work': [
    addSpecCommands,
    addCriterionCommands,
    addTaskCommands,
    addRunCommands,
    addWaitingCommands,
  ],
  'Prove and review': [addProveCommand, addEvidenceCommands, addPrCommands, addLensCommands],
  Loops: [addWorkCommand, addPilotCommands, addLandCommand, addRalphCommand, addVerdictCommands],
  Knowledge: [addKnowledgeCommands, addMemoryCommands, addGlossaryCommands],
};

export function buildProgram(): Command {
  const program = new Command('specrill')
    .description('Check and run specs. With no command, show where the project stands.')
    .version(version)
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const [heading, adders] of Object.entries(GROUPS)) {
    program.commandsGroup(`${heading}:`);
    for (const add of adders) add(program);
  }
  addHelp(program.commandsGroup('Help:'));
  return program;
}
