import * as z from 'zod';
import { fieldsOf } from '../../store/record-write';
import { loadFile } from '../../workspace/loose-files';
import { recordReader } from '../../workspace/records';

const CONFIG_FILE = 'flow2spec.config.json';

const flag = z
  .union(
    [z.boolean(), z.literal([0, 1]).transform(Boolean), z.stringbool()],
    'expected true or false',
  )
  .optional();

const readConfig = recordReader(
  z.object({
    locale: z.string().optional(),
    subAgent: flag,
    switchAgentVerification: flag,
    subAgentVerification: flag,
    intentRecognition: flag,
    changeTracking: z
      .union([z.object({ feat: flag, fix: flag, implement: flag }), flag])
      .optional(),
    collaboration: z.object({ enabled: flag, developerId: z.string().nullish() }).optional(),
  }),
);

export type Switches = ReturnType<typeof loadSwitches>;

/** Flow2Spec's settings, with its defaults. Without the file there is no language to prefer. */
export function loadSwitches(root: string) {
  const file = loadFile(root, CONFIG_FILE);
  fieldsOf(file, readConfig);
  const config = readConfig(file).value ?? {};
  const tracking = config.changeTracking;
  const tracks = (kind: 'feat' | 'fix' | 'implement') =>
    (typeof tracking === 'object' ? tracking[kind] : tracking) ?? kind !== 'fix';
  return {
    locale: config.locale ?? (file ? 'zh-CN' : null),
    subAgent: config.subAgent ?? true,
    switchAgentVerification: config.switchAgentVerification ?? config.subAgentVerification ?? true,
    intentRecognition: config.intentRecognition ?? true,
    changeTracking: { feat: tracks('feat'), fix: tracks('fix'), implement: tracks('implement') },
    collaboration: {
      enabled: config.collaboration?.enabled ?? true,
      developerId: config.collaboration?.developerId ?? '',
    },
  };
}

/** The switches as instructions, so that a skill has no table to interpret. */
export function instructionsOf(switches: Switches): string[] {
  const { locale, subAgent, switchAgentVerification, intentRecognition, changeTracking } = switches;
  const tracked = (on: boolean, work: string) =>
    on
      ? `Track ${work} as a task before you start.`
      : `Do not create a task for ${work} unless the user asks.`;
  return [
    ...(locale ? [`Write documents and topics in the language ${locale}.`] : []),
    subAgent
      ? 'You may give code to sub-agents. Only you talk to the user and write shared knowledge files.'
      : 'Use no sub-agents.',
    subAgent && switchAgentVerification
      ? 'Have each change checked by an agent other than its writer.'
      : 'Whoever writes a change also checks it.',
    intentRecognition
      ? 'Start a skill when a request clearly calls for it.'
      : 'Start a skill only when the user names it.',
    tracked(changeTracking.feat, 'a new feature'),
    tracked(changeTracking.fix, 'a fix'),
    tracked(changeTracking.implement, 'the implementation of a design'),
  ];
}
