import { expect, test } from 'vitest';
import { TASK_1 } from '../support/lamp';
import { expectRefusal } from '../support/refusals';
import { DIM, Guarded } from './guarded';

const OTHER = 'src/other.js';

test('only the content that was allowed is explained', () => {
  const repo = Guarded.opened().write(DIM, 'dims');
  repo.attempt('a.js', 'one');
  repo.decide('allow-once');
  expect(repo.write('a.js', 'not one').status().unexplained).toEqual(['a.js']);
  expect(repo.write('a.js', 'one').status().unexplained).toEqual([]);
  repo.attempt('a.js', 'two');
  repo.decide('reject');
  expect(repo.write('a.js', 'two').test().code).toBe('path-rejected');
  expect(repo.write('a.js', 'one').test().stage).toBe('TEST');
});

test('a change that was found afterwards is allowed as it then is', () => {
  const repo = Guarded.opened().write(DIM, 'dims').write('a.js', 'one').remove(OTHER);
  repo.test();
  expect(repo.decide('allow-once').unexplained).toEqual([]);
  expect(repo.write('a.js', 'two').test().blocker).toMatchObject({ paths: ['a.js'] });
});

test('an allowed edit explains its result, and no change that the shell made before it', () => {
  const repo = Guarded.opened();
  const allowEdit = (old_string: string, new_string: string) => {
    const tool_input = { file_path: OTHER, old_string, new_string };
    repo.hook('claude', { tool_name: 'Edit', tool_input });
    repo.decide('allow-once');
    return repo.edit(OTHER, old_string, new_string).status().unexplained;
  };
  expect(allowEdit('other', 'another')).toEqual([]);
  repo.write(OTHER, 'another, and more');
  expect(allowEdit('another', 'a third')).toEqual([OTHER]);
});

test('a rejection outlasts a new plan, gives its reason, and is lifted only on purpose', () => {
  const repo = Guarded.opened();
  repo.attempt('lib/a.js');
  repo.step('resolve', '--decision', 'reject', '--reason', 'It is generated.');
  repo.attempt('lib/b.js');
  repo.decide('expand', '--path', 'lib/**');
  repo.edit(TASK_1, 'level falls', 'level sinks').step('advance');
  expect([repo.attempt('lib/b.js'), repo.attempt('lib/a.js'), repo.status().blocker]).toEqual([
    undefined,
    expect.stringMatching(/rejected.*lib\/a\.js.*It is generated/),
    null,
  ]);
  repo.write('lib/a.js', '');
  expect(expectRefusal(repo, ['run', 'advance'], 'path-rejected')).toContain('It is generated');
  expect(repo.decide('expand', '--path', 'lib/**').unexplained).toEqual([]);
  expect(repo.attempt('lib/a.js')).toBeUndefined();
});
