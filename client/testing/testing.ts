import * as vscode from 'vscode';
import { CRITERIA } from '../../core/protocol';
import type { Server } from '../server';
import { CriteriaItems } from './items';
import { runCriteria } from './run';

/** Keeps the criteria in the Testing view. A workspace without any does not get that view from us. */
export function showTesting(server: Server): vscode.Disposable {
  let items: CriteriaItems | undefined;
  /** Runs take turns, since they write the same report. */
  let runs = Promise.resolve();
  let running = 0;
  let asked = 0;

  async function update(): Promise<void> {
    const turn = ++asked;
    const specs = await server.request(CRITERIA, {});
    if (turn < asked && running === 0) return;
    if (specs.length > 0) items ??= create();
    items?.update(specs, server.names);
    if (running === 0) items?.showResults();
  }

  const refresh = () =>
    update().catch((error: unknown) => server.logError('Updating the Testing view failed.', error));

  function create(): CriteriaItems {
    const controller = vscode.tests.createTestController('specrill', 'Criteria');
    const created = new CriteriaItems(controller);
    controller.createRunProfile(
      'Prove',
      vscode.TestRunProfileKind.Run,
      async (request) => {
        const run = controller.createTestRun(request, undefined, false);
        const chosen = created.chosenBy(request);
        for (const { item } of chosen) run.enqueued(item);
        running++;
        runs = runs
          .then(() => runCriteria({ server, items: created, update }, run, chosen))
          .catch((error: unknown) => server.logError('Running the tests failed.', error));
        await runs;
        run.end();
        created.markOutdated();
        running--;
        await refresh();
      },
      true,
    );
    return created;
  }

  return vscode.Disposable.from(server.onChange(refresh), { dispose: () => items?.dispose() });
}
