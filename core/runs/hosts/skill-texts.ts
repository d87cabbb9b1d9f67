/** What every session of an agent reads. */
export const ENTRY_RULE = `## Specrill

- At the first message of a session, run \`specrill resume "<the message>"\`. Offer to go on with what it finds.
- If there is a \`.Knowledge\` folder, run \`specrill knowledge route "<the request>" --read\` before you read source, and do what its last step says.
- After you answer from source what the topics should have said, end by offering specrill-record. If they did say it, say so.
- Before a task, and after any interruption, read \`specrill anchor <task>\`.
- A test cites the criterion that it checks, in its name or the comment above it: \`fn-7 R2\`.
- After editing \`.flow\` or \`.Knowledge\`, run \`specrill check\`. Before a commit, run \`specrill knowledge remind\`.
- \`specrill knowledge switches\` says when to start a skill, delegate or track work here.
- When a command refuses, it names the next step. If that is for a person, stop and tell the user.`;

const skill = (description: string, ...steps: string[]) => ({
  description,
  steps: ['Run `specrill knowledge switches`, and follow each line.', ...steps]
    .map((step, index) => `${index + 1}. ${step}`)
    .join('\n'),
});

export const SKILLS = {
  'specrill-capture': skill(
    'Turn a conversation or an idea into a spec. Use when the user wants a feature written down.',
    'Run `specrill brief`. If a spec covers this already, extend that one.',
    'Draft the goal, the boundaries and the criteria. A criterion is one statement that a test or a person can confirm. End each with `[user]`, `[paraphrase]` or `[inferred]`, by where it came from.',
    'Show the draft, and point out what you inferred. Write nothing until the user agrees.',
    'Run `specrill spec create --title <title>`, and fill in the file. Write criteria as `- **R1:** text`.',
    'Run `specrill check`. Marking the spec ready is for the user.',
  ),
  'specrill-clarify': skill(
    'Find and close the gaps in a spec or a requirement. Use before planning, or when a request is vague.',
    'Use no sub-agent for this: it is one conversation.',
    'Read the spec with `specrill cat <spec>`, and the topics that its title routes to. Answer from those and the code whatever you can.',
    "If the user has annotated the spec's lens, fetch the notes with `lavish-axi poll`. Make each an edit to the Markdown, then run `specrill lens spec <spec>`. Never do this unattended.",
    'Ask the user the rest, a few questions at a time: failure cases, limits, who may do what, and what stays out.',
    'Write each answer into the spec. Never renumber a criterion: a new one takes the next number. Without a spec, write to `.Knowledge/req-docs/`.',
    'Park what nobody can answer now with `specrill question ask`, then run `specrill check`. Show the user which criteria changed: `specrill diff <spec> --base <branch>`, or the MCP tool `diff`.',
  ),
  'specrill-plan': skill(
    'Split a spec or a design into tasks. Use when the user asks for a plan.',
    'Read the spec, its routed topics and the code that it touches. Build from the spec or a req-doc. A stock-doc is only background.',
    'See which other criteria rest on that code: `specrill impact <paths>`, or the MCP tool `impact`.',
    'If there is no technical design yet, write one first: in the spec, or without a spec in `.Knowledge/req-docs/`. Cover the interfaces, the data and the failure cases.',
    'Propose tasks that each fit one session and leave the tests passing. Each includes tests that cite its criteria, as in `fn-7 R2`. Wait for the user to agree.',
    'For each, run `specrill task create --spec <spec> --title <title> --satisfies <R-IDs> --deps <tasks> --description <text> --acceptance <checklist>`. End the description with `**Touches:** [<paths>]`, which becomes its scope.',
    'Run `specrill check` and `specrill coverage <spec>`. Go on until no criterion is unplanned.',
  ),
  'specrill-work': skill(
    'Carry out one task, or go on with an interrupted one. Use when the user asks to implement, fix or continue.',
    'Find the task with `specrill resume "<the message>"` or `specrill next`, and read `specrill anchor <task>`.',
    'Run `specrill run open <task>`. Each reply names the next step: take it.',
    'Before you change code that you do not understand, run `specrill why <file>:<line>`. `specrill impact` lists the criteria that your change puts at risk.',
    'Stay in the scope. Write tests that cite their criteria, as in `fn-7 R2`: without one, a criterion is only claimed. Verify with `specrill run check <task> -- <command>`, since only that moves the run on.',
    'Run `specrill prove <spec>` to see which criteria pass, and `specrill diff --base <branch>` to see that none changed by mistake. `prove`, `why`, `impact` and `diff` are also MCP tools.',
    'Commit, and advance the run to its end. Tell the user what is left for them to do.',
    'The last reply lists the topics and memory that may be out of date. Read them, and use specrill-record for any that are.',
  ),
  'specrill-record': skill(
    'Record what a change, a fix, a document or an answer has taught. Use when project knowledge is missing or no longer true.',
    'Work out what was learnt, from the session if the user names nothing. A one-off lesson is for `specrill memory add`. A rule that lasts is for a topic.',
    'For an architecture, a PDF or a draft, first write its settled form to `.Knowledge/stock-docs/`, and give each topic that you draw from it that file as `--doc` of `specrill knowledge add`.',
    'Find its topic and revision with `specrill knowledge list`. Keep a topic near 100 lines, say only what holds now, and put the paths that it covers in backticks. Long background goes in `.Knowledge/stock-docs/`.',
    'Write a delta: `{"baseRevisions": {"<topic>": <revision>}, "changes": [{"type": "replaceBody", "targetTopic": "<topic>", "summary": "<why>", "content": "<Markdown>"}]}`. Other types are `appendBody`, `updateFrontmatter`, and `createTopic` with `"matcher": {"includeAny": [<phrases>]}`.',
    'Run `specrill knowledge plan <file>`, and show the user its outline and diff.',
    'Once they agree, run `specrill knowledge apply <file> --confirm <token>`, then `specrill check`.',
  ),
};
