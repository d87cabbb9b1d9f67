import { Refusal } from '../base/errors';
import { quote } from '../base/prose';
import { readSettingsFile } from '../config/settings';
import type { Project } from '../specs/project';
import { SETTINGS_FILE } from '../workspace/layout';
import type { Blocker, Run } from './record';

/** What a person's yes adds to a budget that is used up. */
export const MORE_COMMANDS = 5;

/** A test runner with nothing to narrow it. */
const WHOLE_SUITE =
  /^(?:(?:npm|pnpm|yarn|bun)(?: run)? test|(?:npx )?(?:jest|vitest(?: run)?)|(?:python3? -m )?pytest|(?:cargo|dotnet|mvn|gradle|make) test|go test \.\/\.\.\.)$/;

export interface Wanted {
  /** The command as a line, or undefined for a check by hand. */
  readonly line: string | undefined;
  readonly full: boolean;
  /** Why the agent finds it necessary. */
  readonly reason: string | undefined;
}

/**
 * Lets a check go ahead, or returns the request that a person must answer first. It refuses only a
 * check that has no reason, so an agent can always go on.
 */
export function admitCheck(
  { budget, task }: Run,
  { line, full, reason }: Wanted,
  project: Project,
): Blocker | undefined {
  const orAllow = (flag: string) =>
    `A person can also allow it with "specrill run resolve ${task} ${flag}".`;
  const ask = 'If it is necessary, repeat this check with --reason <why>';
  if (line === undefined) {
    if (budget.allowManual || reason) return undefined;
    throw new Refusal(
      'manual-denied',
      'This run does not allow manual checks.',
      `${ask}, which asks a person. ${orAllow('--allow-manual')}`,
    );
  }

  const isSpent = budget.used >= budget.maxCommands;
  // Finishing runs the gates anyway, and uses this result instead.
  const isGate = Object.values(project.settings.gates).includes(line);
  const isSuite = !budget.allowFullSuite && !isGate && (full || WHOLE_SUITE.test(line));
  const fullSuite = isSuite && forbidsFullSuite(project);
  if (reason)
    return isSpent || fullSuite ? { kind: 'budget', check: line, reason, fullSuite } : undefined;
  if (isSpent)
    throw new Refusal(
      'budget-spent',
      `The run has used all ${budget.maxCommands} of its commands.`,
      `${ask}, which asks a person for more. ${orAllow('--max-commands N')}`,
    );
  if (isSuite)
    throw new Refusal(
      'full-suite-denied',
      `${quote(line)} runs the full test suite, which this run does not allow without a reason.`,
      `Run only the relevant tests. ${ask}${fullSuite ? ', which asks a person' : ''}. ${orAllow('--allow-full-suite')}`,
    );
  return undefined;
}

/** The default only discourages a full suite. A project that wrote `false` means it. */
const forbidsFullSuite = ({ snapshot }: Project) =>
  readSettingsFile(snapshot.file(SETTINGS_FILE)).value?.runs?.allowFullSuite === false;

/** The budget once a person has agreed to the request. */
export const granted = (
  budget: Run['budget'],
  { fullSuite }: Blocker & { kind: 'budget' },
): Run['budget'] => ({
  ...budget,
  maxCommands: budget.used < budget.maxCommands ? budget.maxCommands : budget.used + MORE_COMMANDS,
  allowFullSuite: budget.allowFullSuite || fullSuite,
});
