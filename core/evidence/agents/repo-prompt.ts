import * as z from 'zod';
import { parseJsonRecord } from '../../formats/json';
import { isSamePlace } from '../../host/files';
import { PROGRAMS } from './backend';
import type { AgentInvocation, Answer } from './invocation';

const windowId = z.union([z.number(), z.string()]).optional();
const folders = z.array(z.string()).catch([]);

/** The classic app has the first two keys, and the Community Edition the others. */
const windowSchema = z.object({
  windowID: windowId,
  rootFolderPaths: folders,
  window_id: windowId,
  tabs: z.array(z.object({ repo_paths: folders })).catch([]),
});

export async function askRepoPrompt(call: AgentInvocation): Promise<Answer> {
  const { access, root, argument, run, fail } = call;
  if (access !== 'read') fail('it can only review, and cannot be used as a worker');
  const ask = (...args: string[]) => run(PROGRAMS.rp, args);
  const listing = (await ask('--raw-json', '-e', 'windows')).trim();
  const window = parseJsonRecord(
    listing.startsWith('[') ? `{"windows": ${listing}}` : listing,
    z.object({ windows: z.array(windowSchema) }),
  ).value?.windows.find(({ rootFolderPaths, tabs }) =>
    [...rootFolderPaths, ...tabs.flatMap((tab) => tab.repo_paths)].some((folder) =>
      isSamePlace(folder, root),
    ),
  );
  const id = window?.window_id ?? window?.windowID ?? fail(`no RepoPrompt window has ${root} open`);
  const reply = await ask(
    ...['-w', String(id), '--raw-json', '-e'],
    `call context_builder ${JSON.stringify({ instructions: argument(), response_type: 'review' })}`,
  );
  const chat = z.object({ response: z.string().optional(), chat_id: z.string().optional() });
  const { review, ...top } =
    parseJsonRecord(reply, chat.extend({ review: chat.optional() })).value ?? {};
  const { response, chat_id }: z.infer<typeof chat> = review ?? top;
  return { text: response ?? '', session: chat_id };
}
