import sax from 'sax';
import { messageOf } from '../../../base/errors';
import type { Outcome } from '../results';

/** One `<testcase>`, as the runner wrote it. */
export interface JunitCase {
  readonly name: string;
  readonly classname: string;
  /** The names of the `<testsuite>` elements around it, outermost first. */
  readonly suites: readonly string[];
  readonly file: string | undefined;
  readonly outcome: Outcome;
  readonly failure: string | undefined;
  readonly seconds: number | undefined;
}

export type ParsedReport =
  | { readonly cases: readonly JunitCase[]; readonly problem?: undefined }
  /** Completes "The report …". */
  | { readonly problem: string };

const MAX_DEPTH = 200;
const MAX_FAILURE = 2000;

class Unfit extends Error {}

/** No entity that a report declares is ever expanded, and no other file is read. */
export function parseJunit(text: string): ParsedReport {
  const parser = sax.parser(true, { strictEntities: true } as sax.SAXOptions);
  const open: sax.Tag[] = [];
  const cases: JunitCase[] = [];
  let roots = 0;
  let verdicts: { kind: string; message: string; text: string }[] = [];
  const isVerdict = () =>
    open.at(-2)?.name === 'testcase' && /^(?:failure|error|skipped)$/.test(open.at(-1)?.name ?? '');

  parser.onerror = (error) => {
    const cause = messageOf(error).split('\n')[0] ?? '';
    throw new Unfit(`is not well-formed XML (line ${parser.line + 1}: ${cause})`);
  };
  const declared = (declaration: string) => {
    if (/\bENTITY\b/i.test(declaration))
      throw new Unfit('declares XML entities, which no test report needs');
  };
  parser.ondoctype = parser.onsgmldeclaration = declared;
  parser.onopentag = (tag) => {
    if (open.length === 0 && !/^testsuites?$/.test(tag.name))
      throw new Unfit(`is not JUnit XML: it starts with <${tag.name.slice(0, 40)}>`);
    if (open.length === 0) roots++;
    if (open.push(tag as sax.Tag) > MAX_DEPTH)
      throw new Unfit(`nests more than ${MAX_DEPTH} elements`);
    if (tag.name === 'testcase') verdicts = [];
    if (isVerdict())
      verdicts.push({ kind: tag.name, message: open.at(-1)?.attributes.message ?? '', text: '' });
  };
  parser.ontext = parser.oncdata = (part) => {
    const verdict = isVerdict() ? verdicts.at(-1) : undefined;
    if (verdict && verdict.text.length < MAX_FAILURE) verdict.text += part;
  };
  parser.onclosetag = () => {
    const tag = open.pop();
    if (tag?.name !== 'testcase') return;
    const { name = '', classname = '', file, time, status } = tag.attributes;
    const suites = open.filter((each) => each.name === 'testsuite');
    const failure = verdicts.findLast(({ kind }) => kind !== 'skipped');
    // node:test gives a "todo" that throws both a failure and a skip. GoogleTest and CTest use `status`.
    const isSkipped =
      verdicts.some(({ kind }) => kind === 'skipped') ||
      /^(?:notrun|disabled|skipped)$/i.test(status ?? '');
    const outcome = isSkipped ? 'skipped' : failure ? 'failed' : 'passed';
    cases.push({
      name,
      classname,
      suites: suites.map(({ attributes }) => attributes.name ?? ''),
      file: file ?? suites.findLast(({ attributes }) => attributes.file)?.attributes.file,
      outcome,
      failure: failure && outcome === 'failed' ? failureText(failure) : undefined,
      seconds: time && Number.isFinite(Number(time)) ? Number(time) : undefined,
    });
  };

  try {
    // XML reads each line ending as a line feed, and sax does not.
    parser.write(text.replace(/\r\n?/g, '\n')).close();
  } catch (error) {
    if (error instanceof Unfit) return { problem: error.message };
    throw error;
  }
  return roots === 0 ? { problem: 'is empty' } : { cases };
}

/** The message first, since views show only the first line. */
function failureText({ message, text }: { message: string; text: string }): string {
  const { stripVTControlCharacters } = process.getBuiltinModule('node:util');
  const [head = '', body = ''] = [message, text].map((part) =>
    stripVTControlCharacters(part.slice(0, 2 * MAX_FAILURE))
      // node:test escapes a quotation mark twice.
      .replaceAll('&quot;', '"')
      // It also wraps the error in one of its own, whose brackets close after the message.
      .replace(/\] \{\n +code: 'ERR_TEST_FAILURE',\n +failureType: '\w+',/, '')
      .replace(/^\s*\[?Error \[ERR_TEST_FAILURE\]: /, '')
      .replace(/^(?:=== (?:RUN|PAUSE|CONT|NAME)|\s*--- FAIL:) .*\n?/gm, '')
      .trim(),
  );
  // Node 20 drops a message's line breaks, and gotestsum's message is always "Failed".
  const isRepeated =
    body.replace(/\s/g, '').startsWith(head.replace(/\s/g, '')) ||
    (head === 'Failed' && body !== '');
  return (isRepeated ? body : `${head}\n${body}`.trim()).slice(0, MAX_FAILURE);
}
