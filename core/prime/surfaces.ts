import path from 'node:path';
import { unique } from '../base/collections';
import { parseJsonRecord } from '../formats/json';
import * as z from 'zod';
import { packageFolders, packageIn } from './scripts';
import { kindOf, percentOf, type Lines } from './size';
import { STACKS, TEST_FILE, type Shape, type Stack } from './stacks';
import { filesIn, within, type Survey } from './survey';

/** Something that is built and delivered on its own: a folder with a manifest. */
export interface Surface {
  readonly folder: string;
  /** Absent where there is no manifest at all. */
  readonly stack: Stack | undefined;
  readonly manifests: readonly string[];
  readonly shapes: readonly { shape: Shape; evidence: string; guessed?: boolean }[];
}

export interface SurfaceList {
  readonly surfaces: readonly Surface[];
  /** What makes it a monorepo. */
  readonly workspace: readonly string[];
  /** Surfaces past the limit. */
  readonly omitted: number;
}

const WORKSPACE_FILES = [
  'pnpm-workspace.yaml',
  'nx.json',
  'turbo.json',
  'lerna.json',
  'go.work',
  'MODULE.bazel',
  'WORKSPACE',
  'WORKSPACE.bazel',
];
const SAMPLES = /(?:^|\/)(?:examples?|samples?|templates?|tests?|__tests__|e2e|bench\w*)\//;
const MAX_SURFACES = 40;
const PROSE_PERCENT = 80;

export function findSurfaces(survey: Survey, lines: Lines): SurfaceList {
  const found = STACKS.flatMap((stack) => {
    const files = survey.files.filter(
      (file) => stack.manifests.includes(path.posix.basename(file)) && !SAMPLES.test(file),
    );
    return unique(files.map((file) => path.posix.dirname(file)))
      .filter((folder) => folder === '.' || (stack.id !== 'make' && !/^docs?$/.test(folder)))
      .map((folder) => ({
        folder,
        stack,
        manifests: stack.manifests
          .map((name) => within(folder, name))
          .filter((file) => files.includes(file)),
      }));
  });
  // Beside another stack, a Makefile is only a list of short cuts.
  const projects = found.filter(({ stack }) => stack.id !== 'make' || found.length === 1);
  const configs = WORKSPACE_FILES.filter((file) => survey.files.includes(file));
  const roots = projects.filter(
    ({ folder, stack, manifests }) =>
      folder === '.' &&
      projects.some((other) => other.stack === stack && other.folder !== '.') &&
      (manifests.some((file) => stack.workspace?.test(survey.read(file))) ||
        (stack.id === 'node' && configs.length > 0)),
  );
  // A JVM module needs its siblings, which only a build from the top provides.
  const members = projects.filter((project) =>
    project.stack.kind === 'jvm'
      ? project.folder === '.' || !roots.some(({ stack }) => stack === project.stack)
      : !roots.includes(project) || /^\[package\]/m.test(survey.read(project.manifests[0] ?? '')),
  );
  const prose = percentOf(lines, 'prose');
  const asProse = prose >= PROSE_PERCENT && {
    shape: 'prose' as const,
    evidence: `${prose}% of the lines are prose`,
  };
  const surfaces = members.slice(0, MAX_SURFACES).map((member): Surface => {
    const shapes = findShapes(survey, member.folder, member.stack, member.manifests);
    if (asProse && member.folder === '.') return { ...member, shapes: [asProse, ...shapes] };
    const evidence = `${member.manifests[0] ?? ''} names no program or service`;
    return {
      ...member,
      shapes: shapes.length > 0 ? shapes : [{ shape: 'library', evidence, guessed: true }],
    };
  });
  return {
    surfaces:
      surfaces.length > 0
        ? surfaces
        : [{ folder: '.', stack: undefined, manifests: [], shapes: asProse ? [asProse] : [] }],
    workspace: [
      ...(projects.length > 1 || configs.some((file) => /bazel|WORKSPACE/.test(file))
        ? configs
        : []),
      ...roots.flatMap(({ stack, manifests }) =>
        manifests
          .filter((file) => stack.workspace?.test(survey.read(file)))
          .map((file) => `${file} declares members`),
      ),
      ...crossReferences(survey, members.slice(0, MAX_SURFACES)),
    ],
    omitted: members.length - surfaces.length,
  };
}

export const isDeployable = ({ shapes }: Surface): boolean =>
  shapes.some(({ shape }) => !['library', 'plugin', 'prose'].includes(shape));

/** Each package after those that it depends on, so that a build finds their output. */
export function inBuildOrder(survey: Survey, surfaces: readonly Surface[]): Surface[] {
  const [ordered, seen] = [[] as Surface[], new Set<Surface>()];
  const packages = new Map(surfaces.map((each) => [each, packageIn(survey, each.folder)]));
  const visit = (surface: Surface) => {
    if (seen.has(surface)) return;
    seen.add(surface);
    const { dependencies, devDependencies } = packages.get(surface) ?? {};
    const needs = Object.keys({ ...dependencies, ...devDependencies });
    for (const [other, { name }] of packages) if (needs.includes(name)) visit(other);
    ordered.push(surface);
  };
  surfaces.forEach(visit);
  return ordered;
}

function findShapes(survey: Survey, folder: string, stack: Stack, manifests: readonly string[]) {
  const shapes = Object.entries(stack.markers).flatMap(([shape, marker]) =>
    manifests
      .flatMap((file) => {
        const text = marker.exec(shippedPart(file, survey.read(file)))?.[0].replace(/["]|:$/g, '');
        return text ? [{ shape: shape as Shape, evidence: `${file} has "${text}"` }] : [];
      })
      .slice(0, 1),
  );
  if (shapes.length > 0) return shapes;
  const sources = filesIn(survey, folder).filter(
    (file) => kindOf(file) === stack.kind && !TEST_FILE.test(file) && !SAMPLES.test(file),
  );
  const server = sources
    .filter((file) => /(?:^|\/)(?:server|main|app|index)\.\w+$/.test(file))
    .slice(0, 20)
    .find((file) => stack.serves?.test(survey.read(within(folder, file))));
  if (server)
    return [
      { shape: 'web-service' as const, evidence: `${within(folder, server)} listens on a port` },
    ];
  const main = sources.find((file) => stack.main?.test(file));
  return main
    ? [
        {
          shape: 'cli' as const,
          evidence: `${within(folder, main)} is an entry point`,
          guessed: true,
        },
      ]
    : [];
}

/** A framework that only the tests use, or that a plugin extends, says nothing about the shape. */
function shippedPart(file: string, text: string): string {
  if (!file.endsWith('package.json'))
    return text.replace(
      /^\[(?:dev-dependencies|dependency-groups|.*optional-dependencies)\][^]*?(?=^\[|(?![^]))/gm,
      '',
    );
  const { raw } = parseJsonRecord(text, z.object({}));
  const keys = ['name', 'bin', 'exports', 'types', 'engines', 'dependencies', 'scripts'];
  return JSON.stringify(Object.fromEntries(keys.map((key) => [key, raw?.[key]])));
}

function crossReferences(survey: Survey, members: readonly Omit<Surface, 'shapes'>[]): string[] {
  const folders = new Set(members.map(({ folder }) => folder));
  const names = new Map(
    packageFolders(survey)
      .filter((folder) => folders.has(folder))
      .map((folder) => [packageIn(survey, folder).name, folder]),
  );
  return members
    .flatMap(({ folder, manifests: [file = ''] }) => {
      const byPath = (survey.read(file).match(/\.\.?\/[\w./-]+/g) ?? []).map((to) =>
        within(folder, to),
      );
      const byName = Object.keys(packageIn(survey, folder).dependencies).map((name) =>
        names.get(name),
      );
      const target = [...byName, ...byPath].find((to) => to && to !== folder && folders.has(to));
      return target ? [`${file} refers to ${target}`] : [];
    })
    .slice(0, 3);
}
