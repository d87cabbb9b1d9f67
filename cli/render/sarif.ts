import { version } from '../../package.json';
import type { CheckResult } from '../../core/rules/engine/check-saved';
import { RULES } from '../../core/rules/engine/registry';
import type { Location } from '../../core/rules/engine/reported-finding';
import { repositoryPaths } from './repository-path';
import { describeRule } from './rule-page';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };

/** SARIF 2.1.0, for code scanning services. */
export function toSarif({ root, findings, notChecked }: CheckResult): object {
  const pathOf = repositoryPaths(root);
  const physicalLocation = ({ file, line, column, endLine, endColumn }: Location) => ({
    artifactLocation: { uri: pathOf(file).split('/').map(encodeURIComponent).join('/') },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  });
  const rules = RULES.map(({ id, summary, severity }) => ({
    id,
    shortDescription: { text: summary },
    ...describeRule(id),
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: RULES.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: message(finding.message),
    locations: [{ physicalLocation: physicalLocation(finding) }],
    relatedLocations: finding.related.map((related, id) => ({
      id,
      physicalLocation: physicalLocation(related),
      message: message(related.message),
    })),
  }));
  const notifications = notChecked.map(({ rule, reason }) => ({
    level: 'warning',
    associatedRule: { id: rule },
    message: message(`Not checked: ${reason}`),
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Specrill', version, rules } },
        columnKind: 'utf16CodeUnits',
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results,
      },
    ],
  };
}

/** SARIF reads `[text](target)` in a message as a link. */
const message = (text: string) => ({ text: text.replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') });
