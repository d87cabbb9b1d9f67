import path from 'node:path';
import { listed } from '../../base/prose';
import type { Project } from '../../specs/project';
import { writeText } from '../../store/write';
import { MEMORY } from '../../workspace/layout';
import { loadFile } from '../../workspace/loose-files';
import { describeFlatFiles } from './flat-files';
import { CATEGORIES, loadMemory } from './memory';
import { requireMemoryOn } from './new-entry';

const README = `# Memory

Past bugs, decisions and lessons, one to a file: \`<track>/<category>/<slug>-<date>.md\`.

Add one with \`specrill memory add\`, and find one with \`specrill memory search\`.
`;

/** A folder for each category, with a file that lets git carry it. What exists is left alone. */
export function planMemoryFolders(project: Project) {
  requireMemoryOn(project);
  const { root } = project;
  const keepers = Object.entries(CATEGORIES).flatMap(([track, categories]) =>
    categories.map((category) =>
      writeText(`${MEMORY}/${track}/${category}/.gitkeep`, undefined, ''),
    ),
  );
  const writes = [writeText(`${MEMORY}/README.md`, undefined, README), ...keepers].filter(
    (write) => !loadFile(root, write.path),
  );
  const legacy = describeFlatFiles(loadMemory(root)).map(({ filename }) => filename);
  const hint =
    legacy.length > 0
      ? `The older flat form is still read: ${listed(legacy)}. To migrate, add each note with "specrill memory add", then delete the file.`
      : undefined;
  const said = writes.length > 0 ? `Set up ${MEMORY}.` : `${MEMORY} is set up already.`;
  return {
    writes,
    result: {
      path: path.join(root, MEMORY),
      created: writes.map((write) => write.path),
      legacy,
      hint,
      message: hint ? `${said}\n${hint}` : said,
    },
  };
}
