import { handleOf } from '../../../specs/ids';
import type { Spec } from '../../../specs/project';
import { matchSpecs } from '../../../specs/resolve';

/** A place in a text where a spec's `fn-7` stands, alone or as the start of a longer id. */
export interface HandleMention {
  readonly start: number;
  /** With its slug and task number. */
  readonly text: string;
  /** False where it may mean another spec with that number. */
  readonly sure: boolean;
}

/** These name the spec as it was, and stay true only if they are left alone. */
const KEPT = String.raw`https?://[^\s"]+|"branch(?:_name)?":\s*"[^"]*"|"former_ids":\s*\[[^\]]*\]`;

/**
 * The mentions that mean `spec`, or may. Code and comments count, since a command or a path names
 * a spec too. `home` is the spec that the text belongs to, whose short id means itself.
 * `companions` are the names of notes that move with the spec, such as `fn-7-login-notes`.
 */
export function findHandleMentions(
  text: string,
  spec: Spec,
  home: Spec | undefined,
  companions: ReadonlySet<string>,
): HandleMention[] {
  const { project } = spec;
  const handle = handleOf(spec.id);
  const pattern = new RegExp(
    String.raw`${KEPT}|(?<![a-zA-Z0-9])(${handle}(?!\d)(?:-[a-z0-9]+)*)(\.\d+)?(?![a-zA-Z0-9])`,
    'g',
  );
  return [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: id, 2: task, index }) => {
    if (!id) return [];
    const mention = (sure: boolean) => [{ start: index, text: whole, sure }];
    if (companions.has(id)) return mention(true);
    const named = id === handle ? project.specsWithHandle(handle) : matchSpecs(project, id);
    // An old title, or a word such as "fn-7-style".
    if (named.length === 0)
      return home !== spec && isNumberedAlike(home, spec) ? [] : mention(false);
    if (!named.includes(spec)) return [];
    if (named.length === 1) return mention(true);
    const meansHome = home && named.includes(home) && (!task || project.task(home.id + task));
    if (!meansHome) return mention(false);
    return home === spec ? mention(true) : [];
  });
}

const isNumberedAlike = (one: Spec | undefined, other: Spec) =>
  one !== undefined && handleOf(one.id) === handleOf(other.id);
