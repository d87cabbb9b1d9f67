<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="42" failures="28" errors="0" time="57.621898">
	<testsuite tests="42" failures="28" time="0.009000" name="example.com/shop/cart" timestamp="2026-12-29T03:57:02Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_2_items" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals/sums_2_items&#xA;    cart_test.go:16: count is 2&#xA;--- FAIL: TestCart/fn-7_R2_totals/sums_2_items (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals&#xA;--- FAIL: TestCart/fn-7_R2_totals (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart&#xA;--- FAIL: TestCart (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestSyncsAtTheSecondTry" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestSyncsAtTheSecondTry&#xA;    cart_test.go:40: offline&#xA;--- FAIL: TestSyncsAtTheSecondTry (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestNeverSyncs" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestNeverSyncs&#xA;    cart_test.go:46: offline&#xA;--- FAIL: TestNeverSyncs (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCitesNothing" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCitesNothing&#xA;    cart_test.go:50: wrong&#xA;--- FAIL: TestCitesNothing (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_2_items" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals/sums_2_items&#xA;    cart_test.go:16: count is 2&#xA;--- FAIL: TestCart/fn-7_R2_totals/sums_2_items (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals&#xA;--- FAIL: TestCart/fn-7_R2_totals (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart&#xA;--- FAIL: TestCart (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_2_items" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals/sums_2_items&#xA;    cart_test.go:16: count is 2&#xA;--- FAIL: TestCart/fn-7_R2_totals/sums_2_items (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals&#xA;--- FAIL: TestCart/fn-7_R2_totals (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart&#xA;--- FAIL: TestCart (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestNeverSyncs" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestNeverSyncs&#xA;    cart_test.go:46: offline&#xA;--- FAIL: TestNeverSyncs (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCitesNothing" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCitesNothing&#xA;    cart_test.go:50: wrong&#xA;--- FAIL: TestCitesNothing (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_2_items" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals/sums_2_items&#xA;    cart_test.go:16: count is 2&#xA;--- FAIL: TestCart/fn-7_R2_totals/sums_2_items (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals&#xA;--- FAIL: TestCart/fn-7_R2_totals (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart&#xA;--- FAIL: TestCart (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_2_items" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals/sums_2_items&#xA;    cart_test.go:16: count is 2&#xA;--- FAIL: TestCart/fn-7_R2_totals/sums_2_items (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals&#xA;--- FAIL: TestCart/fn-7_R2_totals (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart&#xA;--- FAIL: TestCart (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_2_items" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals/sums_2_items&#xA;    cart_test.go:16: count is 2&#xA;--- FAIL: TestCart/fn-7_R2_totals/sums_2_items (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals&#xA;--- FAIL: TestCart/fn-7_R2_totals (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart&#xA;--- FAIL: TestCart (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_2_items" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals/sums_2_items&#xA;    cart_test.go:16: count is 2&#xA;--- FAIL: TestCart/fn-7_R2_totals/sums_2_items (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart/fn-7_R2_totals&#xA;--- FAIL: TestCart/fn-7_R2_totals (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCart&#xA;--- FAIL: TestCart (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestNeverSyncs" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestNeverSyncs&#xA;    cart_test.go:46: offline&#xA;--- FAIL: TestNeverSyncs (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCitesNothing" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCitesNothing&#xA;    cart_test.go:50: wrong&#xA;--- FAIL: TestCitesNothing (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R3_pays" time="0.000000">
			<skipped message="=== RUN   TestCart/fn-7_R3_pays&#xA;    cart_test.go:23: no gateway&#xA;--- SKIP: TestCart/fn-7_R3_pays (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.com/shop/cart" name="Test_fn_7_r1_AddsAnItem" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_1_items" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_3_items" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestSurvivesAReload/with_one_item" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestSurvivesAReload" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestRefusesAnEmptyCart" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_1_items" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_3_items" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestSyncsAtTheSecondTry" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_1_items" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_3_items" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_1_items" time="0.000000"></testcase>
		<testcase classname="example.com/shop/cart" name="TestCart/fn-7_R2_totals/sums_3_items" time="0.000000"></testcase>
	</testsuite>
</testsuites>