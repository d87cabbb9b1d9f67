import type { SourceFile } from '../../../workspace/source-file';
import { readStateFile } from '../sidecars';

/** Whether two versions of a JSON record differ in nothing but their layout and the time of the last change. */
export function isOnlyTouched(one: SourceFile, other: SourceFile): boolean {
  const fieldsOf = ({ text }: SourceFile) =>
    JSON.stringify({ ...(JSON.parse(text) as object), updated_at: undefined });
  try {
    return fieldsOf(one) === fieldsOf(other);
  } catch {
    return false;
  }
}

export const saysBlocked = (state: SourceFile): boolean =>
  readStateFile(state).value?.status === 'blocked';
