import { Refusal } from '../base/errors';
import { quote } from '../base/prose';
import { SYNC_MODES } from './config-schema';
import { defaultValue, parseConfig, withValue } from './flow-config';

/** What `config set` stores for this text. Refuses a value that a known key cannot take. */
export function requireConfigValue(key: string, text: string): unknown {
  const value = parseValue(text);
  const problem = findProblem(key, value);
  if (!problem) return value;
  // flowctl would store a fraction as text.
  if (/^\d+\.\d+$/.test(text) && !findProblem(key, Number(text))) return Number(text);
  const usual = defaultValue(key);
  throw new Refusal(
    'config-invalid',
    `${key} cannot be ${quote(text)}: ${problem.replace(/^Invalid \w+: /, '')}.`,
    usual === undefined || typeof usual === 'object'
      ? 'Give another value.'
      : `The default is ${JSON.stringify(usual)}.`,
  );
}

/** `true`, `false`, `null`, digits, and JSON arrays and objects are typed. Anything else is text. */
export function parseValue(text: string): unknown {
  if (/^(?:true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  if (/^\d{1,15}$/.test(text)) return Number(text);
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** The value is tried alone, so that a mistake elsewhere in the file does not stand in its way. */
function findProblem(key: string, value: unknown): string | undefined {
  const [problem] = parseConfig(withValue({}, key, value)).problems;
  if (problem) return problem.key === key ? problem.message : `${problem.key}: ${problem.message}`;
  if (value === null) return undefined;
  if (key === 'evidence.persist' && value !== 'on' && value !== 'off') return 'expected on or off';
  // The schema leaves out the keys that only flowctl reads, and forgives some others.
  const usual = defaultValue(key);
  if (typeof usual === 'boolean' && typeof value !== 'boolean') return 'expected true or false';
  if (typeof usual === 'number' && typeof value !== 'number') return 'expected a number';
  const modes: readonly unknown[] = ['off', ...SYNC_MODES];
  return key.startsWith('tracker.perEvent.') && usual === 'off' && !modes.includes(value)
    ? `expected one of ${modes.join(', ')}`
    : undefined;
}
