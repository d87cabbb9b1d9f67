import { Refusal } from '../../base/errors';
import { quote } from '../../base/prose';
import { parseValue } from '../../config/config-value';
import { valueAt, withValue } from '../../config/flow-config';
import { readSettingsFile, settingsSchema } from '../../config/settings';
import { fieldsOf, writeRecord } from '../../store/record-write';
import { SETTINGS_FILE } from '../../workspace/layout';
import type { Snapshot } from '../../workspace/snapshot';

/** Whether the key belongs in `specrill.json`. In flowctl's `config.json` it would have no effect. */
export const isSettingKey = (key: string): boolean =>
  /^(?:agents|freeze|gates|loops|prove|requireEvidence|rules|runs)(?:\.|$)/.test(key);

export const writtenSetting = (snapshot: Snapshot, key: string): unknown =>
  valueAt(readSettingsFile(snapshot.file(SETTINGS_FILE)).raw ?? {}, key);

/** `null` removes the key. */
export function planSetting(snapshot: Snapshot, key: string, text: string) {
  const value = requireValue(key, text);
  const file = snapshot.file(SETTINGS_FILE);
  const fields = withValue(fieldsOf(file, readSettingsFile), key, value ?? undefined);
  const state = value === null ? 'unset' : JSON.stringify(value);
  return {
    writes: [writeRecord(SETTINGS_FILE, file, fields)],
    result: { key, value, message: `${key} is now ${state} in ${SETTINGS_FILE}.` },
  };
}

function requireValue(key: string, text: string): unknown {
  const findProblem = (value: unknown) =>
    settingsSchema.safeParse(withValue({}, key, value)).error?.issues[0]?.message;
  const value = parseValue(text);
  const problem = value === null ? undefined : findProblem(value);
  if (problem === undefined) return value;
  // A command such as `true` or `[ -f out ]` is text.
  if (findProblem(text) === undefined) return text;
  throw new Refusal(
    'config-invalid',
    `${key} cannot be ${quote(text)}: ${problem.replace(/^Invalid \w+: /, '')}.`,
    'Give another key or value.',
  );
}
