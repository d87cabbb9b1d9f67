import { counted, listed, quote, shortCommit } from '../base/prose';
import type { Spec, Task } from './project';
import { ownedIn, waitingIn } from './questions/waiting';
import { hashesIn, writtenEvidence } from './task-body';

// What a person should know before a change that the evidence does not stop. Each is a sentence.

export function lostByClosing(spec: Spec): string[] {
  if (spec.done) return [];
  const questions = waitingIn(spec).length + ownedIn(spec).length;
  return [
    ...(spec.tasks.length === 0
      ? ['It has no tasks, so it will count as finished with no work done.']
      : []),
    ...(questions > 0
      ? [`${counted(questions, 'open question')} will leave the Inbox unanswered.`]
      : []),
  ];
}

export function lostByReset(task: Task): string[] {
  const { progress, recordedEvidence: recorded, blockedReason, assignee } = task;
  if (progress.status === 'todo') return [];
  const written = writtenEvidence(task.body);
  const commits = new Set(hashesIn([...recorded.commits, ...written.commits]).map(shortCommit));
  const tests = recorded.tests.length > 0 ? recorded.tests : written.tests;
  const evidence = [
    ...[...commits].map((commit) => `commit ${commit}`),
    ...tests.map((test) => `the test ${quote(test)}`),
    ...written.prs.map((pr) => `pull request ${quote(pr)}`),
  ];
  return [
    ...(progress.status === 'done' ? ['It will no longer count as done.'] : []),
    ...(evidence.length > 0 ? [`Its evidence will be erased: ${listed(evidence)}.`] : []),
    ...(progress.status === 'blocked' && blockedReason
      ? [`The reason for its block will be erased: ${quote(blockedReason)}.`]
      : []),
    ...(assignee ? [`The claim of ${assignee} will be released.`] : []),
  ];
}
