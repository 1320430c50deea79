"""An empty answer explains itself."""

import pytest
from support import call, filters, follow, warnings


@pytest.mark.parametrize(
    ("args", "content"),
    [
        (["items[0] + 1"], "x = items[0] + 1"),
        (["f(x)"], "y = f(x)"),
        ([r"self\.items[0]"], "x = self.items[0]"),
        (["$HOME/bin"], "cd $HOME/bin"),
        ([r"alpha\|beta"], "beta"),
        ([r"a\|b"], "b"),
        ([r"\(ab\)\+c"], "ababc"),
        (["List&lt;T&gt;"], "List<T> items"),
        (["-F", "a &amp;&amp; b"], "if a && b"),
        (["the quick fox"], "the quick\n  fox"),
        (["-F", "call(a, b)"], "call(a,\n     b)"),
        (["max_retry_count"], "maxRetryCount"),
        (["-w", "dbDsn"], "DB_DSN = 1"),
        (["-s", "-e", "db-dsn", "-e", "other_name"], "dbDsn"),
    ],
)
def test_a_repair_that_matches_is_offered_as_a_command(tree, args, content):
    tree.write({"a.txt": "padding\n" * 20_000 + content, "other.txt": "nothing"})
    envelope = call("content", *args)
    hint = warnings(envelope)["PATTERN_HINT"]
    assert (envelope["data"], hint["files"], envelope["meta"]["complete"]) == ([], ["a.txt"], True)
    assert list(filters(follow(hint["command"]))) == ["a.txt"]


@pytest.mark.parametrize("pattern", [r"alpha\|beta", "items[0]", "max_retry", "two words", "a &lt; b"])
def test_a_repair_that_finds_nothing_is_not_offered(tree, pattern):
    tree.write({"a.txt": "items max two a"})
    envelope = call("content", pattern)
    assert (envelope["warnings"], envelope["commands"]) == ([], [])


def test_a_match_in_a_dependency_does_not_silence_a_hint_about_the_project(tree):
    tree.write({".ignore": "vendor/\n", "vendor/a": "use_state", "vendor/b": "useState"})
    assert "PATTERN_HINT" not in warnings(call("content", "use_state"))
    tree.write({"app.js": "useState()"})
    envelope = call("content", "use_state")
    assert warnings(envelope)["PATTERN_HINT"]["files"] == ["app.js"]
    assert envelope["meta"]["headline"].startswith("No project file matches")


def test_a_match_outside_the_scope_is_pointed_to_unless_it_was_excluded_by_name(tree):
    tree.write({"view.tsx": "needle", "a.test.js": "needle", "notes.md": "needle", "model.py": ""})
    hint = warnings(call("content", "needle", "-t", "py", "-g", "!*.test.*", "-T", "md"))["SCOPE_HINT"]
    assert hint["files"] == list(filters(follow(hint["command"]))) == ["view.tsx"]
