<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="3" skipped="2" tests="12" time="0.078" timestamp="2026-12-29T03:57:02.367985+00:00"><testcase classname="tests.test_cart" name="test_fn_7_r1_adds_an_item" file="tests/test_cart.py" line="3" time="0.000" /><testcase classname="tests.test_cart.TestFn7Cart.TestTotals" name="test_r2_sums_items[1]" file="tests/test_cart.py" line="11" time="0.004" /><testcase classname="tests.test_cart.TestFn7Cart.TestTotals" name="test_r2_sums_items[2]" file="tests/test_cart.py" line="11" time="0.001"><failure message="assert 2 != 2">self = &lt;test_cart.TestFn7Cart.TestTotals object at 0x7f431c011090&gt;, count = 2

    @pytest.mark.parametrize("count", [1, 2, 3])
    def test_r2_sums_items(self, count):
&gt;       assert count != 2
E       assert 2 != 2

tests/test_cart.py:14: AssertionError</failure></testcase><testcase classname="tests.test_cart.TestFn7Cart.TestTotals" name="test_r2_sums_items[3]" file="tests/test_cart.py" line="11" time="0.001" /><testcase classname="tests.test_cart.TestFn7Cart" name="test_r3_pays" file="tests/test_cart.py" line="15" time="0.000"><skipped type="pytest.skip" message="no gateway">/project/tests/test_cart.py:16: no gateway</skipped></testcase><testcase classname="tests.test_cart.TestFn7Cart" name="test_r3_refunds" file="tests/test_cart.py" line="19" time="0.000"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="tests.test_cart" name="test_survives_a_reload[1]" file="tests/test_cart.py" line="25" time="0.000" /><testcase classname="tests.test_cart" name="test_survives_a_reload[2]" file="tests/test_cart.py" line="25" time="0.000" /><testcase classname="tests.test_cart" name="test_refuses_an_empty_cart" file="tests/test_cart.py" line="33" time="0.000" /><testcase classname="tests.test_cart" name="test_fn_7_r6_syncs_at_the_second_try" file="tests/test_cart.py" line="42" time="0.001" /><testcase classname="tests.test_cart" name="test_fn_7_r6_syncs_at_the_second_try" file="tests/test_cart.py" line="42" time="0.000" /><testcase classname="tests.test_cart" name="test_fn_7_r7_never_syncs" file="tests/test_cart.py" line="48" time="0.001" /><testcase classname="tests.test_cart" name="test_fn_7_r7_never_syncs" file="tests/test_cart.py" line="48" time="0.001" /><testcase classname="tests.test_cart" name="test_fn_7_r7_never_syncs" file="tests/test_cart.py" line="48" time="0.000"><failure message="AssertionError: assert 'offline' == 'online'&#10;  &#10;  - online&#10;  ?  ^&#10;  + offline&#10;  ?  ^^">@pytest.mark.flaky(reruns=2)
    def test_fn_7_r7_never_syncs():
&gt;       assert "offline" == "online"
E       AssertionError: assert 'offline' == 'online'
E         
E         - online
E         ?  ^
E         + offline
E         ?  ^^

tests/test_cart.py:51: AssertionError</failure></testcase><testcase classname="tests.test_cart" name="test_cites_nothing" file="tests/test_cart.py" line="53" time="0.000"><failure message="assert 1 == 2">def test_cites_nothing():
&gt;       assert 1 == 2
E       assert 1 == 2

tests/test_cart.py:55: AssertionError</failure></testcase></testsuite></testsuites>