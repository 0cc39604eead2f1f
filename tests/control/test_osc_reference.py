from docs import addresses


def test_the_address_reference_is_current():
    written = addresses.PAGE.read_text(encoding="utf-8")
    assert written == addresses.page(), "run `python -m docs.addresses`"
