import * as z from 'zod';
import { openProject } from '../../core/dialects/open';
import type { Project } from '../../core/specs/project';
import { layoutOf } from '../../core/workspace/layout';
import { loadSnapshot } from '../../core/workspace/scan';
import { cloneBundle, readCorpus } from '../support/corpus';
import type { Repo } from '../support/repo';

const Cited = z.object({ file: z.string(), line: z.number(), id: z.string() });
const Counts = z.record(z.string(), z.record(z.string(), z.unknown()));

/** The model-labelled counts and faults of one repository. */
const Expected = z.looseObject({
  specs: Counts,
  changes: Counts.default({}),
  dangling: z.array(Cited),
  falseAlarms: z.array(Cited).default([]),
  renumberings: z.array(z.object({ commit: z.string(), staleCitations: z.array(Cited) })),
  movesWithoutStaleCitations: z.array(z.object({ commit: z.string(), file: z.string() })),
});

export const expectedOf = (name: string): z.infer<typeof Expected> =>
  Expected.parse(readCorpus(`dialects/${name}/expected.json`));

export const cloneDialect = (name: string): Repo => cloneBundle(`dialects/${name}/repo`);

export const projectIn = ({ root }: Repo): Project =>
  openProject(loadSnapshot({ ...layoutOf(root, {}), everyFormat: true }));

export const describeCited = ({ file, line, id }: z.infer<typeof Cited>): string =>
  `${file}:${line} ${id}`;
