import { expect, test } from 'vitest';
import { Repo } from '../../../test/support/repo';
import { layoutOf } from '../../workspace/layout';
import { OtherFiles } from '../../workspace/other-files';
import { findRunner } from './runners';

test.each([
  [
    'package.json',
    '{"scripts": {"test": "tsc && node --test --test-reporter dot lib/"}}',
    /^tsc && node --test --test-reporter=spec \S+ --test-reporter=junit \S+junit.xml lib\/$/,
  ],
  ['package.json', '{"devDependencies": {"vitest": "4"}}', /^npx vitest run /],
  [
    'package.json',
    '{"scripts": {"test": "jest"}, "devDependencies": {"vitest": "4"}}',
    /jest-junit$/,
  ],
  ['pyproject.toml', '[tool.pytest.ini_options]', /^pytest --junitxml=/],
  ['go.mod', 'module shop', /^gotestsum /],
  ['package.json', '{"scripts": ', /^none$/],
])('%s with %s', (file, text, command) => {
  const files = new OtherFiles(layoutOf(new Repo().write(file, text).root, {}));
  expect(findRunner(files)?.command ?? 'none').toMatch(command);
});
