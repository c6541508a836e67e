from shop.tax import tax_rate


class Cart:
    def __init__(self, prices, country):
        self.prices = prices
        self.country = country

    def total(self):
        """The sum of all prices, with tax."""
        if not self.prices:
            raise ValueError("An empty cart cannot be ordered")
        return round(sum(self.prices) * (1 + tax_rate(self.country)), 2)
