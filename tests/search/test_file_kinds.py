"""What a path says of a file."""

import pytest

from rf.search.file_kinds import DOC, GENERATED, SOURCE, TEST, kind_of


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("t/loader.t", TEST),
        ("Shop.UnitTests/Cart.cs", TEST),
        ("test-data/a.py", TEST),
        ("internal/testutil/a.go", TEST),
        ("src/testUtils.ts", TEST),
        ("src/main/__tests__/a.ts", TEST),
        ("src/test/java/com/example/Cart.java", TEST),
        ("src/main/java/com/example/Cart.java", SOURCE),
        ("src/main/java/shop/spec/Rule.java", SOURCE),
        ("src/main/java/shop/generated/Rule.java", GENERATED),
        ("latest/contest.py", SOURCE),
        ("Docs/conf.py", DOC),
    ],
)
def test_a_path_tells_the_kind_of_file(path, kind):
    assert kind_of(path) == kind
