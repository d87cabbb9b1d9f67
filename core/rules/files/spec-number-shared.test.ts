import { expect, test } from 'vitest';
import { expectFindings } from '../../../test/support/findings';

test.for(['fn-1-fan', 'fn-1', 'fn-1-lamp-shade'])('%s shares the number of fn-1-lamp', (id) => {
  const findings = expectFindings(`
    === specs/fn-1-lamp.md
    # Lamp
    ^^^^^^ spec-number-shared
    === specs/${id}.md
    # Fan
    ^^^^^ spec-number-shared
    === specs/fn-10-mat.md
    # Mat`);
  for (const { file, related } of findings) {
    expect(related).toHaveLength(1);
    expect(related?.[0]?.file).not.toBe(file);
  }
});

test('of an open and a closed spec, the open one is reported', () => {
  const [finding] = expectFindings(`
    === specs/fn-1-lamp.md (done)
    # Lamp
    === specs/fn-1-fan.md
    # Fan
    ^^^^^ spec-number-shared`);
  expect(finding?.message).toContain('fn-1-lamp');
});

test('a tracker key and an export share nothing', () => {
  expectFindings(`
    === specs/fn-1-lamp.md
    # Lamp
    === specs/gh-1-fan.md
    # Fan
    === specs/fn-1-copy.json
    { "id": "fn-1-lamp" }
    === specs/fn-1-copy.md (absent)`);
});
