import type { CheckResult } from '../../core/rules/engine/check-saved';
import { repositoryPaths } from './repository-path';
import { renderSummary, worthListing } from './text';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice', hint: 'notice' };

/** GitHub Actions workflow commands, which become annotations on the pull request. */
export function renderGithub(result: CheckResult): string {
  const pathOf = repositoryPaths(result.root);
  const annotations = worthListing(result).map(
    ({ severity, file, line, column, endLine, endColumn, rule, message }) => {
      // GitHub takes columns only within one line.
      const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : '';
      return `::${COMMANDS[severity]} file=${property(pathOf(file))},line=${line},endLine=${endLine}${columns},title=${rule}::${data(message)}`;
    },
  );
  const skipped = result.notChecked.map(
    ({ rule, reason }) => `::notice title=${rule} not checked::${data(reason)}`,
  );
  return [...annotations, ...skipped, renderSummary(result)].join('\n');
}

const data = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const property = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);
