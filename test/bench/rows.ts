import path from 'node:path';

export const CLI = path.resolve('dist/cli.js');
export const FLOOR = path.resolve('test/bench/floor.cjs');
export const ROUNDS = 21;

export interface Row {
  readonly work: string;
  readonly value: number;
  readonly unit: 'ms' | 'MB';
  readonly against?: { readonly name: string; readonly value: number; readonly budget: number };
}

/** Makes the rows whose budget is a multiple of this floor. */
export const againstFloor =
  (floor: number) =>
  (work: string, value: number, budget: number): Row => ({
    work,
    value,
    unit: 'ms',
    against: { name: 'floor', value: floor, budget },
  });
