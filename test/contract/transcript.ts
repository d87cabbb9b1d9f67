import { findBroken, keysOf, note, type Facts } from './facts';
import type { Options, Project, Result } from './project';

/** Values that a program branches on. Any other text may be reworded. */
const NAMED = ['success', 'code', 'verdict', 'stage'];

/** Runs commands in a project, and notes each one's exit code, refusal code and JSON keys. */
export class Transcript {
  private readonly facts: Facts = new Map();

  constructor(readonly project: Project) {}

  /** One command a line. Returns the last result. */
  async run(script: string, options?: Options): Promise<Result> {
    let last: Result = {};
    for (const line of script.trim().split(/\s*\n\s*/)) {
      const { exit, result } = await this.project.ask(line, options);
      const named = NAMED.filter((key) => /^(?:string|boolean)$/.test(typeof result[key]));
      this.note(line, [
        `exit=${String(exit)}`,
        ...named.map((key) => `${key}=${String(result[key])}`),
        ...keysOf(result).filter((word) => !named.includes(word.replace(/:\w+$/, ''))),
      ]);
      last = result;
    }
    return last;
  }

  /** A line that was seen before is told apart by a count. */
  note(line: string, words: readonly string[]): void {
    const name = line.replace(/http:\S+/, '<url>');
    let subject = name;
    for (let count = 2; this.facts.has(subject); count++) subject = `${name} (${count})`;
    note(this.facts, subject, words);
  }

  findBroken(name: string): string[] {
    return findBroken(`results/${name}`, this.facts);
  }
}
