import { requireConfigValue } from '../../config/config-value';
import { storedConfig, withValue, writtenValue } from '../../config/flow-config';
import { isSettingKey, planSetting, writtenSetting } from '../../dialects/flow/set-setting';
import { planInit } from '../../dialects/flow/init';
import { change } from '../../session/change';
import { openSession, readProject, sessionToSetUp, type Caller } from '../../session/session';
import { CONFIG_LOCK } from '../../store/flowctl-locks';
import { writeRecord } from '../../store/record-write';
import { CONFIG_FILE } from '../../workspace/layout';
import type { Input } from '../contracts';

export const init = (_input: Input<'init'>, caller: Caller) =>
  change(sessionToSetUp(caller), planInit);

export async function getConfig({ key }: Input<'config.get'>, caller: Caller) {
  const isOwn = key !== undefined && isSettingKey(key);
  const { snapshot } = await readProject(openSession({ ...caller, everyFormat: isOwn }));
  const value = isOwn ? writtenSetting(snapshot, key) : writtenValue(snapshot, key);
  return { key: key ?? null, value: value ?? null };
}

export function setConfig({ key, value: text }: Input<'config.set'>, caller: Caller) {
  if (isSettingKey(key))
    return change(openSession({ ...caller, everyFormat: true }), ({ snapshot }) =>
      planSetting(snapshot, key, text),
    );
  const value = requireConfigValue(key, text);
  return change(openSession(caller), ({ snapshot }) => ({
    writes: [
      writeRecord(
        CONFIG_FILE,
        snapshot.file(CONFIG_FILE),
        withValue(storedConfig(snapshot), key, value),
      ),
    ],
    locks: [CONFIG_LOCK],
    result: { key, value, message: `${key} is now ${JSON.stringify(value)}.` },
  }));
}
