import * as z from 'zod';
import type { OperationName } from '../../core/operations/contracts';

export interface Tool {
  readonly operation: OperationName;
  readonly description: string;
  readonly input: Record<string, z.ZodType>;
  /** Any other tool's result also holds the next step. */
  readonly readOnly?: boolean;
}

export type Tools = Readonly<Record<string, Tool>>;

export const text = (description: string) => z.string().describe(description);
export const spec = text('A spec id, full or short, such as fn-7.');
export const task = text('A task id, such as fn-7.2.');
