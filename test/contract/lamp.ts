import type { Files } from './project';

export const SPEC = '.flow/specs/fn-1-lamp.md';

const answer = (report: object, verdict = '') =>
  `printf '%s\\n' '\`\`\`json' '${JSON.stringify(report)}' '\`\`\`' '${verdict && `<verdict>${verdict}</verdict>`}'`;

const FINDING = {
  severity: 'P1',
  confidence: 100,
  classification: 'introduced',
  title: 'It flickers',
  body: 'Nothing steadies it.',
  path: 'src/lamp.txt',
  line: 1,
};

/** Shell lines that stand in for agents. */
const AGENTS = {
  writer: `echo works >> src/lamp.txt; ${answer({ summary: 'It works.' })}`,
  friend: answer({ findings: [] }, 'SHIP'),
  critic: answer({ findings: [FINDING] }, 'NEEDS_WORK'),
  mute: 'echo Hm.',
  broken: 'exit 3',
};

const task = (number: number, title: string, after: string[]): Files => {
  const id = `fn-1-lamp.${number}`;
  return {
    [`.flow/tasks/${id}.json`]: JSON.stringify({
      id,
      spec: 'fn-1-lamp',
      title,
      status: 'todo',
      depends_on: after,
    }),
    [`.flow/tasks/${id}.md`]: `---\nsatisfies: [R${number}]\n---\n# ${id} ${title}\n\n## Description\n${title}.\n\n**Touches:** [src/**]\n\n## Acceptance\n- [ ] It works.\n\n## Done summary\nTBD\n\n## Evidence\n- Commits:\n- Tests:\n- PRs:\n`,
  };
};

/** The project that the tests start from. Stored records name its commit, so it must not change. */
export const LAMP: Files = {
  '.flow/.gitignore': 'tmp/\nlocks/\n.locks/\npilot-runs/\n',
  '.flow/meta.json': '{"schema_version": 3}',
  '.flow/specrill.json': JSON.stringify({
    version: 1,
    agents: Object.fromEntries(
      Object.entries(AGENTS).map(([name, line]) => [name, `cat >/dev/null; ${line}`]),
    ),
    loops: { worker: 'writer' },
    gates: { test: 'test ! -e src/broken' },
  }),
  '.flow/specs/fn-1-lamp.json': JSON.stringify({
    id: 'fn-1-lamp',
    title: 'Lamp',
    status: 'open',
    ready: true,
    branch_name: 'fn-1-lamp',
  }),
  [SPEC]:
    '# Lamp\n\n## Goal & Context\nA room needs light.\n\n## Acceptance Criteria\n- **R1:** Lamp turns on.\n- **R2:** Lamp dims.\n',
  ...task(1, 'Wire the switch', []),
  ...task(2, 'Fit the dimmer', ['fn-1-lamp.1']),
  'GLOSSARY.md': '# Glossary\n\n## Dimmer\nIt sets the level.\n\n_Avoid_: fader\n',
  'src/lamp.txt': 'off\n',
};
