<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="fn-7:R1 adds an item" time="0.001343" classname="test"/>
	<testsuite name="fn-7 cart" time="0.009069" disabled="0" errors="0" tests="3" failures="2" skipped="2">
		<testsuite name="R2 totals" time="0.007702" disabled="0" errors="0" tests="3" failures="1" skipped="0">
			<testcase name="sums 1 items" time="0.000316" classname="test"/>
			<testcase name="sums 2 items" time="0.005339" classname="test" failure="Expected &amp;quot;actual&amp;quot; to be strictly unequal to: 2">
				<failure type="testCodeFailure" message="Expected &amp;quot;actual&amp;quot; to be strictly unequal to: 2">
Error [ERR_TEST_FAILURE]: Expected "actual" to be strictly unequal to: 2
    at async Promise.all (index 0)
    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Expected "actual" to be strictly unequal to: 2
      at TestContext.&lt;anonymous> (/project/cart.check.mjs:8:75)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1135:7)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1135:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 2,
    expected: 2,
    operator: 'notStrictEqual'
  }
}
				</failure>
			</testcase>
			<testcase name="sums 3 items" time="0.000209" classname="test"/>
		</testsuite>
		<testcase name="R3 pays" time="0.000167" classname="test">
			<skipped type="skipped" message="no gateway"/>
		</testcase>
		<testcase name="R3 refunds" time="0.000340" classname="test" failure="Failed">
			<skipped type="todo" message="true"/>
			<failure type="testCodeFailure" message="Failed">
[Error [ERR_TEST_FAILURE]: Failed] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Failed
      at TestContext.&lt;anonymous> (/project/cart.check.mjs:12:49)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: undefined,
    expected: undefined,
    operator: 'fail'
  }
}
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="survives a reload" time="0.008854" disabled="0" errors="0" tests="1" failures="0" skipped="0">
		<testcase name="with one item" time="0.000300" classname="test"/>
	</testsuite>
	<testcase name="refuses an empty cart" time="0.000431" classname="test"/>
	<testcase name="cites nothing" time="0.000660" classname="test" failure="Expected values to be strictly equal:1 !== 2">
		<failure type="testCodeFailure" message="Expected values to be strictly equal:1 !== 2">
[Error [ERR_TEST_FAILURE]: Expected values to be strictly equal:

1 !== 2
] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:
  
  1 !== 2
  
      at TestContext.&lt;anonymous> (/project/cart.check.mjs:25:36)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 1,
    expected: 2,
    operator: 'strictEqual'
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
	<!-- duration_ms 340.294697 -->
</testsuites>
