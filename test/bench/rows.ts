import path from 'node:path';
import type { Clones } from './corpus';
import type { Server } from './servers';

export const CLI = path.resolve('dist/cli.js');
export const FLOOR = path.resolve('test/bench/floor.cjs');

/** What a group of rows is measured with. */
export interface Bench {
  readonly clones: Clones;
  readonly rounds: number;
  readonly findMarksman: () => Server;
}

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
