from shop.cart import Cart


def test_total_includes_tax():
    assert Cart([100], "DE").total() == 119
