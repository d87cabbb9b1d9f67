import { compareText } from '../../base/collections';
import { once } from '../../base/memo';
import { withSingleStops } from '../../base/prose';
import { nextNewNumber } from '../../specs/criteria/numbering';
import { MAX_COMPARED } from '../../specs/freeze/drift';
import { driftOf, findFreeze } from '../../specs/freeze/freeze';
import { NO_HISTORY, type History } from '../../specs/freeze/history';
import type { Project, Spec } from '../../specs/project';
import { specCited } from '../../trace/citations/cited';
import { citationsOf, writtenIds } from '../../trace/citations/source-citations';
import type { SourceFile } from '../../workspace/source-file';
import { ignoreTest } from './ignores';
import { RULES } from './registry';
import type { Finding, Report, Rule, SpecContext } from './rule';

export function checkProject(project: Project, history: History): Finding[] {
  const ids = [...project.catalog.tasksBySpec.keys()];
  return [...checkSharedFiles(project), ...ids.flatMap((id) => checkSpec(project, id, history))];
}

/** The findings in the files that belong to no spec. */
export function checkSharedFiles(project: Project): Finding[] {
  const context = { project, ruleIds: RULES.map(({ id }) => id) };
  return run(project, false, (rule) => rule.checkProject?.(context));
}

/** The findings in one spec's files and its tasks'. A closed spec gets errors, and `inClosedSpecs` rules. */
export function checkSpec(project: Project, id: string, history: History): Finding[] {
  const spec = project.entry(id);
  if (!spec || (!spec.exists && spec.tasks.length === 0)) return [];
  const context = contextOf(spec, history);
  return run(project, spec.done, (rule) => checkWith(rule, context));
}

/** The errors that a spec's own files show. It skips the other rules, which take most of the time. */
export function errorsIn(spec: Spec): Finding[] {
  const { project } = spec;
  const context = contextOf(spec, NO_HISTORY);
  const isError = ({ id, severity }: Rule) => (project.settings.rules[id] ?? severity) === 'error';
  return run(project, false, (rule) => (isError(rule) ? rule.check?.(context) : undefined)).filter(
    ({ severity }) => severity === 'error',
  );
}

/** The findings in one file outside `.flow/`. It reads only the specs that the file cites. */
export function checkSourceFile(project: Project, file: SourceFile): Finding[] {
  const cited = citationsOf(file).flatMap((citation) => {
    const spec = specCited(project, citation);
    const body = spec?.body;
    return body?.isReadable && spec
      ? writtenIds(citation).map((each) => ({ spec, body, ...each }))
      : [];
  });
  return run(project, false, (rule) => rule.checkSource?.({ file, cited }));
}

/** What these rules say about a spec, whatever the settings, and though it be closed. */
export function reportsOf(spec: Spec, ruleIds: readonly string[]): Report[] {
  const context = contextOf(spec, NO_HISTORY);
  return RULES.filter(({ id }) => ruleIds.includes(id)).flatMap((rule) => [
    ...(checkWith(rule, context) ?? []),
  ]);
}

function checkWith(rule: Rule, context: SpecContext): Iterable<Report> | undefined {
  const { needs = 'records' } = rule;
  return needs === 'nothing' || context.spec.supports(needs) ? rule.check?.(context) : undefined;
}

function contextOf(spec: Spec, history: History): SpecContext {
  const body = spec.body?.isReadable ? spec.body : undefined;
  const freeze = once(() => findFreeze(spec, history));
  const drift = once(() => driftOf(spec, history));
  const nextNumber = once(() => nextNewNumber(spec, history));
  return { spec, body, history, freeze, drift, nextNumber };
}

/** For one rule in one spec. Planning a fix for each of thousands would take minutes. */
export const MAX_REPORTS = 200;

function run(
  project: Project,
  errorsOnly: boolean,
  check: (rule: Rule) => Iterable<Report> | undefined,
): Finding[] {
  const findings: Finding[] = [];
  for (const { rule, chosen } of project.derive(errorsOnly ? errorRules : activeRules)) {
    const reports = check(rule);
    if (!reports) continue;
    const isIgnored = ignoreTest(rule.id);
    let count = 0;
    for (const report of reports) {
      if (isIgnored(report)) continue;
      const isLast = ++count === MAX_REPORTS;
      const severity = report.isNote ? 'info' : (chosen ?? report.severity ?? rule.severity);
      if (errorsOnly && report.isNote) continue;
      findings.push({
        ...report,
        message:
          withSingleStops(report.message) +
          (isLast ? ` This rule stops after ${MAX_REPORTS} findings here.` : ''),
        rule: rule.id,
        severity,
      });
      if (isLast) break;
    }
  }
  return findings.sort(
    (a, b) => compareText(a.file.path, b.file.path) || a.span.start - b.span.start,
  );
}

/** Each with the severity that the settings give it, if any. */
const activeRules = ({ settings }: Project) =>
  RULES.flatMap((rule) => {
    const chosen = settings.rules[rule.id];
    return chosen === 'off' ? [] : [{ rule, chosen }];
  });

const errorRules = (project: Project) =>
  activeRules(project).filter(
    ({ rule, chosen }) => rule.inClosedSpecs ?? (chosen ?? rule.severity) === 'error',
  );

export interface NotChecked {
  readonly rule: string;
  readonly reason: string;
}

/** The rules that could not do their whole job, and why. */
export function findNotChecked(project: Project, history: History): NotChecked[] {
  const oversized = [...history.specs.keys()].filter((id) => {
    const spec = project.spec(id);
    // Counting the likely labels first spares parsing every spec.
    return (
      (spec?.body?.text.match(/r\d/gi)?.length ?? 0) > MAX_COMPARED &&
      (spec?.criteria.all.length ?? 0) > MAX_COMPARED
    );
  });
  const reasons = [
    history.notChecked ?? [],
    oversized.map((id) => `${id} has over ${MAX_COMPARED} criteria`),
  ].flat();
  if (reasons.length === 0) return [];
  const { specs } = project;
  const hasRecords = specs.length === 0 || specs.some((spec) => spec.supports('records'));
  const rules = RULES.filter(
    ({ id, needsHistory: needs, needs: feature = 'records' }) =>
      (hasRecords || feature !== 'records') &&
      (typeof needs === 'function' ? history.notChecked && needs(project) : needs) &&
      project.settings.rules[id] !== 'off',
  );
  return rules.flatMap(({ id }) => reasons.map((reason) => ({ rule: id, reason })));
}
