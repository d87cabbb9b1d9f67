import path from 'node:path';
import type { Environment } from '../workspace/layout';
import { slice } from '../base/text';
import { parseLiterals } from '../formats/inline';
import { parseOutline } from '../formats/outline';
import { findStats } from '../host/files';
import { findAbove } from './node-recipes';
import { binsOf, findMakefile, findScript, packageFolders, packageIn } from './scripts';
import {
  findScriptFile,
  findTaskInvocation,
  parseShellCommands,
  type ShellCommand,
  type TaskInvocation,
} from './shell';
import { within, type Survey } from './survey';

export interface Quoted {
  readonly file: string;
  readonly call: ShellCommand;
  /** Why it does not resolve. */
  readonly problem: string | undefined;
}

export interface Instructions {
  readonly files: readonly string[];
  readonly hasFences: boolean;
  readonly quoted: readonly Quoted[];
}

const FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'];
/** Outside a shell fence, only these make text a command. */
const RUNNER =
  /^(?:cd \S+ && )?(?:(?:npm|pnpm|yarn|bun|npx|make|just|cargo|mvn|gradle|uv|poetry|pytest|python3?|node|bash|sh) +[\w./-]|go (?:build|test|run|vet)\b|\.\/(?:\S+\.sh\b|gradlew|mvnw))/;
const BUILT_IN =
  /^(?:echo|printf|export|set|unset|source|\.|alias|eval|exit|read|test|true|false|for|done|fi|case|esac|function|local|return|pushd|popd|trap|type|wait|ulimit|umask|nvm)$/;
const NEGATED =
  /\b(?:never|not|no|don[’']t|avoid|instead of|rather than|removed|e\.g\.)(?!\w)[^.;]*$/i;
const PLACEHOLDER = /[<>{}[\]$*…]|\.\.\.|^[~/]|path\/to/;
/** Absent from a fresh clone, through no fault of the instructions. */
const BUILT = /(?:^|\/)(?:dist|build|out|target|node_modules|\.?venv)\//;

export function readInstructions(survey: Survey, env: Environment): Instructions {
  const files = FILES.filter((file) => survey.read(file).trim());
  const quoted = new Map<string, Quoted>();
  for (const file of files)
    for (const call of parseQuoted(survey.read(file))) {
      const key = JSON.stringify(call);
      if (!quoted.has(key) && quoted.size < 500)
        quoted.set(key, { file, call, problem: findProblem(survey, call, env) });
    }
  const hasFences = files.some((file) => /^\s*(?:```|~~~)/m.test(survey.read(file)));
  return { files, hasFences, quoted: [...quoted.values()] };
}

function parseQuoted(text: string): ShellCommand[] {
  return parseLiterals(text, parseOutline(text))
    .flatMap((literal) => {
      const source = slice(text, literal);
      if (literal.kind === 'comment') return [];
      if (literal.kind === 'code-span') {
        const before = text.slice(text.lastIndexOf('\n', literal.start) + 1, literal.start);
        const code = source.replace(/^`+|`+$/g, '').trim();
        return RUNNER.test(code) && !NEGATED.test(before) ? parseShellCommands(code, '.') : [];
      }
      const language = /^\s*(?:`{3,}|~{3,})\s*(\w*)/.exec(source)?.[1] ?? '';
      const isShell = /^(?:sh|bash|zsh|shell)$/.test(language);
      if (!isShell && !/^(?:|console|text)$/.test(language)) return [];
      const lines = source
        .split('\n')
        .map((line) => line.replace(/^[\s>]+/, ''))
        .filter((line) => !/^(?:```|~~~)/.test(line));
      // Where there are prompts, the other lines are output.
      const prompted = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
      const commands =
        prompted.length > 0 ? prompted : lines.filter((line) => isShell || RUNNER.test(line));
      return parseShellCommands(commands.join('\n'), '.');
    })
    .filter(({ words: [first = ''] }) => /^[a-z.][\w./+-]*$/.test(first) && !BUILT_IN.test(first));
}

function findProblem(survey: Survey, call: ShellCommand, env: Environment): string | undefined {
  const [program = ''] = call.words;
  const task = findTaskInvocation(call);
  const missing = task && findMissingTask(survey, task);
  if (missing) return missing;
  const file = findScriptFile(call);
  if (file && !PLACEHOLDER.test(file) && !BUILT.test(file) && survey.has(call.folder))
    if (
      ![call.folder, '.', ...packageFolders(survey)].some((each) => survey.has(within(each, file)))
    )
      return `${file} does not exist`;
  if (program.includes('/') || isOnPath(program, env)) return undefined;
  const isOwn =
    [`node_modules/.bin/${program}`, `.venv/bin/${program}`].some((each) =>
      findAbove(survey, call.folder, each),
    ) ||
    packageFolders(survey).some((folder) => {
      const manifest = packageIn(survey, folder);
      return (
        binsOf(manifest).some(([name]) => name === program) ||
        Object.hasOwn(manifest.devDependencies, program)
      );
    });
  return isOwn ? undefined : `${program} is not on the PATH`;
}

function findMissingTask(survey: Survey, task: TaskInvocation): string | undefined {
  const names = task.names.filter((name) => !PLACEHOLDER.test(name));
  if (task.loose || !survey.has(task.folder)) return undefined;
  if (task.runner === 'make') {
    const makefiles = [task.folder, '.'].flatMap(
      (folder) => findMakefile(survey, folder, task.makefile) ?? [],
    );
    if (makefiles.length === 0) return 'there is no Makefile';
    const name = names.find(
      (each) => !makefiles.some(({ open, targets }) => open || targets.has(each)),
    );
    return name && `the Makefile has no target "${name}"`;
  }
  // The prose around it may say which package it is meant for.
  const manifests = packageFolders(survey).map((folder) => packageIn(survey, folder));
  const name = names.find((each) => !manifests.some((manifest) => findScript(manifest, each)));
  return name && `no package.json has a script "${name}"`;
}

export function isOnPath(program: string, env: Environment): boolean {
  const endings = ['', ...(env.PATHEXT?.split(';') ?? [])];
  return (env.PATH ?? env.Path ?? '')
    .split(path.delimiter)
    .some((folder) =>
      endings.some((ending) => findStats(path.join(folder, program + ending))?.isFile()),
    );
}
