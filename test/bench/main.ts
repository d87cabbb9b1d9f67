import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { createSandbox } from '../support/sandbox';
import { commandRows, hookRows, sourceRows, traceRows } from './commands';
import { clonesOf } from './corpus';
import { serverRows } from './editing';
import { kiroRows } from './kiro';
import { findMarksman } from './marksman';
import { openSpecRows } from './openspec';
import { overviewRows } from './overview';
import type { Bench, Row } from './rows';

// `npm run bench`. docs/performance.md has the method. Exits 1 if a budget does not hold, and 2 if
// something could not be measured.

/** Each makes its own clones, so that it measures the same alone as among the others. */
const GROUPS = new Map<string, (bench: Bench) => Row[] | Promise<Row[]>>([
  ['commands', commandRows],
  ['source', sourceRows],
  ['trace', traceRows],
  ['hook', hookRows],
  ['server', serverRows],
  ['overview', overviewRows],
  ['kiro', kiroRows],
  ['openspec', openSpecRows],
]);

async function main(): Promise<void> {
  const { names, rounds } = readArguments();
  const outer = { ...process.env };
  const corpus = outer.SPECRILL_CORPUS;
  if (!corpus) throw new Error('Set SPECRILL_CORPUS to the folder that holds flow-next.bundle.');
  const { folder, env } = createSandbox();
  // This drops NODE_EXTRA_CA_CERTS too, which would add the same delay to every start and flatter each ratio.
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  // Node keeps its compile cache in the temporary folder.
  Object.assign(process.env, env, { TMPDIR: folder });
  const bench: Bench = {
    clones: clonesOf(path.resolve(corpus), folder),
    rounds,
    findMarksman: () => findMarksman(outer),
  };
  console.log(
    `Node ${process.version}, ${os.availableParallelism()} cores, ${os.cpus()[0]?.model ?? os.arch()}, ${rounds} rounds\n`,
  );
  console.log('| Work | Specrill | Against | Ratio | Budget |\n| --- | --: | --- | --: | --: |');
  for (const [name, measure] of GROUPS) {
    if (names.length > 0 && !names.includes(name)) continue;
    try {
      for (const row of await measure(bench)) report(row);
    } catch (error) {
      fail(`The rows of "${name}" were not measured.`, error);
    }
  }
  fs.rmSync(folder, { recursive: true, force: true });
}

function readArguments(): { names: string[]; rounds: number } {
  const { positionals: names, values } = parseArgs({
    allowPositionals: true,
    options: { rounds: { type: 'string', default: '11' } },
  });
  const unknown = names.find((name) => !GROUPS.has(name));
  if (unknown !== undefined)
    throw new Error(`"${unknown}" is not a group. Choose from ${[...GROUPS.keys()].join(', ')}.`);
  if (!/^[1-9]\d*$/.test(values.rounds)) throw new Error('--rounds takes a whole number from 1.');
  return { names, rounds: Number(values.rounds) };
}

function report({ work, value, unit, against }: Row): void {
  const amount = (number: number) => `${number.toFixed(number < 10 ? 1 : 0)} ${unit}`;
  const missed = against && !(value / against.value <= against.budget);
  if (missed) process.exitCode ??= 1;
  const comparison = against
    ? [
        `${against.name}, ${amount(against.value)}`,
        `${(value / against.value).toPrecision(2)}${missed ? ', missed' : ''}`,
        Number(against.budget.toPrecision(3)),
      ]
    : ['', '', ''];
  console.log(`| ${[work, amount(value), ...comparison].join(' | ')} |`);
}

function fail(what: string, error: unknown): void {
  console.error(what, error instanceof Error ? error.message : error);
  process.exitCode = 2;
}

main().catch((error: unknown) => fail('The benchmark stopped.', error));
