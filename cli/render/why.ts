import { groupBy, unique } from '../../core/base/collections';
import { counted, excerpt, shortCommit } from '../../core/base/prose';
import type { Output } from '../../core/dispatch';

type Why = Output<'why'>;

const VIA = {
  citation: 'cited in the code',
  evidence: "in the task's evidence",
  message: 'by its message',
  summary: "it brought in the task's Done summary",
  tick: 'it ticked the task',
  listed: 'it added the list with the task already ticked',
};

const DECISIONS_SHOWN = 5;

export function renderWhy(why: Why, all: boolean): string {
  const decisions = [...groupBy(why.decisions, ({ spec }) => spec)].map(([spec, own]) => {
    const shown = all ? own : own.slice(0, DECISIONS_SHOWN);
    const [next] = own.slice(shown.length);
    return [
      `Decisions in ${spec}:`,
      ...shown.map(({ text }) => `  - ${all ? text : excerpt(text, 240)}`),
      ...(next ? [`  ${own.length - shown.length} more in ${next.file}`] : []),
    ].join('\n');
  });
  return [
    why.note,
    ...renderLinks(why.links, why),
    why.earlier.length > 0 && 'Before that, it was changed for:',
    ...renderLinks(why.earlier, why),
    ...decisions,
    why.omitted > 0 && `Left out: ${counted(why.omitted, 'more task')}. Add --all to list them.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function renderLinks(links: Why['links'], { commits }: Why): string[] {
  return [...groupBy(links, ({ task, spec }) => task ?? spec)].map(([owner, own]) => {
    const criteria = own.flatMap(({ criterion, text, retired, via }) => {
      const marks = [retired && 'retired', via === 'citation' && VIA.citation].filter(Boolean);
      const suffix = marks.length > 0 ? ` (${marks.join(', ')})` : '';
      return criterion ? [`  ${criterion}  ${excerpt(text ?? '', 240)}${suffix}`] : [];
    });
    const written = unique(own.flatMap(({ commit }) => commit ?? [])).map((id) => {
      const { subject = '', date = '' } = commits.find((each) => each.id === id) ?? {};
      const via = own.find((link) => link.commit === id && link.via !== 'citation')?.via;
      const how = via ? ` (${VIA[via]})` : '';
      return `  Commit ${shortCommit(id)}, ${date.slice(0, 10)}: ${excerpt(subject)}${how}`;
    });
    const title = own[0]?.task_title ?? own[0]?.spec_title ?? '';
    return [`${owner}  ${excerpt(title)}`, ...criteria, ...written].join('\n');
  });
}
