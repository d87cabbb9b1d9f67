import { setTimeout as sleep } from 'node:timers/promises';
import {
  DocumentHighlightKind,
  MarkupKind,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { slice } from '../core/base/text';
import { renderHover, type HoverFacts } from '../core/language/hover';
import { planKnowledgeRename } from '../core/language/knowledge-names';
import { referencesIn, searchReferences } from '../core/language/references';
import {
  planRename,
  refuseOtherIds,
  requireNoDoubt,
  requireRenamable,
} from '../core/language/rename';
import { findSourceReference, searchSource } from '../core/language/source';
import { findDefinition, findReference, type Target } from '../core/language/targets';
import type { Place } from '../core/workspace/source-file';
import type { LiveProject } from './live-project';
import { withReadableErrors, gather } from './requests';
import { editSupportOf } from './translate';
import type { Workspace } from './workspace';

/** A hover waits no longer than this for the log of a large repository. The next one has it. */
const LOG_PATIENCE_MS = 1500;

/** The features that start from the name under the caret. */
export function serveNavigation(
  connection: Connection,
  workspace: Workspace,
  client: ClientCapabilities,
): ServerCapabilities {
  async function at(params: TextDocumentPositionParams, token: CancellationToken) {
    const cursor = await workspace.cursor(params, token);
    const reference = cursor && findReference(cursor);
    return cursor && reference && { ...cursor, reference, target: reference.targets[0] };
  }

  /** In source we offer only a hover and a definition. The rest is for the file's own language. */
  async function inSource(params: TextDocumentPositionParams, token: CancellationToken) {
    const cursor = await workspace.sourceCursor(params, token);
    const reference = cursor && findSourceReference(cursor);
    return cursor && reference && { ...cursor, reference, target: reference.targets[0] };
  }

  connection.onHover(async (params, token) => {
    const found = (await at(params, token)) ?? (await inSource(params, token));
    if (!found) return null;
    const value = renderHover(found.reference, {
      ...(await loadFacts(found.live, found.target)),
      proof: await loadProof(found.live, found.reference.targets),
    });
    return {
      contents: { kind: MarkupKind.Markdown, value },
      range: found.translate.range(found.file, found.reference.span),
    };
  });

  connection.onDefinition(async (params, token) => {
    const found = (await at(params, token)) ?? (await inSource(params, token));
    if (!found) return null;
    const { translate, file, reference } = found;
    const locations = reference.targets
      .flatMap((target) => findDefinition(target) ?? [])
      .map((place) => translate.location(place));
    if (!client.textDocument?.definition?.linkSupport) return locations;
    const originSelectionRange = translate.range(file, reference.span);
    return locations.map(({ uri, range }) => ({
      originSelectionRange,
      targetUri: uri,
      targetRange: range,
      targetSelectionRange: range,
    }));
  });

  connection.onReferences(async (params, token) => {
    const found = await at(params, token);
    if (!found) return null;
    const definition = findDefinition(found.target);
    const places = (await gather(searchReferences(found.project, found.target), token)).filter(
      (place) => !isAt(definition, place),
    );
    if (found.target.kind === 'criterion') await found.live.sources.refresh();
    const cited = await gather(searchSource(found.history, found.target), token);
    return [
      ...(definition && params.context.includeDeclaration ? [definition] : []),
      ...places,
      ...cited,
    ].map((place) => found.translate.location(place));
  });

  connection.onDocumentHighlight(async (params, token) => {
    const found = await at(params, token);
    // Every use of a common word would light up as the caret passes.
    if (!found || found.target.kind === 'term') return null;
    const { project, file, target, translate } = found;
    const definition = findDefinition(target);
    return referencesIn(project, file, target).map((span) => ({
      range: translate.range(file, span),
      kind: isAt(definition, { file, span })
        ? DocumentHighlightKind.Write
        : DocumentHighlightKind.Read,
    }));
  });

  /** Throws a refusal for an id that cannot be renamed. */
  async function renamableAt(params: TextDocumentPositionParams, token: CancellationToken) {
    const found = await at(params, token);
    const target = found?.reference.targets.length === 1 ? found.target : undefined;
    if (found && target?.kind === 'knowledge')
      return { ...found, plan: (to: string) => planKnowledgeRename(target, to) };
    if (!found || target?.kind !== 'criterion') {
      const cursor = found ?? (await workspace.cursor(params, token));
      if (cursor) await withReadableErrors(() => refuseOtherIds(cursor));
      return undefined;
    }
    const { project, live } = found;
    const history = await live.historyWith(target.spec);
    await withReadableErrors(() => requireRenamable(target.spec, target.criterion, history));
    const plan = async (to: string) => {
      // Reads the files in slices, so that the plan itself is quick.
      await Promise.all([gather(searchReferences(project, target), token), live.sources.refresh()]);
      return planRename(target.spec, target.criterion, history, to);
    };
    return { ...found, plan };
  }

  connection.onPrepareRename(async (params, token) => {
    const found = await renamableAt(params, token);
    if (!found) return null;
    return {
      range: found.translate.range(found.file, found.reference.span),
      placeholder: slice(found.file.text, found.reference.span),
    };
  });

  connection.onRenameRequest(async (params, token) => {
    const found = await renamableAt(params, token);
    if (!found) return null;
    const support = editSupportOf(client);
    return withReadableErrors(async () => {
      const changes = await found.plan(params.newName);
      if (!support.preview) requireNoDoubt(found.translate.file, changes);
      return found.translate.edit(changes, support);
    });
  });

  return {
    hoverProvider: true,
    definitionProvider: true,
    referencesProvider: true,
    documentHighlightProvider: true,
    renameProvider: { prepareProvider: true },
  };
}

const isAt = (definition: Place | undefined, { file, span }: Place) =>
  definition?.file === file && definition.span.start === span.start;

async function loadProof(live: LiveProject, targets: readonly Target[]) {
  const specs = targets.flatMap((target) =>
    target.kind === 'criterion' ? target.spec : target.kind === 'task' ? target.task.spec : [],
  );
  return specs.length > 0 ? live.proof.facts([...new Set(specs)]) : undefined;
}

async function loadFacts(live: LiveProject, target: Target): Promise<HoverFacts> {
  if (target.kind !== 'criterion' || !target.spec.supports('records'))
    return { history: live.history, commits: [] };
  const [history, commits] = await Promise.all([
    live.historyWith(target.spec),
    Promise.race([live.commitsNaming(target.spec), sleep(LOG_PATIENCE_MS, [], { ref: false })]),
  ]);
  return { history, commits };
}
