import { Repo } from '../support/repo';

const DAY_MS = 86_400_000;

/** Its slug, title, criteria, and its tasks with their states. Task n satisfies Rn. */
const SPECS = [
  ['catalogue', 'List every tool', 2, ['Import the shelf list:done', 'Search by name:done']],
  [
    'reservations',
    'Reserve a tool',
    4,
    [
      'Store reservations:done',
      'Refuse overlaps:done',
      'Lapse uncollected ones:in_progress',
      'Cancel:todo',
    ],
  ],
  ['reminders', 'Remind members before a loan ends', 2, []],
  [
    'deposits',
    'Take a deposit for power tools',
    2,
    ['Record a deposit:done', 'Refund by card:blocked'],
  ],
  [
    'repairs',
    'Track tools in repair',
    3,
    ['Mark a tool as broken:done', 'Hide it from search:in_progress', 'Tell who reserved it:todo'],
  ],
  [
    'labels',
    'Print shelf labels',
    3,
    ['Lay out a sheet:todo', 'Add a bar code:todo', 'Print a shelf:todo'],
  ],
  [
    'waitlist',
    'Queue for a tool that is out',
    2,
    ['Join the queue:todo', 'Offer it to the first:todo'],
  ],
  ['donations', 'Accept donated tools', 3, []],
] as const;

const DEPENDS: Record<string, string[]> = {
  reservations: ['fn-1-catalogue'],
  repairs: ['fn-1-catalogue'],
  waitlist: ['fn-2-reservations', 'fn-3-reminders'],
};

/** A project with a spec in every column, a question, a block and a claim that is five days old. */
export function busyLibrary(): Repo {
  const repo = new Repo(new Repo().path('tool-library')).write(
    '.flow/meta.json',
    '{"schema_version":3}',
  );
  repo.git('init', '-q');
  SPECS.forEach(([slug, title, criteria, tasks], index) => {
    const id = `fn-${index + 1}-${slug}`;
    const status = slug === 'catalogue' ? 'done' : 'open';
    const lines = Array.from(
      { length: criteria },
      (_, n) => `- **R${n + 1}:** Rule ${n + 1} holds.\n`,
    );
    repo.write(
      `.flow/specs/${id}.md`,
      `# ${id} ${title}\n\n## Acceptance Criteria\n\n${lines.join('')}`,
    );
    const record = { id, title, status, branch_name: id, depends_on_epics: DEPENDS[slug] ?? [] };
    repo.write(`.flow/specs/${id}.json`, JSON.stringify(record));
    tasks.forEach((task, n) => writeTask(repo, id, n + 1, task));
  });
  repo.must('question', 'ask', 'fn-3', 'Do we send text messages as well as email?');
  repo.commit('Plan the library');
  return repo;
}

function writeTask(repo: Repo, spec: string, number: number, described: string): void {
  const [title = '', status] = described.split(':');
  const id = `${spec}.${number}`;
  const summary = status === 'done' ? 'It works.' : 'TBD';
  repo.write(`.flow/tasks/${id}.json`, JSON.stringify({ id, spec, title }));
  repo.write(
    `.flow/tasks/${id}.md`,
    `---\nsatisfies: [R${number}]\n---\n# ${id} ${title}\n\n## Description\n${title}.\n\n## Acceptance\n- [ ] It works.\n\n## Done summary\n${summary}\n\n## Evidence\n- Commits:\n`,
  );
  if (status === 'todo') return;
  const isIdle = spec === 'fn-5-repairs';
  const state = {
    status,
    updated_at: new Date(Date.now() - (isIdle ? 5.5 * DAY_MS : 0)).toISOString(),
    ...(status === 'in_progress' && { assignee: isIdle ? 'codex' : 'claude' }),
    ...(status === 'blocked' && { blocked_reason: 'The payment provider has not sent its keys.' }),
  };
  repo.write(`.git/flow-state/tasks/${id}.state.json`, JSON.stringify(state));
}
