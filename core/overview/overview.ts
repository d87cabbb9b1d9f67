import path from 'node:path';
import { unique } from '../base/collections';
import { waitingOf } from '../inbox/waiting';
import type { Project } from '../specs/project';
import { GROUP_LABELS, GROUP_NAMES, groupOf, type GroupName } from '../steps/group';
import { cardOf, linkTo } from './cards';
import { clustersOf } from './dependencies';
import type { OverviewFacts } from './facts';
import type { Overview } from './model';
import { stuckIn } from './stuck';
import { recentVerdicts } from './verdicts';
import { noticesOf } from './waiting';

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
