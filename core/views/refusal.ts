import { commandsIn, inEditorWords } from '../base/editor-words';
import type { Refusal } from '../base/errors';
import type { Detour, Way } from '../base/ways';
import { parseTaskId } from '../specs/ids';

/** The message of a refusal in the editor, and its buttons. */
export function refusalInEditor({ reason, next, forEditor = {} }: Refusal): {
  message: string;
  ways: Way[];
} {
  const advice = forEditor.next ?? next;
  const ways = [...detoursIn(advice), ...(forEditor.ways ?? [])];
  return {
    message: `${forEditor.reason ?? reason} ${inEditorWords(advice)}`,
    // Of two with one label, nobody could tell which is which.
    ways: ways.filter(({ label }, index) => ways.findIndex((way) => way.label === label) === index),
  };
}

const detoursIn = (advice: string): Detour[] =>
  commandsIn(advice).map(({ id, ...command }) => {
    const spec = id === undefined ? undefined : parseTaskId(id)?.spec;
    return { kind: 'command', ...command, ...(spec ? { spec, task: id } : { spec: id }) };
  });
