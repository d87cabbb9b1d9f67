import { shortCommit } from '../../core/base/prose';
import { markdownText } from '../../core/formats/markdown-text';
import type { DiffResult } from '../../core/operations/specs/diff';
import type { SpecDiff } from '../../core/trace/diff/compare';
import {
  describeKind,
  markdownStyle,
  noteOn,
  renderMarkdown,
  renderWords,
  type Style,
} from '../../core/trace/diff/render';
import { plain } from '../output';
import { colours } from './colours';

/** As `git diff --word-diff` marks them. */
const TEXT: Style = {
  text: plain,
  removed: (words) => colours.red(`[-${words}-]`),
  added: (words) => colours.green(`{+${words}+}`),
};

export function renderDiff({ base, specs }: DiffResult, format: 'text' | 'markdown'): string {
  const none = `No criterion has changed since ${shortCommit(base)}.`;
  if (format === 'text') return specs.map(renderSpec).join('\n\n') || none;
  return `## Changed criteria\n\n${renderMarkdown(specs, markdownStyle(markdownText)) || none}`;
}

const renderSpec = (spec: SpecDiff) =>
  [
    `${colours.bold(spec.id)} ${colours.dim(noteOn(spec))}`.trimEnd(),
    ...spec.changes.map(
      (change) =>
        `  ${change.id ?? '-'} ${colours.cyan(describeKind(change))}: ${renderWords(change, TEXT)}`,
    ),
  ].join('\n');
