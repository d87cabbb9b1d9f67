// These name MCP tools, never the `specrill` command: a host's shell may not have it on its PATH, or may not write to `.git`.

/** What every session of an agent reads. */
export const ENTRY_RULE = `## Specrill

Use the tools of the \`specrill\` MCP server. If you have none, say so once, and work without them.

- At the first message of a session, call \`resume(message)\`. Offer to go on with what it finds.
- \`next()\` gives the one step to take, with its tool, and each tool that changes something gives the step after it. If a step is for a person, stop and tell the user.
- A task takes three calls: \`run_open(task)\`, which returns all that you need to read; \`run_check(task, command)\`, after your edits; and \`run_finish(task, summary)\`. After an interruption, open it again.
- A test cites the criterion that it checks, in its name or the comment above it: \`fn-7 R2\`.
- Outside a task, if there is a \`.Knowledge\` folder, call \`route_knowledge(request)\` before you read source, and do what its last step says. Before a commit, call \`knowledge_remind()\`.
- After you answer from source what the topics should have said, end by offering specrill-record. If they did say it, say so.
- After editing \`.flow\` or \`.Knowledge\` by hand, call \`check()\`.
- \`knowledge_switches()\` says when to start a skill, delegate or track work here.`;

const skill = (description: string, ...steps: string[]) => ({
  description,
  steps: [
    'Use the tools of the `specrill` MCP server. Once in a session, call `knowledge_switches()`, and follow each line.',
    ...steps,
  ]
    .map((step, index) => `${index + 1}. ${step}`)
    .join('\n'),
});

export const SKILLS = {
  'specrill-capture': skill(
    'Turn a conversation or an idea into a spec. Use when the user wants a feature written down.',
    'Call `search(text)`. If a spec covers this already, extend that one with `add_criterion(spec, text)`.',
    'Draft the goal, the boundaries and the criteria. A criterion is one statement that a test or a person can confirm. End each with `[user]`, `[paraphrase]` or `[inferred]`, by where it came from.',
    'Show the draft, and point out what you inferred. Write nothing until the user agrees.',
    'Call `create_spec(title, plan)` with the whole text. Write criteria as `- **R1:** text`.',
    'If its step is to fix the spec, do that. Marking the spec ready is for the user.',
  ),
  'specrill-clarify': skill(
    'Find and close the gaps in a spec or a requirement. Use before planning, or when a request is vague.',
    'Use no sub-agent for this: it is one conversation.',
    'Get the spec with `read(id)`, and the topics that its title routes to. Answer from those, from `search(text)` and from the code whatever you can.',
    "If the user has annotated the spec's lens, fetch the notes with `lavish-axi poll`. Make each an edit to the Markdown, then call `render_spec(spec)`. Never do this unattended.",
    'Ask the user the rest, a few questions at a time: failure cases, limits, who may do what, and what stays out.',
    'Write each answer into the spec. Never renumber a criterion: `add_criterion(spec, text)` gives a new one the next number. Without a spec, write to `.Knowledge/req-docs/`.',
    'Park what nobody can answer now with `ask_question(spec, text)`, then call `check()`. Show the user which criteria changed, from `diff(spec)`.',
  ),
  'specrill-plan': skill(
    'Split a spec or a design into tasks. Use when the user asks for a plan.',
    'Read the spec, its routed topics and the code that it touches. Build from the spec or a req-doc. A stock-doc is only background.',
    'See which other criteria rest on that code, with `impact(paths)`.',
    'If there is no technical design yet, write one first: in the spec, or without a spec in `.Knowledge/req-docs/`. Cover the interfaces, the data and the failure cases.',
    'Propose tasks that each fit one session and leave the tests passing. Each includes tests that cite its criteria, as in `fn-7 R2`. Wait for the user to agree.',
    'For each, call `create_task(spec, title, satisfies, deps, description, acceptance)`. End the description with `**Touches:** [<paths>]`, which becomes its scope, so include its tests.',
    'Go on until `coverage(spec)` shows no unplanned criterion. If the step is then to review the plan, call `review(kind, id)`.',
  ),
  'specrill-work': skill(
    'Carry out one task, or go on with an interrupted one. Use when the user asks to implement, fix or continue.',
    'Unless the user named the task, `next()` names it. Take any step that it puts first, such as making the branch.',
    'Call `run_open(task)`, and read the anchor that it returns: open findings first, then the criteria, the task and its context.',
    'Make the change. Stay in the scope. Write tests that cite their criteria, as in `fn-7 R2`: without one, a criterion is only claimed. `why(file, line)` explains code that you do not understand.',
    'Call `run_check(task, command)` with the tests that bear on the change, and fix what fails. Only a check made this way counts. If one that you need is refused, repeat it with a `reason`.',
    'Commit if your shell can, then call `run_finish(task, summary)`. It runs the gates. Write the summary for a person: what each changed part does.',
    'Take the step that it returns, or tell the user if it is theirs. The reply also lists topics and memory that may be out of date: use specrill-record for any that are.',
  ),
  'specrill-record': skill(
    'Record what a change, a fix, a document or an answer has taught. Use when project knowledge is missing or no longer true.',
    'Work out what was learnt, from the session if the user names nothing. A one-off lesson is for `add_memory(track, category, title, body)`. A rule that lasts is for a topic.',
    'For an architecture, a PDF or a draft, first write its settled form to `.Knowledge/stock-docs/`, and name that file in `add_topic(id, phrases, summary, doc)` for each topic that you draw from it.',
    'Find its topic and revision with `list_topics()`. Keep a topic near 100 lines, say only what holds now, and put the paths that it covers in backticks. Long background goes in `.Knowledge/stock-docs/`.',
    'Write a delta: `{"baseRevisions": {"<topic>": <revision>}, "changes": [{"type": "replaceBody", "targetTopic": "<topic>", "summary": "<why>", "content": "<Markdown>"}]}`. Other types are `appendBody`, `updateFrontmatter`, and `createTopic` with `"matcher": {"includeAny": [<phrases>]}`.',
    'Call `plan_topics(delta)`, and show the user its outline and diff.',
    'Once they agree, call `apply_topics(delta, confirm)` with its token, then `check()`.',
  ),
};
