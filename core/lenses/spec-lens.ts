import { h, type Child } from 'hastscript';
import type { RootContent } from 'mdast';
import { excerpt } from '../base/prose';
import { slice, type Span } from '../base/text';
import type { Gap } from '../evidence/established/gap';
import { coverageOf } from '../specs/coverage';
import { unnumberedOf } from '../specs/criteria/unnumbered';
import type { Spec } from '../specs/project';
import { describeSpecStatus } from '../specs/status';
import { proofOf, type ProofFacts } from '../trace/proof/proof';
import type { SourceFile } from '../workspace/source-file';
import { findArtifactLinks } from './artifact-link';
import { coverageMatrix, criteriaList } from './criteria';
import { listedCounters, listedParts } from './listed-parts';
import { chip, toSource, type Counter, type Page, type Part } from './page';
import { proofCounters } from './proof';
import { parseMarkdown, prose } from './prose';
import { findExceededLimit } from './size-limits';
import { taskGraph } from './task-graph';

const THESIS = /^(?:goal|overview|problem|summary|context|purpose)/;

/** How the other formats begin. */
const LEAD = /^(?:introduction|why|what changes|user scenarios)/;

/** After the plan, in this order. Any other section follows in the spec's own order. */
const DETAILS = [/^open question/, /^architecture/, /^edge case/, /^boundaries/, /^decision/];

export function specPage(
  spec: Spec,
  body: SourceFile,
  gaps: readonly Gap[],
  proof: ProofFacts,
): Page {
  const excess = findExceededLimit(body.text);
  return {
    kind: 'Spec lens',
    title: spec.title,
    badges: badgesOf(spec, gaps),
    counters: spec.supports('records')
      ? countersOf(spec, gaps, proof)
      : listedCounters(spec, proof),
    parts: excess
      ? [
          {
            title: 'Too large',
            content: h(
              'p.flag',
              `This spec is too large to show: it has ${excess}. Read the Markdown file, or shorten it.`,
            ),
          },
        ]
      : [...gapsPart(gaps), ...partsOf(spec, body, gaps, proof)],
    source: h(
      null,
      'Generated from ',
      h('a', toSource(body.path), body.path),
      '. Edit that file, not this page.',
    ),
  };
}

const gapsPart = (gaps: readonly Gap[]): Part[] =>
  gaps.length > 0
    ? [{ title: 'Not established', content: gaps.map(({ text }) => h('p.flag', text)) }]
    : [];

function partsOf(spec: Spec, body: SourceFile, gaps: readonly Gap[], proof: ProofFacts): Part[] {
  const { chapters, definitions } = body.derive(readChapters);
  const { all, section } = spec.criteria;
  const text = (nodes: readonly RootContent[]) =>
    h('.prose', prose([...nodes, ...definitions], body.path));
  const part = ({ title, nodes }: Chapter): Part => ({ title, content: text(nodes) });

  if (!spec.supports('records')) {
    const cited = all.flatMap((each) => (spec.placeOf(each)?.file === body ? each.span : []));
    const rest = chapters
      .map((each) => ({ ...each, nodes: withoutSpans(each.nodes, cited) }))
      .filter(({ nodes }) => nodes.some(isVisible));
    const first = rest.filter(({ name }) => name === '' || THESIS.test(name) || LEAD.test(name));
    const others = rest.filter((each) => !first.includes(each));
    return [...first.map(part), ...listedParts(spec, proof), ...others.map(part)];
  }

  const acceptance = chapters.find(({ start }) => start === section?.heading.start);
  const others = chapters.filter((each) => each !== acceptance && each.nodes.some(isVisible));
  const rank = ({ name }: Chapter) => [...DETAILS, /^/].findIndex((pattern) => pattern.test(name));
  const thesis = others.filter(({ name }) => name === '' || THESIS.test(name));
  const remarks = withoutSpans(
    acceptance?.nodes ?? [],
    [...all, ...unnumberedOf(body)].map(({ span }) => span),
  );
  const isPlanned = spec.tasks.length > 0;

  return [
    ...thesis.map(part),
    {
      title: 'Acceptance criteria',
      content: h(null, criteriaList(spec, body, proof), text(remarks)),
    },
    ...(isPlanned ? [{ title: 'Task graph', content: taskGraph(spec) }] : []),
    ...(isPlanned && all.length > 0
      ? [{ title: 'Coverage', content: coverageMatrix(spec, body, gaps, proof) }]
      : []),
    ...others
      .filter((each) => !thesis.includes(each))
      .sort((a, b) => rank(a) - rank(b))
      .map(part),
  ];
}

/** The first paragraph of the goal. */
export function thesisOf(body: SourceFile): Child {
  if (findExceededLimit(body.text)) return undefined;
  const { chapters, definitions } = body.derive(readChapters);
  const first = chapters
    .flatMap(({ name, nodes }) => (THESIS.test(name) ? nodes : []))
    .find(({ type }) => type === 'paragraph');
  return first && prose([first, ...definitions], body.path);
}

function badgesOf(spec: Spec, gaps: readonly Gap[]) {
  const { id, done, retired, ready, planReview, edges } = spec;
  const isStale = gaps.some((gap) => gap.kind === 'review' && gap.review === 'plan_review');
  const review = isStale ? 'stale' : planReview?.status;
  return [
    h('code', id),
    chip(describeSpecStatus(spec), spec.isOpen ? 'active' : done && !retired ? 'good' : 'muted'),
    ...(spec.supports('records') ? [] : [chip(spec.dialect.name)]),
    ...(ready ? [chip('ready', 'good')] : []),
    ...(review === undefined
      ? []
      : [
          chip(
            `plan review: ${review.replaceAll('_', ' ')}`,
            review === 'ship' ? 'good' : 'warning',
          ),
        ]),
    ...edges.map(({ written }) => chip(`after ${written}`)),
  ];
}

function countersOf(spec: Spec, gaps: readonly Gap[], proof: ProofFacts): Counter[] {
  const live = coverageOf(spec).filter(({ state }) => state !== 'retired');
  const inferred = live.filter(({ criterion }) => criterion.source?.toLowerCase() === 'inferred');
  const covered = live.filter(({ tasks }) => tasks.length > 0).length;
  const done = spec.tasks.filter(
    (task) => task.progress.status === 'done' && !gaps.some((gap) => gap.task === task.id),
  ).length;
  const open = spec.questions.filter(({ status }) => status === 'open').length;
  const unnumbered = unnumberedOf(spec.body).length;
  const linked: Counter = {
    label: 'Criteria with a task',
    value: `${covered}/${live.length}`,
    tone: covered < live.length ? 'warning' : undefined,
  };
  const plan: Counter[] = [
    ...(live.length > 0 || unnumbered === 0 ? [linked] : []),
    { label: 'Tasks done', value: `${done}/${spec.tasks.length}` },
  ];
  return [
    { label: 'Criteria', value: live.length + unnumbered },
    ...(unnumbered > 0 ? [{ label: 'Unnumbered', value: unnumbered }] : []),
    { label: 'Inferred', value: inferred.length },
    ...(spec.tasks.length > 0 ? plan : []),
    ...proofCounters(live.map(({ criterion }) => proofOf(spec, criterion, proof))),
    { label: 'Parked questions', value: open, tone: open > 0 ? 'warning' : undefined },
  ];
}

/** A top-level section, or what stands before the first, whose name is empty. */
interface Chapter {
  readonly start: number;
  readonly name: string;
  readonly title: string;
  readonly nodes: readonly RootContent[];
}

function readChapters(body: SourceFile) {
  const { text, outline, sections } = body;
  // Blanked and not cut, so that offsets hold.
  const hidden = [outline.frontmatter ?? [], findArtifactLinks(body)].flat();
  const shown = hidden.reduce(
    (rest, { start, end }) => rest.slice(0, start) + ' '.repeat(end - start) + rest.slice(end),
    text,
  );
  const nodes = parseMarkdown(shown).children;
  const isDefinition = ({ type }: RootContent) => /definition$/i.test(type);
  const between = (start: number, end: number) =>
    nodes.filter(
      (node) => !isDefinition(node) && spanOf(node).start >= start && spanOf(node).start < end,
    );

  const title = sections[0]?.heading.level === 1 ? sections[0] : undefined;
  const tops = sections.filter((each) => each !== title && each.heading.level <= 2);
  const endOf = (index: number) => tops[index]?.heading.start ?? text.length;
  const lead = [...between(0, title?.heading.start ?? 0), ...between(title?.start ?? 0, endOf(0))];
  const chapters: Chapter[] = [
    { start: -1, name: '', title: 'Introduction', nodes: lead },
    ...tops.map(({ heading, name, start }, index) => ({
      start: heading.start,
      name,
      title: excerpt(slice(text, heading.title).replace(/<!--.*?-->|\*\*|`/g, ''), 120),
      nodes: between(start, endOf(index + 1)),
    })),
  ];
  return { chapters, definitions: nodes.filter(isDefinition) };
}

const spanOf = ({ position }: RootContent): Span => ({
  start: position?.start.offset ?? 0,
  end: position?.end.offset ?? 0,
});

const isVisible = (node: RootContent) =>
  node.type !== 'html' || node.value.replace(/<!--[^]*?-->/g, '').trim() !== '';

/** What a section says besides its criteria. A subheading goes when nothing is left under it. */
function withoutSpans(nodes: readonly RootContent[], spans: readonly Span[]): RootContent[] {
  const isFree = (node: RootContent) =>
    !spans.some(({ start, end }) => start < spanOf(node).end && spanOf(node).start < end);
  return nodes
    .flatMap((node): RootContent[] => {
      if (node.type !== 'list') return isFree(node) ? [node] : [];
      const children = node.children.filter(isFree);
      return children.length > 0 ? [{ ...node, children }] : [];
    })
    .filter(
      ({ type }, index, rest) =>
        type !== 'heading' || (rest[index + 1]?.type ?? 'heading') !== 'heading',
    );
}
