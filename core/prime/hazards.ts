import path from 'node:path';
import { excerpt } from '../base/prose';
import { findMakefile, findScript, packageFolders, packageIn } from './scripts';
import {
  findScriptFile,
  findTaskInvocation,
  parseShellCommands,
  programOf,
  renderWords,
  type ShellCommand,
  type TaskInvocation,
} from './shell';
import { within, type Survey } from './survey';

export interface Inspection {
  /** The commands in the scripts and targets that it leads to. */
  readonly calls: readonly ShellCommand[];
  /** Why it must not be run. */
  readonly hazard: string | undefined;
}

const VERBS: readonly (readonly [string, RegExp])[] = [
  [
    'sets up or installs',
    /(?:^|[-_:.])(?:set-?up|bootstrap|(?:un|re)?install|provision)(?:$|[-_:.])/i,
  ],
  [
    'migrates or seeds data',
    /(?:^|[-_:.])(?:(?:make)?migrat(?:e|ions?)|seeds?)(?:$|[-_:.])|^db[:-]/i,
  ],
  [
    'deploys or publishes',
    /(?:^|[-_:.])(?:deploy|publish|push|upload)(?:$|[-_:.])|^(?:semantic-)?release/i,
  ],
];

/** Matched against a command without the program's folder. */
const COMMANDS: readonly (readonly [string, RegExp])[] = [
  [
    'sets up or installs',
    /^(?:sudo|apt|apt-get|brew|corepack|curl|wget|uvx)\b|^(?:npm|pnpm|yarn|bun)(?: -\S+(?: [^-]\S*)?)* (?:ci|i|add|update|upgrade|link|dlx)(?: |$)|^yarn(?: --(?!version|help)\S+)*$|^npx (?:-y|--yes)|^(?:uv|poetry|pipenv) (?:sync|add|lock)|^uv run (?!.*--no-sync)|^go (?:get|mod (?:tidy|download|vendor))|^git (?:clone|submodule)|^docker[- ](?:compose|run|build)|^mvnw? .*\b(?:install|deploy)\b/,
  ],
  ['migrates or seeds data', /^(?:alembic|flyway|liquibase|dbmate|goose|psql|mysql)\b/],
  [
    'deploys or publishes',
    /^(?:kubectl|helm|terraform|pulumi|ansible-playbook|aws|gcloud|az|ssh|scp|gh-pages|goreleaser)(?: |$)|^vercel(?! (?:build|dev))|^gh release|^rsync .*\S:/,
  ],
  [
    'rewrites source files',
    /^(?:prettier|biome|gofmt|gofumpt|goimports|shfmt)\b.* (?:-l?w|--write|--apply)\b| --fix(?:[ =]|$)|^(?:black|isort|rustfmt|ruff format|cargo fmt|deno fmt)\b(?!.* --(?:check|diff))|^(?:go fmt|cargo fix|dprint fmt|pre-commit run|lint-staged)\b|^(?:clang-format|autopep8|yapf)\b.* (?:-i|--in-place)\b|spotless:?apply/i,
  ],
];

/** Their arguments are data, whatever they say. */
const INERT = /^(?:echo|printf|mkdir|rm|rimraf|cp|mv|touch|cat|test|\[+|grep|ls|chmod|for|case)$/;
const WRAPPER =
  /^(?:npx|bunx|(?:npm|pnpm|yarn|bundle) exec|(?:uv|poetry|pipenv) run|python[\d.]* -m|xargs|timeout|dotenv|yarn|pnpm)(?= )/;
const MAX_CALLS = 2000;

/** Follows a command through package scripts with their hooks, Make targets and script files. */
export function inspect(survey: Survey, start: ShellCommand): Inspection {
  const queue = [{ call: start, via: '' }];
  const seen = new Set<string>();
  const calls: ShellCommand[] = [];
  const result = (hazard?: string) => ({ calls, hazard });
  for (const { call, via } of queue) {
    if (queue.length > MAX_CALLS) return result('it runs too many other commands to check');
    const effect = findEffect(call);
    if (effect) return result(`${excerpt(call.words.join(' '))}${via && `, in ${via},`} ${effect}`);
    for (const { name, text, folder, hazard } of sourcesOf(survey, call)) {
      if (hazard) return result(`${name} ${hazard}`);
      const key = JSON.stringify([name, text, folder]);
      if (seen.has(key)) continue;
      seen.add(key);
      for (const inner of parseShellCommands(text, folder)) {
        queue.push({ call: inner, via: name || via });
        if (name) calls.push(inner);
      }
    }
  }
  return result();
}

const findVerb = (name: string) => VERBS.find(([, verb]) => verb.test(name))?.[0];

function findEffect(call: ShellCommand): string | undefined {
  const program = programOf(call);
  if (INERT.test(program)) return undefined;
  const args = call.words.slice(1);
  const line = [program, ...args].join(' ');
  const names = [
    program,
    path.posix.basename(findScriptFile(call) ?? ''),
    ...(findTaskInvocation(call)?.names ??
      args.filter((word) => /^\w[\w:-]*$/.test(word)).slice(0, 3)),
  ];
  return (
    COMMANDS.find(([, pattern]) => pattern.test(line))?.[0] ?? names.map(findVerb).find(Boolean)
  );
}

interface Source {
  readonly name: string;
  readonly text: string;
  readonly folder: string;
  readonly hazard?: string;
}

function sourcesOf(survey: Survey, call: ShellCommand): Source[] {
  const { words, folder } = call;
  const program = programOf(call);
  const line = renderWords([program, ...words.slice(1)]);
  const inline: string[] = line.match(/(?<=\$\()[^)]+|(?<=`)[^`]+(?=`)/g) ?? [];
  if (WRAPPER.test(line)) inline.push(line.replace(WRAPPER, '').replace(/^(?: (?:-\S*|\d+))+/, ''));
  if (/^(?:concurrently|nodemon|(?:ba|z)?sh)$/.test(program))
    inline.push(...words.slice(1).map((word) => word.replace(/^(npm|pnpm|yarn):/, '$1 run ')));
  if (/^(?:node|python[\d.]*)$/.test(program)) inline.push(spawnedBy(words.join(' ')));
  const sources: Source[] = inline.map((text) => ({ name: '', text, folder }));

  const file = findScriptFile(call);
  // An installed tool is judged by its arguments: its source names all that it can do.
  if (file && !/node_modules\/|venv\//.test(file)) {
    const text = survey.read(within(folder, file));
    const isShell = file.endsWith('.sh') || /^#!.*sh\b/.test(text);
    sources.push({ name: file, text: isShell ? text : spawnedBy(text), folder });
  }
  const task = findTaskInvocation(call);
  if (task) sources.push(...(task.runner === 'make' ? recipesOf : scriptsOf)(survey, task));
  return sources;
}

/** The commands that a JavaScript or Python program spells out where it starts them. */
const spawnedBy = (code: string): string =>
  [...code.matchAll(/(?:\b(?:exec|spawn)\w*|subprocess\.\w+|os\.system)\(([^)]{1,400})/g)]
    .map(([, args = '']) =>
      [...args.replace(/,\s*\{[^]*/, '').matchAll(/(['"`])(.*?)\1/g)]
        .map(([, , text]) => text)
        .join(' '),
    )
    .join('\n');

function scriptsOf(survey: Survey, task: TaskInvocation): Source[] {
  // A task runner's pipeline may put any of its tasks before the one that was asked for.
  const pipeline = task.everywhere ? survey.read('turbo.json') + survey.read('nx.json') : '';
  const before = [...pipeline.matchAll(/"dependsOn":\s*\[([^\]]*)/g)].flatMap(
    ([, list = '']) => list.match(/[\w:-]+(?=")/g) ?? [],
  );
  return (task.everywhere ? packageFolders(survey) : [task.folder]).flatMap((folder) => {
    const manifest = packageIn(survey, folder);
    return [...task.names, ...before]
      .flatMap((name) =>
        name.includes('*')
          ? Object.keys(manifest.scripts).filter((key) => key.startsWith(name.replace(/\*.*/, '')))
          : [name],
      )
      .flatMap((name) => [`pre${name}`, name, `post${name}`])
      .flatMap((name) => {
        const text = findScript(manifest, name);
        return text ? [{ name: `the script "${name}"`, text, folder, hazard: findVerb(name) }] : [];
      });
  });
}

function recipesOf(survey: Survey, { names, folder, makefile: file }: TaskInvocation): Source[] {
  const makefile = findMakefile(survey, folder, file);
  if (!makefile) return [];
  const sources: Source[] = makefile.shellCalls.map((text) => ({
    name: 'the Makefile',
    text,
    folder,
  }));
  const goals = new Set(names.length > 0 ? names : [makefile.defaultGoal ?? '']);
  // Any pattern rule may be the one that makes a prerequisite.
  for (const name of makefile.targets.keys()) if (name.includes('%')) goals.add(name);
  for (const goal of goals) {
    const { needs = [], recipe = [] } = makefile.targets.get(goal) ?? {};
    const name = `the Make target "${goal}"`;
    for (const need of needs) goals.add(need);
    const isTask = !/[./%]/.test(goal);
    const isUnread =
      isTask && makefile.open && !makefile.targets.has(goal) && !survey.has(within(folder, goal));
    const hazard = isUnread ? 'cannot be read' : isTask ? findVerb(goal) : undefined;
    sources.push(...['', ...recipe].map((text) => ({ name, text, folder, hazard })));
  }
  return sources;
}
