import { expect, test } from 'vitest';
import { predictWrite } from './write-result';

const FILES: Record<string, string> = { a: 'one\ntwo\none\n', crlf: 'one\r\ntwo\r\n' };
const patch = (...lines: string[]) => ({
  command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'),
});

test.for<[string, object, Record<string, string | null | undefined>]>([
  ['Write', { content: 'new' }, { a: 'new' }],
  ['Delete', {}, { a: null }],
  ['Edit', { old_string: 'one', new_string: '$&', replace_all: true }, { a: '$&\ntwo\n$&\n' }],
  ['Edit', { old_string: 'one\ntwo', new_string: '1\n2' }, { crlf: '1\r\n2\r\n' }],
  ['Edit', { old_string: 'absent', new_string: '' }, { a: undefined }],
  [
    'MultiEdit',
    { edits: ['1', '3'].map((new_string) => ({ old_string: 'one', new_string })) },
    { a: '1\ntwo\n3\n' },
  ],
  ['NotebookEdit', { new_source: 'x' }, { a: undefined }],
  ['apply_patch', patch('*** Add File: b', '+x', '*** Delete File: a'), { b: 'x\n', a: null }],
  [
    'apply_patch',
    patch('*** Update File: a', '*** Move to: b', '@@ two', '-one', '+3'),
    { a: null, b: 'one\ntwo\n3\n' },
  ],
  [
    'apply_patch',
    patch('*** Update File: a', '@@', '-one', '+1', ' two', '@@', '-one', '+3'),
    { a: '1\ntwo\n3\n' },
  ],
])('%s %j', ([tool, input, expected]) => {
  const results = predictWrite(tool, input, Object.keys(expected), (file) => FILES[file] ?? null);
  expect(Object.fromEntries(results)).toStrictEqual(expected);
});
