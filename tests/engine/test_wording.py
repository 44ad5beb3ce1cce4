from engine.wording import in_full


def test_a_number_in_full_has_its_own_digits_and_no_others():
    values = 0.1 + 0.2, -1234.56789, 0.1 + 0.2 - 0.3, -1 / 3, 2**0.5
    assert list(map(in_full, values)) == ["0.3", "−1,234.56789", "0", "−1/3", "1.414213562"]
