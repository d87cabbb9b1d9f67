import { Refusal } from '../base/errors';
import { GitError } from '../host/git';
import { ToolFailure } from '../host/tools';

export interface Finding {
  /** `unset` is a feature that is not in use, and `problem` one that is and cannot work. */
  readonly state: 'ok' | 'unset' | 'problem';
  readonly text: string;
}

export const ok = (text: string): Finding => ({ state: 'ok', text });
export const unset = (text: string): Finding => ({ state: 'unset', text });
export const problem = (text: string): Finding => ({ state: 'problem', text });

export async function orProblem(check: () => Finding | Promise<Finding>): Promise<Finding> {
  try {
    return await check();
  } catch (error) {
    if (error instanceof Refusal || error instanceof GitError || error instanceof ToolFailure)
      return problem(error.message);
    throw error;
  }
}
