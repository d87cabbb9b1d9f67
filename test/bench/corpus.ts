import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** Each call makes a new clone, and returns its root. */
export interface Clones {
  flow(): string;
  tenfold(): string;
  dialect(name: string): string;
}

export function clonesOf(corpus: string, folder: string): Clones {
  const clone = (bundle: string) => {
    const root = fs.mkdtempSync(path.join(folder, 'clone-'));
    execFileSync('git', ['clone', '-q', path.join(corpus, bundle), root]);
    return root;
  };
  return {
    flow: () => clone('flow-next.bundle'),
    tenfold: () => growTenfold(clone('flow-next.bundle')),
    dialect: (name) => clone(`dialects/${name}/repo.bundle`),
  };
}

/**
 * A new clone is in a state that no working copy stays in: its files are too fresh for our caches,
 * and git must hash every one until its index is refreshed.
 */
export function settle(...roots: readonly string[]): void {
  execFileSync('sleep', ['2']);
  for (const cwd of roots) execFileSync('git', ['status'], { cwd });
}

export function dropCache(root: string): void {
  fs.rmSync(path.join(root, '.git/specrill'), { recursive: true, force: true });
}

/** The corpus with nine renumbered copies of every spec and task, added in one commit. */
function growTenfold(root: string): string {
  for (const folder of ['.flow/specs', '.flow/tasks'].map((each) => path.join(root, each))) {
    for (const name of fs.readdirSync(folder)) {
      const text = fs.readFileSync(path.join(folder, name), 'utf8');
      for (let copy = 1; copy < 10; copy++) {
        const renumber = (source: string) =>
          source.replace(
            /\bfn-(\d+)/g,
            (_, number: string) => `fn-${copy * 1000 + Number(number)}`,
          );
        fs.writeFileSync(path.join(folder, renumber(name)), renumber(text));
      }
    }
  }
  execFileSync('git', ['add', '-A'], { cwd: root });
  execFileSync('git', ['commit', '-qm', 'Grow tenfold'], { cwd: root });
  return root;
}

/** The corpus with 20,000 source files, added in one commit. One in forty cites a criterion. */
export function addSource(root: string): string {
  const cited = fs
    .readdirSync(path.join(root, '.flow/specs'))
    .filter((name) => name.endsWith('.md'))
    .filter((name) =>
      fs.readFileSync(path.join(root, '.flow/specs', name), 'utf8').includes('- **R1:**'),
    )
    .map((name) => name.split('-', 2).join('-'));
  for (let number = 0; number < 20_000; number++) {
    const folder = path.join(
      root,
      `src/area-${Math.floor(number / 500)}/part-${Math.floor(number / 20)}`,
    );
    const citation =
      number % 40 === 0 ? `// ${cited[(number / 40) % cited.length] ?? ''}:R1\n` : '';
    const code = `export const step${number} = (count: number) => count + ${number};\n`;
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, `file-${number}.ts`), citation + code.repeat(30));
  }
  execFileSync('git', ['add', '-A'], { cwd: root });
  // So many loose objects would start a collection in the background, during the timing.
  execFileSync('git', ['-c', 'gc.auto=0', 'commit', '-qm', 'Add source'], { cwd: root });
  return root;
}

/** Reopens the largest spec, so that every rule runs on it, and returns its path. */
export function openLargestSpec(root: string): string {
  const folder = path.join(root, '.flow/specs');
  const size = (name: string) => fs.statSync(path.join(folder, name)).size;
  const [name = ''] = fs
    .readdirSync(folder)
    .filter((each) => each.endsWith('.md'))
    .sort((a, b) => size(b) - size(a));
  const sidecar = path.join(folder, name.replace(/md$/, 'json'));
  fs.writeFileSync(
    sidecar,
    fs.readFileSync(sidecar, 'utf8').replace('"status": "done"', '"status": "open"'),
  );
  return path.join(folder, name);
}

/**
 * The bundle has no source, so each task gets a commit that names it. It adds a module and a test,
 * and a line each to a changelog and to `src/main.ts`, which all tasks thus share.
 */
export function addSourceCommits(root: string): string {
  const git = (args: string[], input?: string) =>
    execFileSync('git', args, { cwd: root, input, encoding: 'utf8' }).trim();
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const tasks = fs
    .readdirSync(path.join(root, '.flow/tasks'))
    .flatMap((name) => /^(.+\.\d+)\.md$/.exec(name)?.[1] ?? []);
  const head = git(['rev-parse', 'HEAD']);
  let shared = '';
  const commits = tasks.map((task, index) => {
    const name = task.replace(/^([a-z]+-\d+).*\./, '$1/');
    shared += `import './${name}';\n`;
    const files = {
      [`src/${name}.ts`]: `export const value = ${index};\n`,
      [`test/${name}.test.ts`]: `import '../../src/${name}';\n`,
      'src/main.ts': shared,
      'CHANGELOG.md': shared,
    };
    return [
      `commit refs/heads/sourced\ncommitter A <a@example.com> ${1_800_000_000 + index} +0000\n`,
      data(`Build it\n\nTask: ${task}`),
      index === 0 ? `from ${head}\n` : '',
      ...Object.entries(files).map(([file, text]) => `M 100644 inline ${file}\n${data(text)}`),
    ].join('');
  });
  git(['fast-import', '--quiet'], commits.join(''));
  git(['checkout', '-q', 'sourced']);
  return root;
}
