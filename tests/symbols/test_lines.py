from hypothesis import given
from hypothesis import strategies as st

from rf.symbols.structure import Lines

LENGTHS = st.sampled_from([0, 1, 7, Lines.STEP - 2, Lines.STEP - 1, Lines.STEP, 3 * Lines.STEP])


@given(st.lists(LENGTHS, max_size=8), st.booleans(), st.randoms())
def test_a_line_is_found_by_its_number_in_any_order(lengths, has_last_break, dice):
    data = b"\n".join(b"x" * length for length in lengths) + (b"\n" if has_last_break else b"")
    expected, start = {}, 0
    for number, line in enumerate(data.removesuffix(b"\n").split(b"\n"), 1):
        expected[number] = start, start + len(line)
        start += len(line) + 1
    numbers, lines = list(range(1, len(expected) + 3)), Lines(data)
    dice.shuffle(numbers)
    for number in numbers:
        assert lines.span(number) == expected.get(number)
