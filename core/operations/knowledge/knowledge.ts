import { isRefusal } from '../../base/errors';
import { counted } from '../../base/prose';
import { instructionsOf, loadSwitches } from '../../knowledge/checklists/switches';
import { addTopic } from '../../knowledge/edits/add-topic';
import { copyToManifest, fillFrontmatter } from '../../knowledge/edits/build';
import { Draft } from '../../knowledge/edits/draft';
import { planConflictMerge } from '../../knowledge/edits/merge-conflicts';
import { planKnowledgeInit } from '../../knowledge/edits/scaffold';
import { removeTopic, requireTopicId } from '../../knowledge/edits/topic-plans';
import { loadFeatures } from '../../knowledge/feature-map';
import { cleanPath, knowledgeOf } from '../../knowledge/knowledge';
import { renderRouting, requireReadable, route as routeRequest } from '../../knowledge/route';
import { revisionOf, topicFields } from '../../knowledge/topic-file';
import { change } from '../../session/change';
import { openSession, readProject, sessionToSetUp, type Caller } from '../../session/session';
import type { Input } from '../contracts';

const read = async (caller: Caller) => knowledgeOf(await readProject(openSession(caller)));

export async function route({ request, ...options }: Input<'knowledge.route'>, caller: Caller) {
  const routing = routeRequest(await read(caller), request, options);
  return {
    ...routing,
    summary: renderRouting(routing, false),
    markdown: renderRouting(routing, true),
  };
}

export async function list(_input: Input<'knowledge.list'>, caller: Caller) {
  const knowledge = await read(caller);
  requireReadable(knowledge);
  const topics = [...knowledge.topics.values()].map(({ id, file, path }) => ({
    id,
    path: path?.text ?? null,
    revision: file ? revisionOf(file) : null,
    summary: file ? topicFields(file).summary : '',
    dependsOn: knowledge.dependenciesOf(id).map(({ text }) => text),
    routes: knowledge.routesTo(id).map(({ task }) => task),
  }));
  return { topics, count: topics.length };
}

export const features = (_input: Input<'repo-map.list'>, caller: Caller) =>
  loadFeatures(openSession(caller).layout.root);

export function switches(_input: Input<'knowledge.switches'>, caller: Caller) {
  const found = loadSwitches(openSession(caller).layout.root);
  return { ...found, instructions: instructionsOf(found) };
}

export const init = (_input: Input<'knowledge.init'>, caller: Caller) =>
  change(sessionToSetUp(caller), planKnowledgeInit);

/** Runs a plan that says what it did, and reports the files that it changes. */
function changeKnowledge(caller: Caller, plan: (draft: Draft) => string) {
  return change(openSession(caller), (project) => {
    const draft = new Draft(knowledgeOf(project));
    const done = plan(draft);
    const { writes } = draft;
    const message =
      writes.length > 0
        ? `${done}: ${counted(writes.length, 'file')} changed.`
        : 'Already up to date.';
    return { writes, result: { files: writes.map((write) => write.path), message } };
  });
}

export const build = ({ fixTopics }: Input<'knowledge.build'>, caller: Caller) =>
  changeKnowledge(caller, (draft) => {
    for (const id of draft.knowledge.topics.keys()) {
      if (fixTopics) fillFrontmatter(draft, id);
      copyToManifest(draft, id);
    }
    return 'Updated the manifest from the topics';
  });

export async function add(
  { id, phrases = [], ...content }: Input<'knowledge.add'>,
  caller: Caller,
) {
  try {
    return await changeKnowledge(caller, (draft) => addTopic(draft, id, phrases, content));
  } catch (error) {
    // A bad id is told first, so that nobody sets up a knowledge base for it.
    if (isRefusal(error, 'no-knowledge', 'no-project')) requireTopicId(id);
    throw error;
  }
}

export const remove = ({ id, fallback }: Input<'knowledge.rm'>, caller: Caller) =>
  changeKnowledge(caller, (draft) => {
    const atPath = [...draft.knowledge.topics.values()].find(
      ({ file }) => file?.path === cleanPath(id),
    );
    removeTopic(draft, atPath?.id ?? id, fallback);
    return `Removed ${atPath?.id ?? id}`;
  });

export function merge(_input: Input<'knowledge.merge'>, caller: Caller) {
  const session = openSession(caller);
  return change(session, (project) => planConflictMerge(project, session.git));
}
