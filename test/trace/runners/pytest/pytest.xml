<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="3" skipped="2" tests="12" time="0.081" timestamp="2026-12-29T03:57:01.833121+00:00"><testcase classname="tests.test_cart" name="test_fn_7_r1_adds_an_item" time="0.000" /><testcase classname="tests.test_cart.TestFn7Cart.TestTotals" name="test_r2_sums_items[1]" time="0.006" /><testcase classname="tests.test_cart.TestFn7Cart.TestTotals" name="test_r2_sums_items[2]" time="0.001"><failure message="assert 2 != 2">self = &lt;test_cart.TestFn7Cart.TestTotals object at 0x7faeccbd4f50&gt;, count = 2

    @pytest.mark.parametrize("count", [1, 2, 3])
    def test_r2_sums_items(self, count):
&gt;       assert count != 2
E       assert 2 != 2

tests/test_cart.py:14: AssertionError</failure></testcase><testcase classname="tests.test_cart.TestFn7Cart.TestTotals" name="test_r2_sums_items[3]" time="0.000" /><testcase classname="tests.test_cart.TestFn7Cart" name="test_r3_pays" time="0.000"><skipped type="pytest.skip" message="no gateway">/project/tests/test_cart.py:16: no gateway</skipped></testcase><testcase classname="tests.test_cart.TestFn7Cart" name="test_r3_refunds" time="0.000"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="tests.test_cart" name="test_survives_a_reload[1]" time="0.000" /><testcase classname="tests.test_cart" name="test_survives_a_reload[2]" time="0.000" /><testcase classname="tests.test_cart" name="test_refuses_an_empty_cart" time="0.000" /><testcase classname="tests.test_cart" name="test_fn_7_r6_syncs_at_the_second_try" time="0.001" /><testcase classname="tests.test_cart" name="test_fn_7_r6_syncs_at_the_second_try" time="0.000" /><testcase classname="tests.test_cart" name="test_fn_7_r7_never_syncs" time="0.001" /><testcase classname="tests.test_cart" name="test_fn_7_r7_never_syncs" time="0.001" /><testcase classname="tests.test_cart" name="test_fn_7_r7_never_syncs" time="0.000"><failure message="AssertionError: assert 'offline' == 'online'&#10;  &#10;  - online&#10;  ?  ^&#10;  + offline&#10;  ?  ^^">@pytest.mark.flaky(reruns=2)
    def test_fn_7_r7_never_syncs():
&gt;       assert "offline" == "online"
E       AssertionError: assert 'offline' == 'online'
E         
E         - online
E         ?  ^
E         + offline
E         ?  ^^

tests/test_cart.py:51: AssertionError</failure></testcase><testcase classname="tests.test_cart" name="test_cites_nothing" time="0.000"><failure message="assert 1 == 2">def test_cites_nothing():
&gt;       assert 1 == 2
E       assert 1 == 2

tests/test_cart.py:55: AssertionError</failure></testcase></testsuite></testsuites>