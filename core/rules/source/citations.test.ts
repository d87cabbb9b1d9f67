import { expect, test } from 'vitest';
import { hasDoubt } from '../../base/edits';
import { expectFindings, expectFix } from '../../../test/support/findings';

test('reports written ids that are unknown or retired, in a closed spec too', () => {
  const findings = expectFindings(`
    === specs/fn-1-cart.md (done)
    ## Acceptance Criteria
    - **R1:** The cart survives a reload.
    - **R2:** SUPERSEDED by R3
    - **R3:** An empty cart cannot be paid for.
    - **R4a:** Prices have tax.
    === src/cart.go
    // fn-1 R1–R3, fn-1 R4a
    // fn-1.9 (R2/R3–R7)
    #          ^^ citation-retired
    #                ^^ citation-unknown
    // specrill-ignore citation-unknown: from the first draft
    // fn-1 R8
    func TestFn_1_R9() {}
    #             ^^ citation-unknown`);
  expect(findings[1]?.message).toMatch(/^fn-1-cart has no R7\./);
});

test('says nothing where the spec is absent, ambiguous or in conflict', () => {
  expectFindings(`
    === specs/fn-1-cart.md (done)
    === specs/fn-1-shop.md (done)
    === specs/fn-2-tax.md (done)
    <<<<<<< HEAD
    ^^^^^^^^^^^^ merge-conflict
    =======
    >>>>>>> other
    === notes.txt
    fn-1 R9, fn-2 R9, fn-3 R9, utf-8 R9
    fn-1-cart R9
    #         ^^ citation-unknown`);
});

const GAP = `
    === specs/fn-1-cart.md
    ## Acceptance Criteria
    - **R1:** The cart survives a reload.
    - **R3:** An empty cart cannot be paid for.
    #   ^^ rid-gap`;

test('closing a gap takes the citations in source along, in the editor only', () => {
  const before = `${GAP}
    === cart.py
    def test_fn_1_r3():  # fn-1 R1–R3, fn-2 R3`;
  expectFix(
    before,
    'Close the gap, in the spec and its tasks',
    `
    === specs/fn-1-cart.md
    ## Acceptance Criteria
    - **R1:** The cart survives a reload.
    - **R2:** An empty cart cannot be paid for.
    === cart.py
    def test_fn_1_r2():  # fn-1 R1–R2, fn-2 R3`,
  );
  expect(expectFindings(before)[0]?.fixes?.()[0]?.safe).toBe(false);
});

test('a gap stays open while source cites the missing number', () => {
  const [gap] = expectFindings(`${GAP}
    === src/cart.js
    // fn-1 R2
    #       ^^ citation-unknown`);
  expect(gap?.message).toContain('R2 is still cited in src/cart.js, on line 1');
  expect(gap?.fixes?.()).toEqual([]);
});

test.each([
  ['// fn-1 R2', { safe: true, asks: false, edited: false }],
  ['// fn-1 R3', { safe: false, asks: false, edited: true }],
  ['// Paying: fn-1 R2', { safe: false, asks: true, edited: true }],
])('restoring frozen numbers, where "// fn-1 R2" is now %j', (now, expected) => {
  const [finding] = expectFindings(`
    === specs/fn-1-cart.md (commit 1, reviewed)
    ## Acceptance Criteria
    - **R1:** The cart survives a reload.
    - **R2:** An empty cart cannot be paid for.
    === cart.js (commit 1)
    // fn-1 R2
    === specs/fn-1-cart.md (reviewed)
    ## Acceptance Criteria
    - **R1:** The cart survives a reload.
    - **R2:** Prices include the local tax.
    - **R3:** An empty cart cannot be paid for.
    #   ^^ rid-renumbered
    === cart.js
    ${now}`);
  const [fix] = finding?.fixes?.() ?? [];
  expect({
    safe: fix?.safe,
    asks: fix?.changes.some(hasDoubt),
    edited: fix?.changes.some(({ path }) => path === 'cart.js'),
  }).toEqual(expected);
});
