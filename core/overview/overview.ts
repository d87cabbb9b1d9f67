import path from 'node:path';
import { unique } from '../base/collections';
import type { Facts } from '../evidence/established/facts';
import { waitingOf } from '../inbox/waiting';
import type { RunReport } from '../runs/report';
import type { Project } from '../specs/project';
import { GROUP_LABELS, GROUP_NAMES, groupOf, type GroupName } from '../steps/group';
import type { Step } from '../steps/step';
import { cardOf, linkTo } from './cards';
import { clustersOf } from './dependencies';
import type { Overview } from './model';
import { stuckIn } from './stuck';
import { recentVerdicts } from './verdicts';
import { noticesOf } from './waiting';

/** What the overview needs besides the files. */
export interface OverviewFacts extends Outlook {
  /** Of the open specs. Absent where git failed. */
  readonly established: Facts | undefined;
  readonly runs: readonly RunReport[];
  readonly now: number;
}

/** The part that takes longest to learn, and that the page can do without. */
export interface Outlook {
  /** By spec id. */
  readonly steps: ReadonlyMap<string, Step>;
  /** The ids of the tasks that are claimed, and show no sign of work. */
  readonly idle: ReadonlySet<string>;
}

export const NO_OUTLOOK: Outlook = { steps: new Map(), idle: new Set() };

const SHELVED: readonly GroupName[] = ['current', 'closed'];

/** It decides nothing: each part is the answer that the views and the commands give too. */
export function overviewOf(project: Project, facts: OverviewFacts): Overview {
  const inbox = waitingOf(project, facts.runs);
  const groups = new Map(project.specs.map((spec) => [spec, groupOf(spec, inbox)]));
  const within = (name: GroupName) => [...groups].filter(([, group]) => group.name === name);
  const work = [...groups].flatMap(([spec, { name }]) => (SHELVED.includes(name) ? [] : [spec]));
  const { waiting, blocked } = noticesOf(project, inbox, groups);
  return {
    name: path.basename(project.root),
    formats: unique(project.specs.map(({ dialect }) => dialect.name)),
    waiting,
    stuck: [...blocked, ...stuckIn(work, facts)],
    columns: GROUP_NAMES.filter((name) => !SHELVED.includes(name)).map((name) => ({
      name,
      label: GROUP_LABELS[name],
      cards: within(name).map(([spec, group]) => cardOf(spec, group, facts)),
    })),
    shelves: SHELVED.flatMap((name) => {
      const specs = within(name).map(([spec]) => ({
        ...linkTo(spec),
        isRetired: spec.retired !== undefined,
      }));
      if (name === 'closed') specs.reverse();
      return specs.length > 0 ? [{ name, label: GROUP_LABELS[name], specs }] : [];
    }),
    dependencies: clustersOf(work, groups),
    verdicts: recentVerdicts(project, facts.established),
  };
}
