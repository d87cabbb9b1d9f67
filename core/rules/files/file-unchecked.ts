import { listed } from '../../base/prose';
import { criteriaOf } from '../../specs/criteria/criteria';
import { handleOf, isSpecId, parseTaskId } from '../../specs/ids';
import type { Project } from '../../specs/project';
import { findSpec } from '../../specs/resolve';
import { SPECS, TASKS } from '../../workspace/layout';
import type { Listing } from '../../workspace/snapshot';
import type { SourceFile } from '../../workspace/source-file';
import { headOf } from '../engine/files';
import type { Rule } from '../engine/rule';

export const fileUnchecked: Rule = {
  id: 'file-unchecked',
  severity: 'hint',
  summary: 'A file in `.flow/specs` looks like a spec, and is not read as one.',
  *checkProject({ project }) {
    for (const name of project.snapshot.listing.derive(bodyNames)) {
      if (project.spec(name)) continue;
      const file = project.snapshot.file(`${SPECS}/${name}.md`);
      const reason = file?.isReadable && findReason(project, name, file);
      if (reason)
        yield { file, span: headOf(file), message: `This file is not checked: ${reason}` };
    }
  },
};

const bodyNames = ({ paths }: Listing) =>
  paths
    .filter((path) => path.startsWith(`${SPECS}/`) && path.endsWith('.md'))
    .map((path) => path.slice(SPECS.length + 1, -'.md'.length));

const GUIDE = /^readme$|^[._]|template/i;
const NOTE = /[-_.](?:notes?|summary|evidence|review|research|export)$/i;
const ADVICE =
  'To make it a spec, run "specrill spec create --title <title> --plan-file <file>", then delete the file.';

/** Nothing for a note, which has nothing to check. */
function findReason(project: Project, name: string, file: SourceFile): string | undefined {
  if (GUIDE.test(name)) return undefined;
  const task = parseTaskId(name);
  const home = task && findSpec(project, task.spec);
  if (home)
    return home.done || project.task(`${home.id}.${task.number}`)?.body
      ? undefined
      : `it is named like a task. Move it to ${TASKS}.`;

  const handle = handleOf(name);
  const holders = project.specsWithHandle(handle);
  const subject = holders.find(({ id }) => id !== handle && name.startsWith(id));
  if (subject?.done) return undefined;
  const { section, all } = criteriaOf(file);
  const isNamedAsNote = subject !== undefined || NOTE.test(name);
  const looksLikeSpec =
    all.length > 0 || (!isNamedAsNote && (section !== undefined || /^fn[-_ ]?\d/i.test(name)));
  if (!looksLikeSpec) return undefined;
  if (!isSpecId(name)) return `its name is not a spec id, such as fn-7-login. ${ADVICE}`;
  const taken = listed(holders.map(({ id }) => id));
  return `it has no .json sidecar${holders.length > 0 ? `, and ${handle} is ${taken}` : ''}. ${ADVICE}`;
}
