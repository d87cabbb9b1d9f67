import { renderFlowJson } from '../../core/formats/flow-json';
import { ownerOf } from '../../core/dialects/flow/catalog';
import { TASK_SECTIONS } from '../../core/specs/task-body';

/**
 * A small project written inline. `=== path` starts a file, and a line of carets marks a finding
 * on the line above it. Flags in brackets after the path:
 *
 * - `reviewed`, `ready`, `done`, `in_progress`, `blocked`: what its sidecar says.
 * - `commit 2`: the file as of that commit.
 * - `saved`: the file on disk, which makes its plain entry an unsaved buffer.
 * - `absent`: do not supply this file.
 *
 * Sidecars are supplied, and so are the required sections of a task that has no section at all.
 */
export interface Fixture {
  readonly files: ReadonlyMap<string, string>;
  readonly buffers: ReadonlyMap<string, string>;
  /** Oldest first. */
  readonly commits: readonly ReadonlyMap<string, string>[];
  /** In the form of `describeMark`. */
  readonly marks: readonly string[];
}

export const SUPPLIED_SECTIONS = Object.entries(TASK_SECTIONS)
  .map(([name, content]) => `\n## ${name}\n${content}\n`)
  .join('');

export const describeMark = (
  path: string,
  line: number,
  column: number,
  width: number,
  rule: string,
): string => `${path}:${line + 1}:${column + 1}+${Math.max(1, width)} ${rule}`;

export function parseFixture(source: string): Fixture {
  const entries = parseEntries(source);
  const flagged = (flag: string) => entries.filter(({ flags }) => flags.includes(flag));
  const commits: Map<string, string>[] = [];
  for (let number = 1; flagged(`commit ${number}`).length > 0; number++)
    commits.push(complete(flagged(`commit ${number}`), commits.at(-1)));

  const current = entries.filter(
    ({ flags }) => !flags.some((flag) => /^(?:commit|saved|absent)/.test(flag)),
  );
  const unsaved = current.filter(({ path }) =>
    flagged('saved').some((saved) => saved.path === path),
  );
  const files = complete([...current, ...flagged('saved')], commits.at(-1));
  for (const { path } of flagged('absent')) files.delete(path);
  return {
    files,
    buffers: new Map(unsaved.map((entry) => [entry.path, contentOf(entry)])),
    commits,
    marks: current.flatMap(({ marks }) => marks).sort(),
  };
}

interface Entry {
  readonly path: string;
  readonly flags: readonly string[];
  readonly text: string;
  readonly marks: readonly string[];
}

export function parseEntries(source: string): Entry[] {
  const indent = /^ *(?====)/m.exec(source)?.[0] ?? '';
  const [, ...parts] = source.replace(new RegExp(`^${indent}`, 'gm'), '').split(/^ *=== /m);
  return parts.map((part) => {
    const [header = '', ...rest] = part.trimEnd().split('\n');
    const [, name = '', flags = ''] = /^(\S+)(?: \((.*)\))?/.exec(header) ?? [];
    const path = /^(?:specs(?!\/\d[^/]*\/)|tasks|epics)\//.test(name) ? `.flow/${name}` : name;
    const lines: string[] = [];
    const marks: string[] = [];
    for (const line of rest) {
      const [, lead = '', carets = '', rule] = /^(#? *)(\^+) ([a-z-]+)$/.exec(line) ?? [];
      if (rule) marks.push(describeMark(path, lines.length - 1, lead.length, carets.length, rule));
      else lines.push(line);
    }
    return {
      path,
      flags: flags.split(', '),
      text: lines.map((line) => `${line}\n`).join(''),
      marks,
    };
  });
}

function contentOf({ path, text }: Entry): string {
  const isBareTask = ownerOf(path)?.task && path.endsWith('.md') && !/^## /m.test(text);
  return isBareTask ? text + SUPPLIED_SECTIONS : text;
}

function complete(
  entries: readonly Entry[],
  base?: ReadonlyMap<string, string>,
): Map<string, string> {
  const files = new Map(base);
  for (const entry of entries) {
    const owner = ownerOf(entry.path);
    if (!owner) continue;
    const { spec, task } = owner;
    const stem = task ? `.flow/tasks/${task}` : `.flow/specs/${spec}`;
    const said = sidecarFields(entry.flags);
    if (!files.has(`${stem}.md`)) files.set(`${stem}.md`, task ? SUPPLIED_SECTIONS : '');
    if (entry.path.startsWith('.flow/epics/')) files.delete(`${stem}.json`);
    else if (!files.has(`${stem}.json`) || Object.keys(said).length > 0) {
      const own = task
        ? { id: task, spec, status: 'todo', depends_on: [] }
        : { id: spec, status: 'open' };
      const title = /^# (.+)/m.exec(entry.text)?.[1];
      files.set(`${stem}.json`, renderFlowJson({ ...own, title, ...said }));
    }
  }
  for (const entry of entries) files.set(entry.path, contentOf(entry));
  return files;
}

function sidecarFields(flags: readonly string[]): Record<string, unknown> {
  const status = flags.find((flag) => /^(?:done|in_progress|blocked)$/.test(flag));
  return {
    ...(status && { status }),
    ...(flags.includes('reviewed') && { plan_review_status: 'ship' }),
    ...(flags.includes('ready') && { ready: true }),
  };
}
