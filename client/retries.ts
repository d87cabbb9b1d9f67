import * as vscode from 'vscode';
import type { Retry } from '../core/base/ways';
import { takeDetour, waysOf } from './failures';
import { Cancelled, orCancel, withoutIcons, withoutLinks } from './prompts';

/** Shows a refusal with its buttons, and returns the one that tries again. Any other ends the command. */
export async function chooseRetry(error: unknown): Promise<Retry> {
  const ways = waysOf(error);
  const retries = ways.filter((way) => way.kind === 'retry');
  if (!(error instanceof Error) || retries.length === 0) throw error;
  const question = retries.find(({ isQuestion }) => isQuestion);
  if (question) return question;
  const { way } = orCancel(
    await vscode.window.showWarningMessage(
      withoutLinks(error.message),
      ...ways.map((way) => ({ title: way.label, way })),
    ),
  );
  if (way.kind === 'retry') return way;
  await takeDetour(error, way);
  throw new Cancelled();
}

/** What a retry adds to the operation's input, once the person has given their part. */
export async function inputOf(
  { input, asks, picks }: Retry,
  ask: (prompt: string) => Promise<string>,
): Promise<Record<string, unknown>> {
  const more = { ...input };
  if (picks) {
    const items = picks.choices.map(({ value, label, description }) => ({
      value,
      label: withoutIcons(label),
      description: description && withoutIcons(description),
    }));
    const picked = await vscode.window.showQuickPick(items, { title: picks.title });
    more[picks.key] = orCancel(picked).value;
  }
  if (asks) more[asks.key] = (await ask(asks.prompt)) || undefined;
  return more;
}
