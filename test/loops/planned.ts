import fs from 'node:fs';
import { CLI } from '../support/repo';
import { Crew, LAMP, READY_LAMP } from './crew';

export const [ONE, TWO] = [`${LAMP}.1`, `${LAMP}.2`];
export const SPECRILL = `node ${CLI}`;
export const WRITE = 'echo works >> src/$SUBJECT.txt';

export const taskFiles = (id: string, satisfies: string) => `
    === tasks/${id}.json
    ${JSON.stringify({ id, spec: LAMP, title: `Build ${id}`, status: 'todo', depends_on: [] })}
    === tasks/${id}.md
    ---
    satisfies: [${satisfies}]
    ---
    # ${id} Build it
    ## Description
    Write the file.

    **Touches:** [src/${id}.txt, src/${id}/**${id === ONE ? ', src/app.js' : ''}]
    ## Acceptance
    - [ ] It is there.
    ## Done summary
    TBD
    ## Evidence
    - Commits:
    - Tests:
    - PRs:`;

export const SINGLE = READY_LAMP + taskFiles(ONE, 'R1, R2');
export const PAIR = READY_LAMP + taskFiles(ONE, 'R1') + taskFiles(TWO, 'R2');

export const unreviewed = (fixture: string): Promise<Crew> =>
  Crew.of(fixture, { review: { backend: 'none' } });

export const inboxOf = ({ repo }: Crew) =>
  repo.must('inbox').items as { kind: string; text: string; files?: string[]; folder?: string }[];

export function addHook({ repo }: Crew, name: string, script: string): void {
  fs.chmodSync(
    repo.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`).path(`.git/hooks/${name}`),
    0o755,
  );
}

/** Gives up after a while, so that a failing test leaves no process behind. */
export const until = (condition: string): string =>
  `n=0; until ${condition}; do n=$((n+1)); [ $n -lt 1200 ] || exit 1; sleep 0.05; done`;
