import { expect, test } from 'vitest';
import { dispatch } from '../../core/dispatch';
import { Repo } from '../support/repo';

const MANIFEST = '.Knowledge/manifest-routing.json';

test("a route's summary is that of its topics, and follows them", async () => {
  const repo = Repo.of();
  const caller = { cwd: repo.root, env: {}, trusted: true };
  const manifest = () =>
    JSON.parse(repo.read(MANIFEST)) as {
      taskToTopicRules: { summary?: string; topics: string[] }[];
    };
  const summaries = () => manifest().taskToTopicRules.map(({ summary }) => summary);
  await dispatch('knowledge.init', {}, caller);
  await dispatch('knowledge.add', { id: 'tax', summary: 'Tax rules' }, caller);
  await dispatch(
    'knowledge.add',
    { id: 'refund', summary: 'Refunds', phrases: ['refund'] },
    caller,
  );
  expect(summaries()).toEqual(['Refunds']);

  const edited = manifest();
  edited.taskToTopicRules[0]?.topics.push('tax');
  repo.write(MANIFEST, JSON.stringify(edited));
  await dispatch('knowledge.build', {}, caller);
  expect(summaries()).toEqual(['Refunds；Tax rules']);
  await dispatch('knowledge.rm', { id: 'tax' }, caller);
  expect(summaries()).toEqual(['Refunds']);

  repo.edit(MANIFEST, '"summary"', '"note"');
  await dispatch('knowledge.build', {}, caller);
  expect(summaries()).toEqual([undefined]);
});
