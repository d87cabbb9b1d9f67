import { UsageError } from '../../base/errors';
import { openInLavish } from '../../lenses/lavish';
import { writePrLens, writeSpecLens } from '../../lenses/write';
import { openSession, type Caller } from '../../session/session';
import type { Input } from '../contracts';

export async function lens({ kind, spec, base, open }: Input<'lens'>, caller: Caller) {
  const session = openSession(caller);
  if (kind !== 'pr' && base !== undefined) throw new UsageError('Only the PR lens takes --base.');
  if (kind === 'project') {
    if (spec !== undefined) throw new UsageError('The overview is of every spec, so name none.');
    const { writeProjectLens } = await import('../../overview/write');
    return { ...(await writeProjectLens(session)), opened: false };
  }
  if (spec === undefined) throw new UsageError('Name the spec to show.');
  if (kind === 'pr') return { ...(await writePrLens(session, spec, base)), opened: false };
  const result = await writeSpecLens(session, spec);
  const opened = open === true && (await openInLavish(session, result.path));
  return { ...result, opened, message: result.message + (opened ? ' Started Lavish on it.' : '') };
}
