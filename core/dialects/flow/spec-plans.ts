import {
  appendBlock,
  applyEdits,
  insert,
  matchLineEndings,
  replace,
  type TextEdit,
} from '../../base/edits';
import { Refusal } from '../../base/errors';
import { quote, requireLine } from '../../base/prose';
import { lineAround, trimSpan } from '../../base/text';
import { criteriaOf } from '../../specs/criteria/criteria';
import { isNativeId, isSpecId } from '../../specs/ids';
import { requireBody } from '../../specs/lookup';
import type { Project, Spec } from '../../specs/project';
import { matchSpecs } from '../../specs/resolve';
import { isExcused, passesPlanReview } from '../../specs/review-policy';
import { slugOf } from '../../specs/slug';
import { writeRecord, type Fields } from '../../store/record-write';
import { writeEdits, writeText, type Write } from '../../store/write';
import { SPECS } from '../../workspace/layout';
import { SourceFile } from '../../workspace/source-file';
import { writeReplanned } from './lifecycle/review-status';
import { requireOpen } from './record-plans';
import { emptyTracker, newSpecRecord, renderSpecBody, specSidecarPath } from './templates';

export interface NewSpec {
  readonly title: string;
  readonly branch?: string;
  /** The whole body. It wins over the template. */
  readonly plan?: string;
  readonly template?: SourceFile;
  /** What its tracker block starts with. */
  readonly tracker?: Fields;
}

export async function planNewSpec(project: Project, handle: string, draft: NewSpec, now: string) {
  const title = requireLine('title', draft.title);
  const id = `${handle}-${await slugOf(title)}`;
  const branch = draft.branch === undefined ? id : requireLine('branch', draft.branch);
  const tracker = { ...emptyTracker(), ...draft.tracker };
  const body =
    draft.plan ??
    (draft.template ? fromTemplate(draft.template, `# ${id} ${title}`) : renderSpecBody(id, title));
  const writes = [
    writeRecord(specSidecarPath(project, id), undefined, {
      ...newSpecRecord(id, title, now),
      branch_name: branch,
      tracker,
    }),
    writeText(`${SPECS}/${id}.md`, undefined, body),
  ];
  return { id, title, branch, writes };
}

function fromTemplate(template: SourceFile, heading: string): string {
  const own = template.outline.headings.find(({ level }) => level === 1);
  const { frontmatter } = template.outline;
  const edit = own
    ? replace(own, heading)
    : frontmatter
      ? insert(frontmatter.end, `\n${heading}\n`)
      : insert(0, `${heading}\n\n`);
  return writeEdits(template, [edit]).after.replace(/^\uFEFF/, '');
}

/** `wor-17` for `WOR-17`; `gh-123` or `gl-123` for `#123`. */
export function trackerHandle(project: Project, identifier: string): string {
  const key = project.config.tracker.type === 'gitlab' ? 'gl' : 'gh';
  const handle = identifier.toLowerCase().replace(/^[\w./-]*#/, `${key}-`);
  if (!isSpecId(handle) || !/^\w+-\d+$/.test(handle) || isNativeId(handle))
    throw new Refusal(
      'identifier-invalid',
      `${quote(identifier)} cannot be used in a spec id.`,
      'Give an identifier such as WOR-17 or #123. The prefix "fn" is reserved.',
    );
  const [taken] = matchSpecs(project, handle);
  if (taken)
    throw new Refusal(
      'spec-exists',
      `${identifier} already names ${taken.id}.`,
      'Work in that spec.',
    );
  return handle;
}

export function planNewCriterion(spec: Spec, id: string, text: string, now: string): Write[] {
  const body = requireOpenBody(spec);
  const edit = criterionEdit(body, `- **${id}:** ${requireLine('criterion', text)}`);
  const after = criteriaOf(SourceFile.of(body.path, applyEdits(body.text, [edit])));
  // A list hides the criteria that only a table defined.
  if (after.all.length !== spec.criteria.all.length + 1)
    throw new Refusal(
      'criterion-unreadable',
      `With that line added, the criteria of ${spec.id} would not all be read.`,
      'List them under "## Acceptance Criteria" first, and close any open fence or comment.',
    );
  if (after.byId.get(id)?.retired)
    throw new Refusal(
      'text-invalid',
      `${quote(text)} would be read as a note that ${id} is retired.`,
      'Reword it to say what must be true.',
    );
  const write = writeEdits(body, [edit]);
  const isJudged = passesPlanReview(spec) || isExcused(spec);
  return isJudged ? [write, writeReplanned(spec, write, now)] : [write];
}

function criterionEdit(body: SourceFile, line: string): TextEdit {
  const { section, all } = criteriaOf(body);
  const last = all.findLast(({ label }) => label);
  if (last) return insert(lineAround(body.text, last.span.end).end, `\n${line}`);
  if (!section) return appendBlock(body.text, `## Acceptance Criteria\n\n${line}\n`);
  const content = trimSpan(body.text, section);
  return insert(content.start === content.end ? section.start : content.end, `\n\n${line}`);
}

export function requireOpenBody(spec: Spec): SourceFile {
  requireOpen(spec);
  return requireBody(spec);
}

export function planSpecBody(spec: Spec, text: string, now: string): Write[] {
  const write = writeText(
    `${SPECS}/${spec.id}.md`,
    spec.body,
    spec.body ? matchLineEndings(spec.body.text, text) : text,
  );
  return [write, writeReplanned(spec, write, now)];
}
