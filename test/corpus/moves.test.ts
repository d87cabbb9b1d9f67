import { expect, test } from 'vitest';
import { lineAround, slice } from '../../core/base/text';
import { loadHistory } from '../../core/dialects/history';
import { openGit } from '../../core/host/git';
import { checkProject } from '../../core/rules/engine/check';
import type { Finding } from '../../core/rules/engine/rule';
import { describeCorpus } from '../support/corpus';
import type { Repo } from '../support/repo';
import { cloneDialect, describeCited, expectedOf, projectIn } from './dialects';

async function findingsIn(repo: Repo, rule = 'rid-renumbered'): Promise<Finding[]> {
  const project = projectIn(repo);
  const history = await loadHistory(project, openGit(repo.root));
  expect(history.notChecked).toBeUndefined();
  return checkProject(project, history).filter((finding) => finding.rule === rule);
}

const citedAt = ({ file, span }: Finding) =>
  describeCited({
    file: file.path,
    line: file.lines.positionAt(span.start).line + 1,
    id: file.text.slice(span.start, span.end),
  });

describeCorpus('renumberings in the other formats', () => {
  test('the four in Kiro are found at their commits, and end when the tasks are replaced', async () => {
    const name = 'kiro-task-orchestrator-mcp';
    const repo = cloneDialect(name);
    const { renumberings, movesWithoutStaleCitations } = expectedOf(name);
    expect(renumberings).toHaveLength(4);
    for (const { commit, staleCitations } of renumberings) {
      repo.git('checkout', '-q', commit);
      const found = (await findingsIn(repo)).filter(({ file }) => file.path.endsWith('tasks.md'));
      const labelled = staleCitations.map(describeCited);
      expect(found.map(citedAt)).toEqual(expect.arrayContaining(labelled));
      // The labels leave out what an earlier commit moved, and an id whose new number its line has too.
      const unexplained = found.filter((finding) => {
        const { file, span, message } = finding;
        const [, since = '', now = ''] =
          /renumbered in (\w+), and is now ([\d.]+\d)/.exec(message) ?? [];
        const line = slice(file.text, lineAround(file.text, span.start));
        const isExplained = !commit.startsWith(since) || line.split(/[^\d.]+/).includes(now);
        return !isExplained && !labelled.includes(citedAt(finding));
      });
      expect(unexplained.map(citedAt)).toEqual([]);
    }
    for (const { commit } of movesWithoutStaleCitations) {
      repo.git('checkout', '-q', commit);
      expect(await findingsIn(repo)).toEqual([]);
    }
  });

  test('a Kiro list that moved with its citations is no fault, then or later', async () => {
    const name = 'kiro-sdd-orchestrator';
    const repo = cloneDialect(name);
    expect(await findingsIn(repo)).toEqual([]);
    for (const { commit } of expectedOf(name).movesWithoutStaleCitations) {
      repo.git('checkout', '-q', commit);
      expect((await findingsIn(repo)).map(citedAt)).toEqual([]);
    }
  });

  test.each(['speckit-artgraph', 'speckit-gatling-picatinny'])(
    '%s has no rewrite',
    async (name) => {
      expect((await findingsIn(cloneDialect(name))).map(({ message }) => message)).toEqual([]);
    },
  );

  test('a rename under an active OpenSpec change is one finding, with the new name', async () => {
    const name = 'openspec-agent-bridge-mcp';
    const repo = cloneDialect(name);
    const [rename] = expectedOf(name).renumberings;
    repo.git('checkout', '-q', rename?.commit ?? '');
    const found = await findingsIn(repo, 'satisfies-unknown');
    const own = found.filter(({ message }) => message.includes('Smoke probes'));
    expect(own.map(citedAt)).toEqual(rename?.staleCitations.map(describeCited));
    expect(own[0]?.message).toMatch(
      /renamed to "Smoke probes exercise task path with bounded prompts"/,
    );
    expect(await findingsIn(repo)).toEqual([]);
  });
});
