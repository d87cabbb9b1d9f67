import { groupBy, unique } from '../base/collections';
import { messageOf } from '../base/errors';
import { relativePath } from '../base/paths';
import { counted, listed } from '../base/prose';
import type { Git } from '../host/git';
import { findGitFolders, type GitFolders } from '../host/git-folders';
import { findConstellation, nameOf, repositoriesIn } from './constellation';
import { percentOf, sizeBand, type Lines } from './size';
import type { Shape } from './stacks';
import type { SurfaceList } from './surfaces';
import { MAX_FILES, type Survey } from './survey';

export interface Axis<Value> {
  readonly value: Value;
  readonly confidence: 'high' | 'medium' | 'low';
  readonly evidence: readonly string[];
}

export interface Classification {
  readonly lifecycle: Axis<'greenfield' | 'hybrid' | 'brownfield'>;
  readonly topology: { readonly monorepo: Axis<boolean>; readonly constellation: Axis<boolean> };
  readonly size: Axis<ReturnType<typeof sizeBand>>;
  readonly stacks: Axis<readonly string[]>;
  readonly shapes: Axis<readonly Shape[]>;
  readonly scope: Axis<'repository' | 'workspace-member' | 'constellation-home-base'>;
}

export const CI_FILE =
  /^(?:\.github\/workflows\/|\.(?:ci|circleci|buildkite)\/|\.gitlab-ci\.yml$|Jenkinsfile$|azure-pipelines\.yml$|\.travis\.yml$)/;

const axis = <Value>(value: Value, isSure: boolean, evidence: readonly string[]): Axis<Value> => ({
  value,
  confidence: isSure ? 'high' : 'medium',
  evidence,
});
const number = (value: number) => value.toLocaleString('en');

export async function classifyFolder(
  survey: Survey,
  lines: Lines,
  { surfaces, workspace, omitted }: SurfaceList,
  git: Git | undefined,
): Promise<Classification> {
  const { complete, files, excluded } = survey;
  const folders = findGitFolders(survey.root);
  const neighbours = folders ? findConstellation(survey, folders) : [];
  const whole = complete && omitted === 0;
  const stacks = [...groupBy(surfaces, ({ stack }) => stack)].flatMap(([stack, members]) =>
    stack ? [{ ...stack, found: members.flatMap(({ manifests }) => manifests) }] : [],
  );
  const shapes = surfaces.flatMap((surface) => surface.shapes);
  return {
    lifecycle: await lifecycleOf(survey, git, folders),
    topology: {
      monorepo:
        workspace.length > 0
          ? axis(true, true, workspace)
          : axis(false, whole, ['no workspace configuration, and no manifest refers to another']),
      constellation:
        neighbours.length > 0
          ? axis(true, neighbours.length > 1, neighbours)
          : axis(false, folders !== undefined, ['no related repository lies beside it']),
    },
    size: axis(sizeBand(lines.total, files.length), complete && !lines.estimated, [
      `${lines.estimated ? 'about ' : ''}${number(lines.total)} ${lines.total === 1 ? 'line' : 'lines'} of code and prose among ${counted(files.length, 'file')}`,
      ...(excluded > 0
        ? [`${counted(excluded, 'tool, vendored, generated or fixture file')} left out`]
        : []),
      ...(lines.duplicates > 0 ? [`${counted(lines.duplicates, 'duplicate')} left out`] : []),
      ...(complete ? [] : [`the listing stopped at ${number(MAX_FILES)} entries`]),
    ]),
    stacks: axis(
      stacks.map(({ id }) => id),
      whole &&
        (stacks.length > 0
          ? stacks.every(({ kind }) => percentOf(lines, kind) > 0)
          : percentOf(lines, 'prose') >= 80),
      stacks.length > 0
        ? stacks.map(
            ({ id, kind, found }) =>
              `${id}: ${listed(found, 3)}, ${percentOf(lines, kind)}% of the lines`,
          )
        : ['no known manifest'],
    ),
    shapes:
      shapes.length > 0
        ? axis(
            unique(shapes.map(({ shape }) => shape)),
            whole && !shapes.some(({ guessed }) => guessed),
            shapes.map(({ shape, evidence }) => `${shape}: ${evidence}`),
          )
        : {
            value: [],
            confidence: 'low',
            evidence: ['nothing shows what kind of project this is'],
          },
    scope: scopeOf(survey.root, folders),
  };
}

async function lifecycleOf(
  { files, complete }: Survey,
  git: Git | undefined,
  folders: GitFolders | undefined,
): Promise<Classification['lifecycle']> {
  const history = git && (await readHistory(git).catch((error: unknown) => messageOf(error)));
  const known = typeof history === 'object' ? history : undefined;
  const commits = known?.commits ?? 0;
  const ci = files.find((file) => CI_FILE.test(file));
  const isMature = commits >= 25 || Boolean(known?.tag ?? ci) || files.length >= 120;
  // A shallow clone's count says nothing of its age.
  const isCounted = known !== undefined && !known.isShallow;
  const isYoung = isCounted ? commits < 25 : files.length < 30;
  const unread = folders
    ? 'the history was not read, since the workspace is not trusted'
    : 'no git history';
  const result = axis<Classification['lifecycle']['value']>(
    isYoung ? (isMature ? 'hybrid' : 'greenfield') : 'brownfield',
    isCounted && complete,
    [
      known
        ? `${commits > MAX_COMMITS ? `over ${number(MAX_COMMITS)} commits` : counted(commits, 'commit')}${known.isShallow ? ' in a shallow clone' : ''}`
        : typeof history === 'string'
          ? history
          : unread,
      counted(files.length, 'file'),
      ...(known?.tag ? [`the tag ${known.tag}`] : []),
      ...(ci ? [`CI in ${ci}`] : []),
    ],
  );
  return typeof history === 'string' ? { ...result, confidence: 'low' } : result;
}

const MAX_COMMITS = 1000;

async function readHistory(git: Git) {
  const [commits, tag, shallow] = await Promise.all([
    git.text([
      'rev-list',
      '--count',
      `--max-count=${MAX_COMMITS + 1}`,
      '--ignore-missing',
      'HEAD',
      '--',
    ]),
    git.text([
      'for-each-ref',
      '--count=1',
      '--sort=-v:refname',
      '--format=%(refname:short)',
      'refs/tags',
    ]),
    git.text(['rev-parse', '--is-shallow-repository']),
  ]);
  return {
    commits: Number(commits),
    tag: tag.trim() || undefined,
    isShallow: shallow.trim() === 'true',
  };
}

function scopeOf(root: string, folders: GitFolders | undefined): Classification['scope'] {
  if (folders && folders.top !== root)
    return axis('workspace-member', true, [
      `${relativePath(folders.top, root)} in the repository ${nameOf(folders)}`,
    ]);
  if (folders) return axis('repository', true, ['the top of a git repository']);
  const children = repositoriesIn(root).map(nameOf);
  return children.length > 1
    ? axis('constellation-home-base', true, [`it holds the repositories ${listed(children)}`])
    : axis('repository', false, ['a folder outside git']);
}
