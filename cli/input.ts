import { codeOf, Refusal } from '../core/base/errors';
import { contentOf, readNamedFile } from '../core/host/files';

/** The text of the file that an option names, or of standard input for `-`. Nothing if it was not given. */
export async function readInput(file: unknown): Promise<string | undefined> {
  if (typeof file !== 'string') return undefined;
  // /dev/stdin cannot be opened when it is a socket, as it is under an agent or Node.
  const isStandardInput = file === '-' || file === '/dev/stdin';
  const { text, problem } = isStandardInput
    ? contentOf(await readStandardInput())
    : readNamedFile(file);
  if (problem)
    throw new Refusal(
      'input-unreadable',
      `${file === '-' ? 'The input' : file} ${problem.reason}.`,
      'Use a UTF-8 text file of at most 5 MB.',
    );
  return text;
}

export async function readStandardInput(): Promise<string> {
  const { text } = await import('node:stream/consumers');
  return text(process.stdin);
}

export const isInteractive = (): boolean => process.stdin.isTTY && process.stdout.isTTY;

export async function ask(question: string): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await lines.question(`${question} `).catch((error: unknown) => {
    // Ctrl+C and Ctrl+D count as no answer.
    if (codeOf(error) === 'ABORT_ERR') return '';
    throw error;
  });
  lines.close();
  return answer.trim();
}

/** Anything but yes is no. */
export const confirm = async (question: string): Promise<boolean> =>
  /^y(?:es)?$/i.test(await ask(`${question} [y/N]`));
