import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { dispatch } from '../../core/dispatch';
import { findSourceReference } from '../../core/language/source';
import { NO_HISTORY } from '../../core/specs/freeze/history';
import { findNamedCitations } from '../../core/trace/citations/named-citations';
import { NO_PROOF_FACTS } from '../../core/trace/proof/proof';
import { specsToTest, testingView } from '../../core/views/testing';
import { SourceFile } from '../../core/workspace/source-file';
import { projectIn } from '../corpus/dialects';
import { EditorClient } from '../support/editor-client';
import { Repo } from '../support/repo';
import { junit, NODE_TEST, REPORT } from './proving';

const KIRO = '.kiro/specs/user-login';
const CRITERIA = [
  'WHEN the password is right THEN the system SHALL open a session',
  'WHEN five attempts fail THEN the account SHALL be locked',
];
const requirements = (criteria = CRITERIA) =>
  `### Requirement 1\n\n#### Acceptance Criteria\n\n${criteria.map((text, at) => `${at + 1}. ${text}\n`).join('')}`;
const TASKS = `- [ ] 1. Open a session\n  - _Requirements: 1.1_\n- [ ] 2. Lock the account\n  - _Requirements: 1.2_\n`;
const FEEDS = `- **FR-001**: The system MUST list feeds by date\n- **FR-002**: Users MUST be able to mute one\n`;
const EXPIRY = `### Requirement: Session expiry\nA session SHALL end after an hour.\n\n#### Scenario: Idle\n- **WHEN** an hour passes\n- **THEN** it ends\n`;
const CODE = 'export const works = true;\n';

const testOf = (name: string, title: string, comment = '') => `import assert from 'node:assert';
import { test } from 'node:test';
import { works } from '../src/${name}.mjs';

${comment}
test('${title}', () => assert.ok(works));
`;

const as = ({ root }: Repo) => ({ cwd: root, env: process.env, trusted: true });
const begin = (files: Record<string, string>) => {
  const repo = Repo.of().write('.gitignore', 'out/\n');
  for (const [file, text] of Object.entries(files)) repo.write(file, text);
  repo.commit('Plan');
  return repo;
};
const kiro = () =>
  begin({ [`${KIRO}/requirements.md`]: requirements(), [`${KIRO}/tasks.md`]: TASKS });

function build(repo: Repo, name: string, list: string, box: string, tests?: string) {
  repo.write(`src/${name}.mjs`, CODE).edit(list, `[ ] ${box}`, `[x] ${box}`);
  if (tests) repo.write(`test/${name}.test.mjs`, tests);
  repo.commit(`Build ${name}`);
}

const prove = (repo: Repo) => dispatch('prove', { report: [REPORT], command: NODE_TEST }, as(repo));
const proofs = async (repo: Repo, spec: string) =>
  (await dispatch('coverage', { spec }, as(repo))).specs[0]?.criteria.map(({ proof }) => proof);
const why = async (repo: Repo, file: string) =>
  (await dispatch('why', { file }, as(repo))).links.map(
    ({ task, criterion, via }) => `${task ?? '-'} ${criterion ?? '-'} ${via}`,
  );
const impact = async (repo: Repo, file: string) =>
  (await dispatch('impact', { paths: [file] }, as(repo))).criteria.map(
    ({ spec, id, tests }) => `${spec} ${id} ${tests[0]?.file ?? '-'}`,
  );
const diff = async (repo: Repo) =>
  (await dispatch('diff', { base: 'HEAD' }, as(repo))).specs.flatMap(({ id: spec, changes }) =>
    changes.map(({ id, kind }) => `${spec} ${id ?? ''} ${kind}`),
  );

describe('Kiro', () => {
  test('is traced and proved, and a renumbering proves no other criterion', async () => {
    const repo = kiro();
    const tags = '// Feature: user-login, Property 1: It locks\n// Validates: Requirements 1.2';
    build(repo, 'open', `${KIRO}/tasks.md`, '1.', testOf('open', 'user-login:1.1 opens'));
    build(repo, 'lock', `${KIRO}/tasks.md`, '2.', testOf('lock', 'locks', tags));
    expect(await why(repo, 'src/lock.mjs:1')).toEqual(['user-login.2 1.2 tick']);
    expect(await why(repo, 'test/lock.test.mjs:7')).toEqual(['user-login.2 1.2 citation']);
    expect(await impact(repo, 'src/lock.mjs')).toEqual(['user-login 1.2 test/lock.test.mjs']);

    await expect(dispatch('prove', {}, as(repo))).rejects.toThrow('No test command is set');
    expect((await prove(repo)).counts.passing).toBe(2);
    expect(repo.git('status', '--porcelain', '--ignored').trim()).toBe('!! out/');
    expect(repo.has('.flow')).toBe(false);
    const [item] = testingView(specsToTest(projectIn(repo)), NO_PROOF_FACTS);
    expect(item?.criteria.map(({ line, proof }) => `${line} ${proof}`)).toEqual([
      '4 passing',
      '5 passing',
    ]);
    repo.edit('src/lock.mjs', 'true', 'false');
    expect(await proofs(repo, 'user-login')).toEqual(['passing', 'stale']);
    expect((await prove(repo)).passed).toBe(false);

    repo.edit('src/lock.mjs', 'false', 'true');
    const inserted = CRITERIA.toSpliced(1, 0, 'IF mail is unverified THEN show a reminder');
    repo.write(`${KIRO}/requirements.md`, requirements(inserted));
    expect(await diff(repo)).toEqual(['user-login 1.2 added', 'user-login 1.3 renumbered']);
    repo.commit('Insert');
    const { notes, specs } = await prove(repo);
    expect(notes.join()).toMatch(/lock\.test\.mjs:6 cites user-login 1\.2, .* is now 1\.3/);
    expect(specs[0]?.criteria[1]?.proof).not.toBe('passing');
    repo.edit('test/lock.test.mjs', '1.2', '1.3').commit('Follow');
    expect((await prove(repo)).notes).toEqual([]);
    expect(await proofs(repo, 'user-login')).toEqual(['passing', 'claimed', 'passing']);
  });

  test('a task keeps its commit through a renumbering and a move', async () => {
    const repo = kiro();
    build(repo, 'lock', `${KIRO}/tasks.md`, '2.');
    repo.edit(`${KIRO}/tasks.md`, '- [x] 2.', '- [ ] 2. Send a reminder\n- [x] 3.');
    expect(await why(repo, 'src/lock.mjs')).toEqual(['user-login.3 1.2 tick']);
    repo.write('src/other.mjs', '// Other\n').commit('Renumber');
    repo.git('mv', KIRO, '.kiro/specs/sign-in');
    repo.commit('Move');
    expect(await why(repo, 'src/lock.mjs')).toEqual(['sign-in.3 1.2 tick']);
    expect(await why(repo, 'src/other.mjs')).toEqual([]);
  });

  test('a tick on a merged branch stays with its task, and tags may head a file', async () => {
    const repo = kiro();
    const list = `${KIRO}/tasks.md`;
    const tags = '// Feature: user-login, Property 1\n// Validates: Requirements 1.1\n\n';
    repo.git('checkout', '-qb', 'side');
    build(repo, 'open', list, '1.', tags + testOf('open', 'opens'));
    repo.git('checkout', '-q', '-');
    build(repo, 'lock', list, '2.');
    repo.git('merge', '-q', '--no-edit', 'side');
    repo.write(list, repo.read(list).replaceAll('\n', '\r\n'));
    repo.write('src/other.mjs', '// Other\n').commit('Use CRLF');
    expect(await why(repo, 'src/open.mjs')).toEqual(['user-login.1 1.1 tick']);
    expect(await why(repo, 'src/lock.mjs')).toEqual(['user-login.2 1.2 tick']);
    expect(await why(repo, 'src/other.mjs')).toEqual([]);
    repo.write(REPORT, junit({ opens: 'passed' }));
    const { counts } = await dispatch('prove', { report: [REPORT], import: true }, as(repo));
    expect(counts).toMatchObject({ passing: 1, claimed: 1 });
  });

  test('a list that comes ticked gives weaker links, to all its tasks', async () => {
    const repo = begin({
      [`${KIRO}/requirements.md`]: requirements(),
      [`${KIRO}/tasks.md`]: TASKS.replaceAll('[ ]', '[x]'),
      'src/all.mjs': CODE,
    });
    expect(await why(repo, 'src/all.mjs')).toEqual([
      'user-login.1 1.1 listed',
      'user-login.2 1.2 listed',
    ]);
  });
});

test('Spec Kit is traced and proved', async () => {
  const [spec, tasks] = ['specs/005-feeds/spec.md', 'specs/005-feeds/tasks.md'];
  const repo = begin({
    [spec]: FEEDS,
    [tasks]: '- [ ] T001 List them (FR-001)\n- [ ] T002 Mute\n',
  });
  build(repo, 'list', tasks, 'T001', testOf('list', '005-feeds FR-001 lists'));
  build(repo, 'mute', tasks, 'T002', testOf('mute', 'FR-002 mutes', '// Spec: 005-feeds'));
  expect(await why(repo, 'src/list.mjs:1')).toEqual(['005-feeds.T001 FR-001 tick']);
  expect(await impact(repo, 'src/list.mjs')).toEqual(['005-feeds FR-001 test/list.test.mjs']);
  expect((await prove(repo)).counts.passing).toBe(2);
  repo.edit('src/mute.mjs', 'true', 'false');
  expect(await proofs(repo, '005-feeds')).toEqual(['passing', 'stale']);
  repo.write(spec, '- **FR-001**: The system MUST list feeds by name\n');
  expect(await diff(repo)).toEqual(['005-feeds FR-001 reworded', '005-feeds FR-002 removed']);
});

test('OpenSpec is traced and proved, before and after a change is archived', async () => {
  const change = 'openspec/changes/add-expiry';
  const repo = begin({
    [`${change}/proposal.md`]: '## Why\nSessions never end.\n',
    [`${change}/tasks.md`]: '- [ ] 1.1 End idle sessions\n',
    [`${change}/specs/auth/spec.md`]: `## ADDED Requirements\n\n${EXPIRY}`,
  });
  build(repo, 'idle', `${change}/tasks.md`, '1.1', testOf('idle', 'auth: Session expiry'));
  expect((await prove(repo)).counts.passing).toBe(1);
  expect((await dispatch('coverage', {}, as(repo))).specs[0]?.criteria).toMatchObject([
    { file: `${change}/specs/auth/spec.md`, line: 3, citations: [{ line: 6 }] },
  ]);

  repo.write('openspec/changes/archive/.keep', '');
  repo.git('mv', change, 'openspec/changes/archive/2026-01-01-add-expiry');
  repo.write('openspec/specs/auth/spec.md', `## Requirements\n\n${EXPIRY}`);
  expect(await diff(repo)).toEqual(['auth Session expiry added']);
  repo.commit('Archive');
  expect(await why(repo, 'src/idle.mjs:1')).toEqual([
    'archive/2026-01-01-add-expiry.1.1 Session expiry tick',
  ]);
  expect(await impact(repo, 'src/idle.mjs')).toEqual(['auth Session expiry test/idle.test.mjs']);
  await prove(repo);
  expect(await proofs(repo, 'auth')).toEqual(['passing']);
  repo.edit('src/idle.mjs', 'true', 'false');
  expect(await proofs(repo, 'auth')).toEqual(['stale']);
  repo.edit('openspec/specs/auth/spec.md', 'Session expiry', 'Session timeout');
  expect(await diff(repo)).toEqual(['auth Session timeout renumbered']);
});

test('the server gives a hover in source, and finds the citation from the criterion', async () => {
  const repo = kiro().write('src/lock.mjs', '// user-login:1.2\n');
  const client = await EditorClient.start(repo);
  const at = (file: string, line: number, character: number) => ({
    textDocument: { uri: pathToFileURL(repo.path(file)).href },
    position: { line, character },
  });
  const hover = await client.request('textDocument/hover', at('src/lock.mjs', 0, 15));
  expect(JSON.stringify(hover)).toContain('five attempts fail');
  const references = await client.request('textDocument/references', {
    ...at(`${KIRO}/requirements.md`, 5, 0),
    context: { includeDeclaration: false },
  });
  expect(JSON.stringify(references)).toContain('src/lock.mjs');
});

test('what counts as a citation', () => {
  const project = projectIn(
    new Repo()
      .write(`${KIRO}/requirements.md`, requirements([...CRITERIA, 'Third']))
      .write('.kiro/specs/oauth/requirements.md', requirements())
      .write('specs/005-feeds/spec.md', FEEDS)
      .write('openspec/specs/auth/spec.md', `## Requirements\n\n${EXPIRY}`),
  );
  const cases = {
    'user-login 1.1-1.3': 'user-login 1.1,user-login 1.2,user-login 1.3',
    'def test_user_login_1_2_locks': 'user-login 1.2',
    'func TestUserLogin_Req1_2(': 'user-login 1.2',
    'oauth:1.1 and oauth Req 1.2': 'oauth 1.1,oauth 1.2',
    'oauth 1.1, oauth/1.1, user-login 1.1.0, user-login@1.2, user-login 1.10': '',
    'admin-user-login:1.1': '',
    'Requirements 1.2': '',
    '/**\r\n * **Feature: oauth, Property 1**\r\n * **Validates: Requirements 1.2**': 'oauth 1.2',
    '// Feature: oauth\n\n// Feature: gone, Property 1\n// Validates: Requirements 1.2': '',
    "// Feature: oauth\n\ndescribe('user-login', () => {\n  it('Req 1.1')": 'user-login 1.1',
    "describe('user-login', () => {});\n// Feature: oauth\n\n// Req 1.1": '',
    '005/FR-001 test_005_feeds_fr_002': '005-feeds FR-001,005-feeds FR-002',
    '// Spec: 005-feeds\n// 023/FR-001': '',
    'auth: Session expiry, test_auth_session_expiry': 'auth Session expiry,auth Session expiry',
    "import './auth/session-expiry'; auth_session_expiry; oauth: Session expiry": '',
  };
  const found = Object.keys(cases).map((text) => [
    text,
    findNamedCitations(project, text)
      .map(({ spec, first }) => `${spec} ${first}`)
      .join(),
  ]);
  expect(Object.fromEntries(found)).toEqual(cases);

  const file = SourceFile.of('a.js', '// user-login:1.2');
  expect(
    findSourceReference({ project, history: NO_HISTORY, file, offset: 15 })?.targets,
  ).toMatchObject([{ criterion: { text: CRITERIA[1] } }]);
});
