import { expect, test } from 'vitest';
import { expectFindings } from '../../../test/support/findings';
import { LAMP_SPEC } from '../../../test/support/lamp';

const GAP = `${LAMP_SPEC}
    - **R4:** Lamp blinks.
    #   ^^ rid-gap`;

test('a wrong key is marked, and the others apply', () => {
  const findings = expectFindings(`${GAP}
    === .flow/specrill.json
    { "freeze": "soon",
    #           ^^^^^^ settings-invalid
      "rules": { "rid-gap": "hint", "rid-gaps": "off" } }
    #                               ^^^^^^^^^^ settings-invalid`);
  expect(findings.map(({ severity }) => severity)).toEqual(['error', 'warning', 'hint']);
});

test("flow-next's settings are marked when they are not JSON", () => {
  expectFindings(`${LAMP_SPEC}
    === .flow/config.json
    { "review": { "backend": "codex" }, }
    #                                   ^ settings-invalid`);
});

test('a file of a newer version is not applied', () => {
  expectFindings(`${GAP}
    === .flow/specrill.json
    { "version": 2, "rules": { "rid-gap": "off" } }
    #            ^ settings-invalid`);
});
