import { sha256 } from '../../base/digest';
import { appendBlock, applyEdits, matchLineEndings } from '../../base/edits';
import type { Host } from './hook-payload';
import type { Edit } from './host-files';
import { ENTRY_RULE, SKILLS } from './skill-texts';

/** The entry rule and the skills, by path. They name no path of this machine, so they can be committed. */
export function skillFiles(host: Host, exists: (path: string) => boolean): Record<string, Edit> {
  const has = (folder: string, name: string) => exists(`${folder}/${name}/SKILL.md`);
  const skillsIn = (folder: string, ...alsoRead: string[]) =>
    Object.fromEntries(
      Object.entries(SKILLS)
        .filter(([name]) => has(folder, name) || !alsoRead.some((other) => has(other, name)))
        .map(([name, { description, steps }]) => [
          `${folder}/${name}/SKILL.md`,
          ownFile(
            `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${steps}`,
          ),
        ]),
    );
  switch (host) {
    case 'claude':
      return { '.claude/rules/specrill.md': ownFile(ENTRY_RULE), ...skillsIn('.claude/skills') };
    case 'codex':
      return {
        'AGENTS.md': inMarkedBlock(ENTRY_RULE),
        ...skillsIn('.agents/skills', '.codex/skills'),
      };
    case 'cursor':
      return {
        '.cursor/rules/specrill.mdc': ownFile(`---\nalwaysApply: true\n---\n\n${ENTRY_RULE}`),
        ...skillsIn('.cursor/skills', '.agents/skills'),
      };
    case 'copilot':
      return {
        '.github/instructions/specrill.instructions.md': ownFile(
          `---\napplyTo: '**'\n---\n\n${ENTRY_RULE}`,
        ),
        ...skillsIn('.github/skills', '.agents/skills', '.claude/skills'),
      };
    case 'deepseek':
      return {};
  }
}

const sealed = (content: string) =>
  `${content}\n\n<!-- specrill ${sha256(content).slice(0, 8)}: edit this file, and setup leaves it alone -->\n`;

/** A file is ours only while it matches its seal. Any other is the project's own, and stays. */
const ownFile =
  (content: string): Edit =>
  (text, wanted) => {
    const plain = text.replaceAll('\r\n', '\n');
    const isOurs =
      text === '' || plain === sealed(plain.slice(0, plain.lastIndexOf('\n\n<!-- specrill ')));
    if (!isOurs) return text;
    return wanted ? matchLineEndings(text, sealed(content)) : '';
  };

const [BEGIN, END] = ['<!-- specrill: begin -->', '<!-- specrill: end -->'];

const inMarkedBlock =
  (content: string): Edit =>
  (text, wanted) => {
    const block = `${BEGIN}\n${content}\n${END}\n`;
    const start = text.lastIndexOf(BEGIN);
    const end = start < 0 ? -1 : text.indexOf(END, start);
    if (end < 0) {
      const addition = appendBlock(text, block);
      return wanted
        ? applyEdits(text, [{ ...addition, text: matchLineEndings(text, addition.text) }])
        : text;
    }
    const [before, after] = [
      text.slice(0, start),
      text.slice(end + END.length).replace(/^\r?\n/, ''),
    ];
    return wanted
      ? before + matchLineEndings(text, block) + after
      : before.replace(/(?<=\n)\r?\n$/, '') + after;
  };
