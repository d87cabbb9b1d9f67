import fs from 'node:fs';
import path from 'node:path';
import { messageOf, Refusal } from '../../../base/errors';
import { findStats } from '../../../host/files';
import type { ParsedReport } from './junit';
import { testCasesOf, type TestCase } from './test-cases';

const MAX_MEGABYTES = 32;

/** The tests in one report. Refuses one that cannot be relied on. */
export async function readReport(
  root: string,
  file: string,
  commandFailed = false,
): Promise<TestCase[]> {
  const report = await parseFile(path.resolve(root, file));
  if (report.problem === undefined) return testCasesOf(report.cases, commandFailed);
  throw new Refusal(
    'report-invalid',
    `The report ${file} ${report.problem}.`,
    'Earlier results are kept. Have the test runner write it again, as JUnit XML.',
  );
}

async function parseFile(file: string): Promise<ParsedReport> {
  const stats = findStats(file);
  if (!stats?.isFile()) return { problem: 'is not a file' };
  if (stats.size > MAX_MEGABYTES * 1024 * 1024) return { problem: `is over ${MAX_MEGABYTES} MB` };
  let text: string;
  try {
    text = decode(fs.readFileSync(file));
  } catch (error) {
    return { problem: `cannot be read (${messageOf(error)})` };
  }
  return (await import('./junit')).parseJunit(text);
}

/** PowerShell redirects output as UTF-16, and older Java tools declare Latin-1. */
function decode(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return bytes.toString('utf16le', 2);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return bytes.swap16().toString('utf16le', 2);
  const isLatin = /^<\?xml[^>]*encoding=["'](?:iso-8859-1|windows-1252)/i.test(
    bytes.toString('latin1', 0, 100),
  );
  return isLatin ? bytes.toString('latin1') : new TextDecoder().decode(bytes);
}

/** For an XML file that nobody has named as a report. */
export function looksLikeJunit(file: string): boolean {
  const start = Buffer.alloc(4096);
  try {
    const descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      fs.readSync(descriptor, start);
    } finally {
      fs.closeSync(descriptor);
    }
  } catch {
    return false;
  }
  return /<testsuites?[\s>/]/.test(decode(start));
}
