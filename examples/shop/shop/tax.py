RATES = {"DE": 0.19, "FR": 0.2}


def tax_rate(country):
    return RATES.get(country, 0)
