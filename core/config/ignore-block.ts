import { matchLineEndings } from '../base/edits';

// flowctl recognises its block by these exact lines.
const OPENING = '# Auto-managed by flowctl — do not edit above this marker.';
const CLOSING = '# End of auto-managed block. User patterns below this line are preserved.';

const PATTERNS =
  '.checkpoint-*.json receipts/ tmp/ .backup-pre-1.0/ .banner-acknowledged .migrating .migration-manifest sync-runs/ .locks/ locks/ pilot-runs/ .cache/ create-first/ review-fanout/ artifacts/*/pr-cognitive-aid/*.json artifacts/*/pr-cognitive-aid/.write.lock'.split(
    ' ',
  );

/** The text of `.flow/.gitignore` with flowctl's block in it. Patterns from a newer flowctl stay. */
export function withIgnoreBlock(text: string): string {
  const lines = text.split(/\r?\n/);
  if (!lines.includes(OPENING) || !lines.includes(CLOSING))
    return (
      matchLineEndings(
        text,
        [OPENING, ...PATTERNS, CLOSING, ''].join('\n') + (text === '' ? '' : '\n'),
      ) + text
    );
  const missing = PATTERNS.filter((pattern) => !lines.includes(pattern));
  return text.replace(CLOSING, () => matchLineEndings(text, [...missing, CLOSING].join('\n')));
}
