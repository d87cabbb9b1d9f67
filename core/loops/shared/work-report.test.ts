import { expect, test } from 'vitest';
import { NO_REASON, readWorkReport } from './work-report';

test.for<[string, string | undefined]>([
  ['{"blocked": "no key", "summary": ""}', 'no key'],
  ['{"blocked": "no key", "summary": null}', 'no key'],
  ['I stop here.\n{ "blocked": "no key" }\nSorry.', 'no key'],
  ['{"blocked": true, "summary": "no key"}', 'no key'],
  ['{"blocked": true}', NO_REASON],
  ['{"blocked": {"reason": "no key"}}', '{"reason":"no key"}'],
  ['{"blocked": false}', undefined],
  ['{"blocked": " "}', undefined],
  ['{"blocked": "None."}', undefined],
  ['{"summary": "It works.", "blocked": null}', undefined],
])('%j is blocked by %j', ([text, blocked]) => {
  expect(readWorkReport(text)).toMatchObject({ blocked });
});
