import pytest


def test_fn_7_r1_adds_an_item():
    assert 1 + 1 == 2


class TestFn7Cart:
    """fn-7"""

    class TestTotals:
        @pytest.mark.parametrize("count", [1, 2, 3])
        def test_r2_sums_items(self, count):
            assert count != 2

    @pytest.mark.skip(reason="no gateway")
    def test_r3_pays(self):
        assert False

    @pytest.mark.xfail
    def test_r3_refunds(self):
        assert False


# fn-7 R4: the cart survives a reload.
@pytest.mark.parametrize(
    "items",
    [1, 2],
)
def test_survives_a_reload(items):
    assert items > 0


def test_refuses_an_empty_cart():
    """fn-7:R5"""
    with pytest.raises(IndexError):
        [].pop()


tries = []


@pytest.mark.flaky(reruns=2)
def test_fn_7_r6_syncs_at_the_second_try():
    tries.append(1)
    assert len(tries) == 2


@pytest.mark.flaky(reruns=2)
def test_fn_7_r7_never_syncs():
    assert "offline" == "online"


def test_cites_nothing():
    assert 1 == 2
