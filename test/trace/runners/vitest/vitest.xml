<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="12" failures="3" errors="0" time="0.05136719">
    <testsuite name="cart.check.mjs" timestamp="2026-12-29T03:57:01.096Z" tests="12" failures="3" errors="0" skipped="2" time="0.05136719">
        <testcase classname="cart.check.mjs" name="fn-7:R1 adds an item" time="0.011436275">
        </testcase>
        <testcase classname="cart.check.mjs" name="fn-7 cart &gt; R2 totals &gt; sums 1 items" time="0.000748714">
        </testcase>
        <testcase classname="cart.check.mjs" name="fn-7 cart &gt; R2 totals &gt; sums 2 items" time="0.015307924">
            <failure message="expected 2 not to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 2 not to be 2 // Object.is equality
 ❯ cart.check.mjs:7:70
            </failure>
        </testcase>
        <testcase classname="cart.check.mjs" name="fn-7 cart &gt; R2 totals &gt; sums 3 items" time="0.000369002">
        </testcase>
        <testcase classname="cart.check.mjs" name="fn-7 cart &gt; R3 pays" time="0">
            <skipped/>
        </testcase>
        <testcase classname="cart.check.mjs" name="fn-7 cart &gt; R3 refunds" time="0">
            <skipped/>
        </testcase>
        <testcase classname="cart.check.mjs" name="survives a reload with 1 items" time="0.000299451">
        </testcase>
        <testcase classname="cart.check.mjs" name="survives a reload with 2 items" time="0.0001548">
        </testcase>
        <testcase classname="cart.check.mjs" name="refuses an empty cart" time="0.000780774">
        </testcase>
        <testcase classname="cart.check.mjs" name="fn-7:R6 syncs at the second try" time="0.010453863">
        </testcase>
        <testcase classname="cart.check.mjs" name="fn-7:R7 never syncs" time="0.006589637">
            <failure message="expected &apos;offline&apos; to be &apos;online&apos; // Object.is equality" type="AssertionError">
AssertionError: expected &apos;offline&apos; to be &apos;online&apos; // Object.is equality

Expected: &quot;online&quot;
Received: &quot;offline&quot;

 ❯ cart.check.mjs:28:67
            </failure>
            <failure message="expected &apos;offline&apos; to be &apos;online&apos; // Object.is equality" type="AssertionError">
AssertionError: expected &apos;offline&apos; to be &apos;online&apos; // Object.is equality

Expected: &quot;online&quot;
Received: &quot;offline&quot;

 ❯ cart.check.mjs:28:67
            </failure>
            <failure message="expected &apos;offline&apos; to be &apos;online&apos; // Object.is equality" type="AssertionError">
AssertionError: expected &apos;offline&apos; to be &apos;online&apos; // Object.is equality

Expected: &quot;online&quot;
Received: &quot;offline&quot;

 ❯ cart.check.mjs:28:67
            </failure>
        </testcase>
        <testcase classname="cart.check.mjs" name="cites nothing" time="0.003325295">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ cart.check.mjs:30:39
            </failure>
        </testcase>
    </testsuite>
</testsuites>
