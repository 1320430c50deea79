"""Order, pages, cursors and the byte budget."""

import re
import shlex

import orjson
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FUZZ, call, error, filters, follow, host, warnings

import rf
from rf.app.totality import respond


def files(envelope):
    return [row["file"] for row in envelope["data"]]


def next_page(envelope):
    return call(*shlex.split(envelope["meta"]["pagination"]["next_command"])[1:])


def test_the_projects_own_files_come_first_and_the_largest_ignored_folder_last(tree):
    own, many = [f".own{number:02}" for number in range(12)], [f"big/{number}" for number in range(3)]
    tree.write(dict.fromkeys([*own, *many, "src/b", "src/a", "small/a"], "needle") | {"bin": "\0needle"})
    tree.write({".ignore": "big/\nsmall/\n"})
    assert files(call("content", "needle")) == [*own[:10], "src/a", "src/b", *own[10:], "bin", "small/a", *many]


def test_dependencies_get_ten_rows_of_one_line_unless_asked_for(tree):
    tree.write(
        {f"deps/{number}": "needle\nneedle\n" for number in range(30)} | {".ignore": "deps/\n", "a": "needle\n" * 3}
    )
    envelope = call("content", "needle")
    assert [len(row["matches"]) for row in envelope["data"]] == [3] + [1] * 10
    assert envelope["meta"]["by_folder"] == {"deps": 30, ".": 1}
    assert [len(row["matches"]) for row in next_page(envelope)["data"]] == [2] * 20
    assert len(call("content", "needle", "--missed")["data"]) == 30


def test_lines_give_way_before_files_and_next_command_brings_them_back(tree):
    tree.write({f"{number}.txt": "a line of ordinary length that holds the needle\n" * 50 for number in range(60)})
    envelope = call("content", "needle")
    shares = [len(row["matches"]) for row in envelope["data"]]
    assert (len(shares), max(shares) - min(shares), envelope["meta"]["pagination"]["has_more"]) == (60, 1, False)
    assert envelope["meta"]["pagination"]["lines_omitted"] == 3000 - sum(shares)
    assert 15_800 < len(orjson.dumps(envelope)) < 16_000
    seen = []
    while envelope["meta"]["pagination"]["next_command"]:
        envelope = next_page(envelope)
        seen += [(row["file"], match["line"]) for row in envelope["data"] for match in row["matches"]]
    assert len(seen) == len(set(seen)) == 3000


def test_an_answer_that_just_fits_comes_whole(tree):
    tree.write({"a": "needle\n" * 200, "b": "needle\n"})
    whole = call("content", "needle", "--all")
    size = len(orjson.dumps(whole)) + 1
    assert call("content", "needle", "--max-bytes", str(size)) == whole
    assert "TRUNCATED" in warnings(call("content", "needle", "--max-bytes", str(size - 1)))


def test_limit_gives_its_rows_with_a_line_each_whatever_their_size(tree):
    tree.write({f"{number}": "needle\n" * 2 for number in range(150)})
    assert [len(row["matches"]) for row in call("content", "needle", "--limit", "120", "--max-bytes", "1")["data"]] == [
        1
    ] * 120
    assert len(call("content", "needle", "-l")["data"]) == 100


def test_context_gives_way_before_the_only_match_does(tree):
    tree.write({"a": ("x" * 190 + "\n") * 200 + "needle\n" + ("y" * 190 + "\n") * 200})
    envelope = call("content", "needle", "-C", "50")
    (match,) = envelope["data"][0]["matches"]
    assert 15_000 < len(orjson.dumps(envelope)) < 16_000 and "TRUNCATED" in warnings(envelope)
    assert len(match["before"] + match["after"]) + envelope["meta"]["pagination"]["lines_omitted"] == 100


def test_a_long_pattern_does_not_use_up_the_page(tree):
    tree.write({f".{number}": "needle\n" for number in range(20)})
    assert len(call("content", "needle|" + "z" * 20_000)["data"]) == 20


@settings(max_examples=60 * FUZZ)
@given(
    st.lists(
        st.tuples(st.sampled_from(["", ".", "deps/", "src/"]), st.integers(1, 30), st.integers(0, 300)),
        min_size=1,
        max_size=30,
    ),
    st.integers(1, 6000),
    st.sampled_from([[], ["-c"], ["-l"], ["-C", "2"], ["-o"], ["--missed"], ["--stats"]]),
)
def test_pages_joined_hold_the_files_of_all_for_any_budget(tree, shapes, budget, flags):
    tree.clear().write({".ignore": "deps/\n"})
    tree.write(
        {f"{place}{n}.env": f'é"needle{"x" * width}\n-\n' * lines for n, (place, lines, width) in enumerate(shapes)}
    )
    tree.write(
        {f"{place}{n}": f'é"needle{"x" * width}\n-\n' * lines for n, (place, lines, width) in enumerate(shapes[:9])}
    )
    page, joined = call("content", "needle", *flags, "--max-bytes", str(budget)), []
    while True:
        joined += files(page)
        least = len(page["data"]) <= 1 and all(len(row.get("matches", ())) <= 1 for row in page["data"])
        assert len(orjson.dumps(page)) + 1 <= budget or least
        assert all(row.get("matches", True) for row in page["data"])
        if not page["meta"]["pagination"]["has_more"]:
            break
        assert page["data"] and "TRUNCATED" in warnings(page)
        page = next_page(page)
    assert joined == files(call("content", "needle", *flags, "--all"))


def printed(words):
    output = respond(words, host(json=False))
    assert output.exit_code == 0, output.stderr
    return output.stdout


def lines_and_next(page, as_json):
    """The matching lines of a page by file and number, and the command that follows it."""
    if as_json:
        envelope = orjson.loads(page)
        lines = [(row["file"], match["line"]) for row in envelope["data"] for match in row["matches"]]
        return lines, envelope["meta"]["pagination"]["next_command"]
    lines, file, command = [], None, None
    for line in page.decode().splitlines():
        if found := re.match(r"(\d+):", line):
            lines.append((file, int(found[1])))
        elif line.startswith("Next: "):
            command = line.removeprefix("Next: ")
        elif found := re.match(r"(\S*f\d+\.\w+)(  \(|$)", line):
            file = found[1]
    return lines, command


CODE = ["import needle", "# needle", "def needle():\n    needle()\n    other()", "x = 1", f"y = [{'needle, ' * 30}]"]


@settings(max_examples=50 * FUZZ)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", ".", "dist/", "src/", "node_modules/"]),
            st.sampled_from(["py", "txt"]),
            st.lists(st.sampled_from(CODE), min_size=1, max_size=12),
        ),
        min_size=1,
        max_size=14,
    ),
    st.integers(1, 5000),
    st.sampled_from([[], [], ["-C", "1"], ["-W"], ["--no-symbols"], ["--every-line"], ["--sort", "path"]]),
    st.booleans(),
)
def test_following_next_command_reaches_every_line_within_the_budget(tree, shapes, budget, flags, as_json):
    contents = {f"{place}f{n}.{kind}": "\n".join(lines) + "\n" for n, (place, kind, lines) in enumerate(shapes)}
    tree.clear().write(contents | {".ignore": "dist/\nnode_modules/\n"})
    wanted = {
        (name, n) for name, text in contents.items() for n, line in enumerate(text.split("\n"), 1) if "needle" in line
    }
    if not as_json and any(not name.startswith(("dist/", "node_modules/")) for name, _ in wanted):
        wanted = {(name, n) for name, n in wanted if not name.startswith("node_modules/")}
    words = ["content", "needle", *flags, "--max-bytes", str(budget), *(["--json"] if as_json else [])]
    seen, in_order = set(), []
    while words:
        page = printed(words)
        lines, command = lines_and_next(page, as_json)
        assert len(page) <= budget or len(lines) <= 1
        seen.update(lines)
        in_order += lines if "--every-line" in words or "-W" in words else []
        words = command and shlex.split(command)[1:]
    assert seen == wanted
    assert sorted(in_order) in ([], sorted(wanted))


def test_a_plain_page_is_charged_what_it_prints_and_has_no_cap_on_rows(tree):
    tree.write({f"f{number}.txt": "needle\n" * 2 for number in range(300)})
    page = printed(["content", "needle"])
    assert len(lines_and_next(page, False)[0]) == 600
    assert printed(["content", "needle", "--max-bytes", str(len(page))]) == page


def test_a_cursor_from_one_view_works_in_the_other(tree):
    tree.write({f"f{number}.txt": "needle\n" for number in range(3)})
    cursor = call("content", "needle", "--limit", "1")["meta"]["pagination"]["cursor"]
    lines, command = lines_and_next(printed(["content", "needle", "--limit", "1", "--cursor", cursor]), False)
    assert (lines, files(call(*shlex.split(command)[1:]))) == ([("f1.txt", 1)], ["f2.txt"])


def test_a_cut_row_keeps_its_definition_then_its_uses(tree):
    imports, uses = "from a import needle\n" * 30 + "# needle\n" * 30, "print(needle)\n" * 3
    tree.write({"a.py": imports + uses + "\n\ndef needle():\n    pass\n"})
    roles = [
        [m.get("role") for m in call("content", "needle", "--max-bytes", n)["data"][0]["matches"]]
        for n in ("1", "1300")
    ]
    assert roles[0] == ["definition"]
    assert roles[1][-4:] == [None, None, None, "definition"] and len(roles[1]) < 20


def test_a_row_that_goes_on_is_marked(tree):
    tree.write({"a.txt": "needle\n" * 1000})
    first = call("content", "needle", "--every-line")
    (row,) = next_page(first)["data"]
    assert ("continued" in first["data"][0], row["continued"]) == (False, True)
    assert row["matches"][0]["line"] == first["data"][0]["matches"][-1]["line"] + 1


def test_the_projects_lines_come_before_any_third_party_row(tree):
    tree.write({".ignore": "node_modules/\n", "node_modules/a.js.map": "needle", "a.txt": "needle\n" * 1000})
    first = call("content", "needle")
    assert (files(first), files(next_page(first))) == (["a.txt"], ["node_modules/a.js.map"])
    assert "--every-line" in next_page(first)["meta"]["pagination"]["next_command"]
    assert "TRUNCATED" in warnings(next_page(first))


def test_a_cursor_notices_changed_rows_and_says_how_to_restart(tree):
    tree.write(dict.fromkeys("abc", "needle"))
    cursor = call("content", "needle", "--limit", "1")["meta"]["pagination"]["cursor"]
    tree.write({"b": "needle, edited"})
    assert files(call("content", "needle", "--cursor", cursor, "-j", "1")) == ["b", "c"]
    tree.write({"d": "needle"})
    conflict = rf.call(["content", "needle", "--cursor", cursor])
    assert (conflict["errors"][0]["code"], conflict["errors"][0]["exit_code"]) == ("CONFLICT", 5)
    assert len(filters(follow(conflict["commands"][0]))) == 4


def test_a_cursor_that_is_damaged_or_from_another_request_is_refused(tree):
    tree.write(dict.fromkeys("abc", "needle"))
    cursor = call("content", "needle", "--limit", "1")["meta"]["pagination"]["cursor"]
    assert error("content", "needl", "--cursor", cursor)["code"] == "INVALID_INPUT"
    for at in range(len(cursor)):
        damaged = cursor[:at] + ("0" if cursor[at] != "0" else "1") + cursor[at + 1 :]
        assert error("content", "needle", "--cursor", damaged)["code"] == "INVALID_INPUT"


def test_a_cursor_goes_stale_when_only_the_reason_for_a_row_changes(tree):
    tree.write({"a": "needle", "b": "needle", "c": "needle"})
    words = ("content", "needle", "--sort", "path", "--limit", "1")
    first = call(*words)
    tree.write({".ignore": "c\n"})
    assert [row["file"] for row in call(*words[:-2])["data"]] == ["a", "b", "c"]
    assert error(*words, "--cursor", first["meta"]["pagination"]["cursor"])["code"] == "CONFLICT"
