import path from 'node:path';
import { Refusal, UsageError } from '../base/errors';
import { excerpt } from '../base/prose';
import { isFolder, realPath } from '../host/files';
import { openGit } from '../host/git';
import { findGitFolders } from '../host/git-folders';
import type { Caller } from '../session/session';
import { classifyFolder } from './classify';
import { readInstructions } from './instructions';
import { planProbes, type Probe } from './plan';
import { runProbes, type ProbeOutcome } from './probe';
import { classificationSection, renderMarkdown, renderText, reportSections } from './report';
import { renderWords } from './shell';
import { countLines } from './size';
import { findSurfaces } from './surfaces';
import { loadSurvey } from './survey';
import { judge } from './verdict';

export async function classifyProject(caller: Caller) {
  const { survey, lines, layout, git } = await observe(caller);
  const classification = await classifyFolder(survey, lines, layout, git);
  return { ...classification, message: renderText([classificationSection(classification)]) };
}

/** What `assess` would run. Its token, given as `confirm`, holds `assess` to exactly that. */
export async function planAssessment(caller: Caller) {
  const { probes, token } = (await prepare(caller)).planned;
  const commands = probes
    .filter(({ skip }) => !skip)
    .map(({ step, folder, words, leadsTo, seconds }) => ({
      step,
      folder,
      command: renderWords(words),
      leadsTo,
      seconds,
    }));
  const skipped = probes.flatMap(({ step, folder, words, skip }) =>
    skip ? [{ step, folder, command: renderWords(words), reason: skip }] : [],
  );
  const message = commands
    .flatMap(({ folder, command, leadsTo, seconds }) => [
      `${command}  (${folder === '.' ? '' : `in ${folder}, `}at most ${seconds} s)`,
      ...(leadsTo.length > 0 ? [`    runs ${excerpt(leadsTo.join('; '), 300)}`] : []),
    ])
    .join('\n');
  return { commands, skipped, token, message };
}

export async function assess(
  { run, confirm }: { run?: boolean; confirm?: string },
  caller: Caller,
) {
  const runs = run === true && !caller.dryRun;
  if (runs && !caller.trusted)
    throw new Refusal(
      'workspace-untrusted',
      'No command is run in an untrusted workspace.',
      'Trust the workspace first.',
    );
  const { survey, lines, layout, git, instructions, planned } = await prepare(caller);
  if (runs && confirm !== undefined && confirm !== planned.token)
    throw new Refusal(
      'plan-changed',
      'The commands have changed since they were shown, so none was run.',
      'Run "specrill prime plan" to see the new ones.',
    );
  const classification = await classifyFolder(survey, lines, layout, git);
  const outcomes = runs
    ? await runProbes(planned.probes, { ...caller, survey, git })
    : new Map<Probe, ProbeOutcome>();
  const verdict = judge(survey, planned, instructions, outcomes);
  const sections = reportSections(verdict, classification, layout.omitted);
  return {
    ran: runs,
    ...verdict,
    classification,
    message: renderText(sections),
    markdown: renderMarkdown(sections),
  };
}

/** The working directory itself is assessed, whether or not it is part of a project. */
async function observe({ cwd, trusted }: Caller) {
  const root = realPath(path.resolve(cwd));
  if (!isFolder(root)) throw new UsageError(`${root} is not a folder.`);
  const git = trusted && findGitFolders(root) ? openGit(root) : undefined;
  const survey = await loadSurvey(root, git);
  const lines = countLines(survey);
  return { survey, lines, layout: findSurfaces(survey, lines), git };
}

async function prepare(caller: Caller) {
  const observed = await observe(caller);
  const instructions = readInstructions(observed.survey, caller.env);
  const planned = planProbes(observed.survey, observed.layout.surfaces, instructions, caller.env);
  return { ...observed, instructions, planned };
}
