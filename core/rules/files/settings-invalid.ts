import { quote } from '../../base/prose';
import { findApprovalProblem } from '../../config/approval-mode';
import { readObjectFile } from '../../config/flow-config';
import { readSettingsFile } from '../../config/settings';
import { locateKey, treeOf, type JsonProblem } from '../../formats/json';
import { CONFIG_FILE, SETTINGS_FILE } from '../../workspace/layout';
import type { SourceFile } from '../../workspace/source-file';
import type { Report, Rule } from '../engine/rule';

export const settingsInvalid: Rule = {
  id: 'settings-invalid',
  severity: 'error',
  summary: 'A settings file cannot be read, or `.flow/specrill.json` names something unknown.',
  *checkProject({ project, ruleIds }) {
    const config = project.snapshot.file(CONFIG_FILE);
    if (config)
      for (const problem of readObjectFile(config).problems) yield report(config, problem);
    const approval = findApprovalProblem(project.snapshot);
    if (config && approval)
      yield {
        file: config,
        span: locateKey(config.text, approval.key.split('.'), config.derive(treeOf)),
        message:
          'spec.approval must be "local" or "pr". No task can start until this is corrected.',
      };
    const file = project.snapshot.file(SETTINGS_FILE);
    if (!file) return;
    for (const problem of readSettingsFile(file).problems) yield report(file, problem);
    for (const id of Object.keys(project.settings.rules)) {
      // Only a warning: a colleague's newer release may know the rule.
      if (!ruleIds.includes(id))
        yield {
          file,
          span: locateKey(file.text, ['rules', id], file.derive(treeOf)),
          severity: 'warning',
          message: `No rule is named ${quote(id)}. Correct the name, or remove it.`,
        };
    }
  },
};

const report = (file: SourceFile, { span, message }: JsonProblem): Report => ({
  file,
  span,
  message: `${message}. The defaults apply until this is corrected.`,
});
