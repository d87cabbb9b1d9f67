import path from 'node:path';
import * as z from 'zod';
import { sha256 } from '../../base/digest';
import { Refusal } from '../../base/errors';
import { listed, quote } from '../../base/prose';
import { lineAround, slice, type Span } from '../../base/text';
import { within } from '../../formats/sections';
import type { Git } from '../../host/git';
import type { Session } from '../../session/session';
import { wholeText } from '../../store/write';
import { loadFile, subfoldersOf } from '../../workspace/loose-files';
import type { SourceFile } from '../../workspace/source-file';
import { cleanPath } from '../knowledge';
import { loadSwitches } from './switches';

const TASK_ROOT = '.task';

export interface Checkbox {
  readonly text: string;
  readonly done: boolean;
}

/** A folder of `.task/`, in which an agent keeps its steps. */
export interface Checklist {
  readonly name: string;
  readonly folder: string;
  /** The folder that holds `active/` and `todo.json`. */
  readonly home: string;
  readonly file: SourceFile;
  readonly title: string;
  readonly keywords: readonly string[];
  readonly linkedSkill: string | null;
  readonly steps: readonly Checkbox[];
  readonly acceptance: readonly Checkbox[];
  /** What only a person can do, and has not. */
  readonly forUser: readonly string[];
  /** The task that it became. */
  readonly importedAs: string | undefined;
  /** Its place in `todo.json`. */
  readonly entry: number | undefined;
}

/** This developer's own, and those from before there were folders for each. Other people's are never read. */
export async function loadChecklists(root: string, git: Git | undefined): Promise<Checklist[]> {
  if (!loadFile(root, TASK_ROOT)) return [];
  const developer = await findDeveloper(root, git);
  const homes = developer ? [`${TASK_ROOT}/${developer}`, TASK_ROOT] : [TASK_ROOT];
  return homes.flatMap((home) => {
    const entries = readEntries(loadFile(root, `${home}/todo.json`));
    return subfoldersOf(root, `${home}/active`).flatMap((folder) => {
      const name = path.posix.basename(folder);
      const file = loadFile(root, `${folder}/task.md`);
      if (!file) return [];
      wholeText(file);
      const at = entries.findIndex(
        (each) => each.name === name || cleanPath(`${each.folder ?? ''}/`) === `${folder}/`,
      );
      const boxesIn = (other: string) => checkboxesOf(loadFile(root, `${folder}/${other}`));
      const [heading] = file.outline.headings;
      const steps = file.sections.find((section) => /^(?:steps|步骤)/.test(section.name));
      return {
        name,
        folder,
        home,
        file,
        title: heading?.level === 1 ? slice(file.text, heading.title) : name,
        keywords: entries[at]?.keywords ?? [],
        linkedSkill: entries[at]?.linkedSkill ?? null,
        steps: checkboxesOf(file, steps),
        acceptance: boxesIn('acceptance.md'),
        forUser: uncheckedOf(boxesIn('user-todos.md')),
        importedAs: /<!-- specrill: imported as (\S+) -->/.exec(file.text)?.[1],
        entry: at < 0 ? undefined : at,
      };
    });
  });
}

export const uncheckedOf = (boxes: readonly Checkbox[]): string[] =>
  boxes.filter(({ done }) => !done).map(({ text }) => text);

export function checkboxesOf(file: SourceFile | undefined, part?: Span): Checkbox[] {
  if (!file) return [];
  const { items } = file.outline;
  return (part ? within(items, part) : items).flatMap(({ contentStart: start }) => {
    const line = file.text.slice(start, lineAround(file.text, start).end);
    const [, mark, text] = /^\[([ xX])\]\s+(\S.*)/.exec(line) ?? [];
    return text ? [{ text: text.trim(), done: mark !== ' ' }] : [];
  });
}

const entriesSchema = z.array(
  z.object({
    name: z.string(),
    folder: z.string().optional(),
    keywords: z.array(z.string()).optional(),
    linkedSkill: z.string().nullish(),
  }),
);

function readEntries(file: SourceFile | undefined) {
  if (!file) return [];
  try {
    return entriesSchema.parse(JSON.parse(file.text));
  } catch {
    throw new Refusal(
      'record-invalid',
      `${file.path} ${file.problem?.reason ?? 'is not a JSON list of checklists'}.`,
      'Fix the file, then try again.',
    );
  }
}

async function findDeveloper(root: string, git: Git | undefined): Promise<string | undefined> {
  const { enabled, developerId } = loadSwitches(root).collaboration;
  if (!enabled) return undefined;
  if (developerId.trim() !== '') {
    const id = asFolderName(developerId);
    if (id) return id;
    throw new Refusal(
      'record-invalid',
      `The developerId ${quote(developerId)} is not a valid folder name.`,
      'Use 1 to 64 Latin letters and digits.',
    );
  }
  const configured = async (key: string) =>
    (await git?.run(['config', key]))?.stdout.toString().trim();
  const identity = (await configured('user.email')) || (await configured('user.name'));
  return identity ? (asFolderName(identity) ?? `dev-${sha256(identity).slice(0, 8)}`) : undefined;
}

function asFolderName(identity: string): string | undefined {
  const name = identity
    .toLowerCase()
    .replace(/@.*/s, '')
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  return name.length > 0 && name.length <= 64 ? name : undefined;
}

export async function requireChecklist({ layout, git }: Session, name: string): Promise<Checklist> {
  const all = await loadChecklists(layout.root, git);
  const found = all.find((each) => each.name === name);
  if (found) return found;
  throw new Refusal(
    'checklist-unknown',
    `You have no active checklist named ${quote(name)}.`,
    all.length > 0
      ? `You have ${listed(all.map((each) => each.name))}.`
      : 'Checklists are read from the .task folder.',
  );
}
