<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="fn-7:R1 adds an item" time="0.001646" classname="test" file="/project/cart.check.mjs"/>
	<testsuite name="fn-7 cart" time="0.008189" disabled="0" errors="0" tests="3" failures="2" skipped="2">
		<testsuite name="R2 totals" time="0.004000" disabled="0" errors="0" tests="3" failures="1" skipped="0">
			<testcase name="sums 1 items" time="0.000303" classname="test" file="/project/cart.check.mjs"/>
			<testcase name="sums 2 items" time="0.001359" classname="test" file="/project/cart.check.mjs" failure="Expected &amp;quot;actual&amp;quot; to be strictly unequal to: 2">
				<failure type="testCodeFailure" message="Expected &amp;quot;actual&amp;quot; to be strictly unequal to: 2">
Error [ERR_TEST_FAILURE]: Expected "actual" to be strictly unequal to: 2
    at async Promise.all (index 0)
    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Expected "actual" to be strictly unequal to: 2
      at TestContext.&lt;anonymous> (/project/cart.check.mjs:8:75)
      at Test.runInAsyncScope (node:async_hooks:227:14)
      at Test.run (node:internal/test_runner/test:1306:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:897:18)
      at Test.postRun (node:internal/test_runner/test:1447:19)
      at Test.run (node:internal/test_runner/test:1372:12)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1771:7)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1771:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 2,
    expected: 2,
    operator: 'notStrictEqual',
    diff: 'simple'
  }
}
				</failure>
			</testcase>
			<testcase name="sums 3 items" time="0.000355" classname="test" file="/project/cart.check.mjs"/>
		</testsuite>
		<testcase name="R3 pays" time="0.000175" classname="test" file="/project/cart.check.mjs">
			<skipped type="skipped" message="no gateway"/>
		</testcase>
		<testcase name="R3 refunds" time="0.000304" classname="test" file="/project/cart.check.mjs" failure="Failed">
			<skipped type="todo" message="true"/>
			<failure type="testCodeFailure" message="Failed">
[Error [ERR_TEST_FAILURE]: Failed] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Failed
      at TestContext.&lt;anonymous> (/project/cart.check.mjs:12:49)
      at Test.runInAsyncScope (node:async_hooks:227:14)
      at Test.run (node:internal/test_runner/test:1306:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:897:18)
      at Test.postRun (node:internal/test_runner/test:1447:19)
      at Test.run (node:internal/test_runner/test:1372:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:897:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: undefined,
    expected: undefined,
    operator: 'fail',
    diff: 'simple'
  }
}
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="survives a reload" time="0.001556" disabled="0" errors="0" tests="1" failures="0" skipped="0">
		<testcase name="with one item" time="0.000873" classname="test" file="/project/cart.check.mjs"/>
	</testsuite>
	<testcase name="refuses an empty cart" time="0.000620" classname="test" file="/project/cart.check.mjs"/>
	<testcase name="cites nothing" time="0.000735" classname="test" file="/project/cart.check.mjs" failure="Expected values to be strictly equal:&#10;&#10;1 !== 2&#10;">
		<failure type="testCodeFailure" message="Expected values to be strictly equal:&#10;&#10;1 !== 2">
[Error [ERR_TEST_FAILURE]: Expected values to be strictly equal:

1 !== 2
] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:
  
  1 !== 2
  
      at TestContext.&lt;anonymous> (/project/cart.check.mjs:25:36)
      at Test.runInAsyncScope (node:async_hooks:227:14)
      at Test.run (node:internal/test_runner/test:1306:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:897:18)
      at Test.postRun (node:internal/test_runner/test:1447:19)
      at Test.run (node:internal/test_runner/test:1372:12)
      at async Test.processPendingSubtests (node:internal/test_runner/test:897:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 1,
    expected: 2,
    operator: 'strictEqual',
    diff: 'simple'
  }
}
		</failure>
	</testcase>
	<!-- tests 10 -->
	<!-- suites 2 -->
	<!-- pass 6 -->
	<!-- fail 2 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 364.512248 -->
</testsuites>
