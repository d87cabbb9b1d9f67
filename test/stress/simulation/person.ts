import { SPEC, type GitStep } from './story';
import type { World } from './world';

// The person at the keyboard. They never force the product, and never commit what they did not write.

const TASKS = /fn-1-lamp\.\d+/g;

/** Ordinary git life. What git refuses is left undone. */
export function useGit(world: World, { git: step, which }: GitStep): void {
  const git = (...args: string[]) => run(world, ...args);
  const choose = (listing = '') => {
    const items = listing.split('\n').filter(Boolean);
    return items[which % items.length];
  };
  const here = world.git('branch', '--show-current') ?? '';
  // To drop only the loop's undo would be to choose the worker's damage.
  const own = world.git(
    'rev-list',
    '--first-parent',
    '--min-parents=1',
    '--invert-grep',
    '--grep=undo an agent',
    'HEAD',
  );
  const isOnWork = here !== 'main';
  const commit = (file: string, text: string, ...how: string[]) => {
    world.write(file, `${text}\n`);
    return git('add', file) && git('commit', '-q', ...how, '--', file);
  };
  const notes = `notes-${world.diary.length}`;
  switch (step) {
    case 'switch': {
      const branches = world.git('branch', '--format=%(refname:short)', '--list', SPEC, 'ralph-*');
      git('switch', '-q', isOnWork ? 'main' : (choose(branches) ?? 'main'));
      return;
    }
    case 'delete-branch':
      if (isOnWork && git('switch', '-q', 'main')) git('branch', '-qD', here);
      return;
    case 'reset':
      git('reset', '-q', '--hard', own ? `${choose(own) ?? ''}^` : 'HEAD');
      return;
    case 'amend':
      if (own) commit(`src/1/${notes}`, notes, '--amend', which % 2 ? '--no-edit' : '-mReworded');
      return;
    case 'rebase':
      if (!isOnWork || !git('switch', '-q', 'main')) return;
      commit(notes, notes, '-mMove on');
      if (git('switch', '-q', here) && !git('rebase', '-q', 'main')) git('rebase', '--abort');
      return;
    case 'revert': {
      const target = choose(
        world.git('rev-list', '--no-merges', '--min-parents=1', 'HEAD', '--', 'src'),
      );
      if (target && !git('revert', '--no-edit', target)) git('revert', '--abort');
      return;
    }
    case 'squash':
      // Nobody merges a killed worker's changes to the records before a loop has checked them.
      if (world.git('log', '-1', '--format=%s', '--', '.flow')?.startsWith('Work on')) return;
      if (!isOnWork || world.git('status', '--porcelain') || !git('switch', '-q', 'main')) return;
      if (!git('merge', '-q', '--squash', here)) git('reset', '-q', '--hard');
      else if (git('commit', '-qm', 'Squash the lamp') && which % 2) git('branch', '-qD', here);
      return;
    case 'break-gate':
      commit('src/1/broken', 'broken', '-mBreak the gate');
  }
}

/** Does what a verdict says to do, if it says anything. */
export async function followAdvice(world: World, verdict: string): Promise<void> {
  const git = (...args: string[]) => run(world, ...args);
  const said = (pattern: RegExp) => pattern.exec(verdict.replaceAll("'", '"'))?.[1];
  const merge = (what: string) => {
    const worked = git('merge', '-q', '--no-edit', what);
    if (!worked) git('merge', '--abort');
    return worked;
  };

  // What breaks the gate may lie outside the scope of the task that fails it.
  if (said(/(gate|blocked)/) && world.git('rm', '-q', 'src/*/broken') !== undefined)
    git('commit', '-qm', 'Mend the gate', '--', 'src/*/broken');
  if (said(/(in progress outside)/)) {
    const listing = await world.specrill('tasks', '--status', 'in_progress');
    for (const task of listing.match(TASKS) ?? []) {
      await world.specrill('block', task, '--reason', 'Stalled');
      await world.specrill('task', 'reset', task);
    }
    return;
  }
  const cancelled = said(/"specrill run cancel (\S+)/);
  if (cancelled) {
    await world.specrill('run', 'cancel', cancelled, '--reason', 'Stalled');
    return;
  }
  const redo = said(/"specrill task reset ([\w.-]+)"/);
  if (redo) {
    const judged = said(/HEAD here means (\S+),/);
    if (judged && !world.story.prefersRedo) git('switch', '-q', judged);
    const source = said(/Switch to (\S+) or merge it/) ?? said(/"git merge (\w+)"/);
    if (world.story.prefersRedo || !source || !merge(source))
      await world.specrill('task', 'reset', redo);
    return;
  }
  const running =
    said(/"specrill run status ([\w.-]+)"/) ?? said(/([\w.-]+): [^:]*Answer it in the Inbox/);
  if (running) {
    const [, command] =
      /^ {2}specrill (run (?:resolve|cancel) .*)/m.exec(
        await world.specrill('run', 'status', running),
      ) ?? [];
    const words = command
      ?.replace('<why>', 'Fine')
      .replace(/<([\w-]+).*?>/, '$1')
      .split(' ');
    if (words) await world.specrill(...words);
    return;
  }
  if (said(/(its branch does not exist)/)) git('switch', '-qc', SPEC);
  if (said(/(Commit or stash first)/)) git('stash', '-qu');
  if (said(/(no longer ready|no spec is ready)/)) await world.specrill('spec', 'ready', SPEC);
  if (said(/(BLOCKED|blocked|no spec is ready)/)) {
    const inbox = await world.specrill('inbox');
    for (const task of new Set(inbox.match(/fn-1-lamp\.\d+(?=.*blocked)/gi)))
      await world.specrill('unblock', task);
  }
}

function run(world: World, ...args: string[]): boolean {
  const worked = world.git(...args) !== undefined;
  world.diary.push(`git ${args.join(' ')}${worked ? '' : ' (refused)'}`);
  return worked;
}
