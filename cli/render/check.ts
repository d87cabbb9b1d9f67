import type { CheckResult } from '../../core/rules/engine/check-saved';
import { print, printJson } from '../output';
import { renderText } from './text';

export type Format = 'text' | 'json' | 'sarif' | 'github' | 'markdown';

/** Also sets the exit code. */
export async function printCheck(
  result: CheckResult,
  format: Format,
  maxWarnings = Infinity,
): Promise<void> {
  if (format === 'json') printJson(result);
  else if (format === 'sarif') printJson((await import('./sarif')).toSarif(result));
  else if (format === 'markdown') print((await import('./markdown')).checkMarkdown(result));
  else
    print(
      format === 'github' ? (await import('./github')).renderGithub(result) : renderText(result),
    );

  const count = (severity: string) =>
    result.findings.filter((finding) => finding.severity === severity).length;
  const tooMany = count('warning') > maxWarnings;
  if (tooMany)
    process.stderr.write(`specrill: more warnings than --max-warnings ${maxWarnings} allows\n`);
  if (tooMany || count('error') > 0) process.exitCode = 1;
}
