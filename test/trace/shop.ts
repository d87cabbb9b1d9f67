import { Repo } from '../support/repo';

export const SPEC = '.flow/specs/fn-1-cart.md';
export const taskFile = (number: number): string => `.flow/tasks/fn-1-cart.${number}.md`;

/** A committed spec with three tasks to do, and one file that predates them. */
export function shop(): Repo {
  const repo = Repo.of(`
    === specs/fn-1-cart.md
    # Cart

    ## Acceptance Criteria
    - **R1:** The cart survives a reload.
    - **R2:** An empty cart cannot be paid for.
    - **R3:** Totals are in cents.

    ## Decision Context
    - Local storage, because guests have no account.
    - No floats: they round wrongly (R3).
    === tasks/fn-1-cart.1.md
    ---
    satisfies: [R1]
    ---
    # Save the cart
    === tasks/fn-1-cart.2.md
    ---
    satisfies: [R2]
    ---
    # Guard the payment
    === tasks/fn-1-cart.3.md
    ---
    satisfies: [R3]
    ---
    # Add up
    === src/old.js
    export const old = 1;
  `);
  repo.commit('Plan');
  return repo;
}

/** Writes what flowctl leaves in a task that it finished. Specrill takes no part. */
export const finish = (repo: Repo, number: number, commit = ''): Repo =>
  repo
    .edit(taskFile(number), '## Done summary\nTBD', '## Done summary\nBuilt it.')
    .edit(taskFile(number), '- Commits:', `- Commits: ${commit}`);

/** Long enough for git to know it again after a rename. */
export const source = (name: string): string =>
  [1, 2, 3, 4, 5, 6].map((line) => `export const ${name}${line} = ${line};\n`).join('');

export function shallowClone(repo: Repo, depth: number): Repo {
  const clone = new Repo();
  clone.git('clone', '-q', `--depth=${depth}`, `file://${repo.root}`, '.');
  return clone;
}
