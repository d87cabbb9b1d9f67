import path from 'node:path';

// What a changed path is, by its name alone. Paths are relative to the top of the repository.

const CODE =
  /\.(?:pyi?|[mc]?js|jsx|tsx?|go|rs|rb|java|kt|scala|swift|cs|cc?|cpp|cxx|hh?|hpp|hxx|sh|bash|zsh|fish|lua|pl|php|exs?|erl|elm|clj|sql)$/i;
const LOCKFILE =
  /^(?:package-lock\.json|bun\.lockb?|pnpm-lock\.yaml|(?:yarn|Gemfile|poetry|Cargo|uv|composer|mix)\.lock|go\.sum)$/;
const CHORE = /^(?:plugin\.json|package\.json|Cargo\.toml|pyproject\.toml|CHANGELOG\.md)$/;
const BUILD_FILE =
  /^(?:(?:GNU)?Makefile|Dockerfile|Justfile|Rakefile|CMakeLists\.txt|Taskfile\.ya?ml)$/i;

/** A `.txt` file is as often a dependency list or test data as it is prose. */
const PROSE_TEXT =
  /^(?:README|LICEN[CS]E|NOTICE|AUTHORS|COPYING|CHANGES|CHANGELOG|CONTRIBUTING)\.txt$/i;
const isDependencyList = (name: string) =>
  /requirements|constraints|^CMakeLists/i.test(name) && /\.txt$/i.test(name);

export type TriageClass =
  'generated' | 'lockfile' | 'artifact' | 'chore' | 'code' | 'docs' | 'other';

export function triageClassOf(file: string): TriageClass {
  const name = path.posix.basename(file);
  if (file.includes('\\')) return 'other';
  if (/^(?:node_modules|vendor|third_party|dist|build|\.next)\//.test(file)) return 'generated';
  if (LOCKFILE.test(name)) return 'lockfile';
  if (/(?:^|\/)\.flow\/(?:specs|tasks|epics)\//.test(file)) return 'artifact';
  if (CHORE.test(name)) return 'chore';
  if (CODE.test(name)) return 'code';
  const isProse =
    /\.(?:mdx?|rst|adoc)$/i.test(name) ||
    PROSE_TEXT.test(name) ||
    (/^docs\/.*\.txt$/i.test(file) && !isDependencyList(name));
  return isProse ? 'docs' : 'other';
}

/** Whether a change to this path needs the full gates. `force-full` wins even inside a docs folder. */
export function gateClassOf(file: string): 'safe' | 'force-full' | 'full' {
  const name = path.posix.basename(file);
  if (file.includes('\\') || /^\.flow\/(?:bin\/|config\.json$)/.test(file)) return 'force-full';
  if (file.startsWith('.flow/')) return 'safe';
  if (
    BUILD_FILE.test(name) ||
    CODE.test(name) ||
    isDependencyList(name) ||
    /\.(?:cmd|ps1|toml|json|ya?ml)$/i.test(name) ||
    file.startsWith('scripts/')
  )
    return 'force-full';
  return /^(?:docs|agent_docs|optimization)\/|^(?:README[^/]*|CHANGELOG\.md|GLOSSARY\.md|STRATEGY\.md)$/.test(
    file,
  )
    ? 'safe'
    : 'full';
}

/** Source that a test runner would run, going by the usual names. Fixtures and helpers' data are not. */
export const isTestCode = (file: string): boolean =>
  (CODE.test(file) || /\.(?:[mc]ts|bats|dart|feature)$/.test(file)) &&
  !/(?:^|\/)(?:(?:__)?fixtures(?:__)?|testdata|support|helpers)\/|(?:__init__|conftest)\.py$/.test(
    file,
  ) &&
  /(?:^|\/)(?:[Tt]ests?|__tests__|spec|e2e)\/|(?:[._-](?:test|spec)|[a-z]Tests?)\.\w+$|(?:^|\/)test[_.-][^/]*$/.test(
    file,
  );
