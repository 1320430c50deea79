"""`rf content`: rows, lines, flags and commands."""

import os

import pytest
from support import call, error, filters, follow, paths_in, shell, texts, warnings


def test_a_row_names_the_rule_its_source_and_its_line(tree):
    tree.init().write({".gitignore": "# local\nbuild/\n.env\n", ".env": "NAME=x\n", "src/db.py": "x = NAME\n"})
    envelope = call("content", "NAME")
    assert envelope["data"][0]["hidden_by"] == [
        {"filter": "ignore", "rule": ".env", "source": ".gitignore", "line": 3},
        {"filter": "hidden", "rule": ".env"},
    ]
    assert envelope["data"][1]["matches"] == [{"line": 1, "column": 5, "text": "x = NAME", "symbol": "x"}]
    assert envelope["meta"]["headline"] == "2 files match; plain rg lists 1 and misses 1 (ignored and hidden)."
    assert envelope["commands"] == ["rg --no-config --no-ignore --hidden -g '!.git/' -l -e NAME -- ."]


def test_no_match_is_a_complete_answer_without_warnings(tree):
    envelope = call("content", "absent", str(tree.write({"a.txt": "hello\n"}).root))
    assert (envelope["data"], envelope["warnings"], envelope["meta"]["complete"]) == ([], [], True)
    assert envelope["meta"]["headline"].startswith("No project file matches")


def test_a_source_above_the_callers_folder_is_relative_to_it(tree):
    tree.init().write({".gitignore": "/work/app/gen/\n", "work/app/gen/a.c": "needle"})
    os.chdir("work")
    assert call("content", "needle")["data"][0]["hidden_by"][0]["source"] == "../.gitignore"


def test_the_global_excludes_file_is_the_one_that_git_config_names(tree):
    tree.init().write({"a.tmp": "needle"}).git("config", "--global", "core.excludesFile", "~/mine")
    with open(os.path.expanduser("~/mine"), "w") as file:
        file.write("*.tmp\n")
    assert call("content", "needle")["data"][0]["hidden_by"][0]["source"] == "~/mine"


def test_a_linked_worktree_uses_the_common_exclude_file(tree):
    tree.init().commit("one")
    tree.git("worktree", "add", "-q", "linked")
    tree.write({".git/info/exclude": "*.tmp\n", "linked/a.tmp": "needle"})
    os.chdir("linked")
    assert call("content", "needle")["data"][0]["hidden_by"][0]["source"] == "../.git/info/exclude"


def test_a_line_that_is_not_utf8_ends_an_ignore_file(tree):
    tree.write({".ignore": b"a.txt\n# caf\xe9\nb.txt\n", "a.txt": "needle", "b.txt": "needle"})
    assert filters(call("content", "needle")) == {"a.txt": ["ignore"], "b.txt": []}


def test_a_file_reached_through_several_paths_is_one_row_and_default_if_any_lists_it(tree):
    tree.write({".ignore": "out/\n", "out/a.txt": "needle", "b.txt": "needle"})
    assert filters(call("content", "needle", ".", "out", str(tree.root), "./b.txt")) == {"b.txt": [], "out/a.txt": []}


def test_version_control_folders_are_searched_only_when_named(tree, ripgrep):
    tree.write({".hg/store": "needle", ".git/config": "needle", ".dot": "needle"})
    envelope = call("content", "needle")
    assert filters(envelope) == {".dot": ["hidden"]}
    assert paths_in(shell(envelope["commands"][0])) == {".dot"}
    assert filters(call("content", "needle", ".hg")) == {".hg/store": []}


def test_another_case_is_a_last_resort(tree, ripgrep):
    tree.write({".ignore": "dep/\n", "dep/a": "NEEDLE", "z.txt": "Needle", "w.txt": "NEEDLE\n".encode("utf-16-le")})
    assert filters(call("content", "needle"))["z.txt"] == ["case"]
    assert call("content", "-s", "needle")["data"] == []
    tree.write({"exact.txt": "needle"})
    envelope = call("content", "needle")
    assert (filters(envelope), envelope["meta"]["matched_files"]) == ({"exact.txt": []}, 1)
    assert warnings(envelope)["MISSED_CASE"]["files"] == ["w.txt", "z.txt", "dep/a"]
    assert paths_in(shell(envelope["commands"][-1])) >= {"w.txt", "z.txt", "dep/a"}


def test_missed_and_skip_choose_the_rows(tree):
    tree.write({".ignore": "a\n", "a": "needle", ".b": "needle", "c": "needle", "d": b"\0needle"})
    missed = call("content", "needle", "--missed")
    assert (set(filters(missed)), missed["meta"]["matched_files"]) == ({"a", ".b", "d"}, 4)
    skipped = call("content", "needle", "--skip", "ignore", "--skip", "binary")
    assert set(filters(skipped)) == {".b", "c"}
    assert "skipped: ignore, binary" in skipped["meta"]["headline"]


def test_a_column_counts_characters_and_only_lf_ends_a_line(tree):
    tree.write({"a.txt": "one\ftwo\rthree\né日本 needle\r\n"})
    assert call("content", "needle")["data"][0]["matches"] == [{"line": 2, "column": 5, "text": "é日本 needle"}]


def test_context_crosses_the_boundary_between_two_reads(tree):
    lines = [f"line {number:<10}" for number in range(1, 9000)]
    edge = 65536 // 16
    tree.write({"a.txt": "\n".join(lines)})
    for number in (edge, edge + 1):
        match = call("content", "-C", "3", rf"^line {number}\b")["data"][0]["matches"][0]
        assert [*match["before"], match["text"], *match["after"]] == lines[number - 4 : number + 3]


def test_the_line_flags(tree):
    tree.write({"a.txt": "ab ab\nx\nab\nab\n"})
    only = call("content", "-o", "ab")["data"][0]
    assert (only["count"], [(m["line"], m["column"], m["text"]) for m in only["matches"]]) == (
        3,
        [(1, 1, "ab"), (1, 4, "ab"), (3, 1, "ab"), (4, 1, "ab")],
    )
    capped = call("content", "-m", "1", "ab")
    assert (capped["data"][0]["count"], texts(capped), capped["warnings"]) == (3, ["ab ab"], [])
    assert call("content", "-c", "ab")["data"][0].keys() == {"file", "surfaced_by", "hidden_by", "count"}
    assert call("content", "-l", "ab")["data"][0].keys() == {"file", "surfaced_by", "hidden_by"}


def test_a_multiline_match_shows_every_line_that_it_touches(tree):
    tree.write({"a.txt": "zero\nfoo(\n  1,\n)\nlast\n"})
    assert texts(call("content", "-U", r"foo\([^)]*\)")) == ["foo(", "  1,", ")"]
    assert texts(call("content", "-U", "-m1", r"foo\([^)]*\)|last")) == ["foo(", "  1,", ")"]


def test_multiline_dotall_reaches_the_matcher_and_the_rg_command(tree, ripgrep):
    tree.write({".a": "begin\nend\n"})
    assert (
        call("content", "-U", "begin.end")["data"] == call("content", "--multiline-dotall", "begin.end")["data"] == []
    )
    envelope = call("content", "-U", "--multiline-dotall", "begin.end")
    assert (texts(envelope), paths_in(shell(envelope["commands"][0]))) == (["begin", "end"], {".a"})


def test_a_long_counted_class_matches_alike_in_ascii_and_in_other_text(tree):
    tree.write({"ascii": "a" * 40 + "\n" + "K" * 39 + "\n", "other": "é" * 40 + "\nshort\n", "short": "a" * 39})
    assert [(row["file"], row["count"]) for row in call("content", "-c", r"\w{40}")["data"]] == [
        ("ascii", 1),
        ("other", 1),
    ]
    assert len(call("content", "-i", r"[\x{212a}]{39}")["data"]) == 1


def test_in_a_binary_file_the_text_is_the_printable_run(tree):
    tree.write({"a.bin": b"\x7fELF\0\x01\xffthe needle here\x02\0more"})
    assert texts(call("content", "needle")) == ["the needle here"]


def test_a_long_line_is_a_window_around_the_match(tree):
    line = "é" * 70_000 + "needle" + "z" * 500
    tree.write({"a.js": line})
    match = call("content", "needle")["data"][0]["matches"][0]
    assert (match["column"], match["clipped"], len(match["text"])) == (70_001, True, 200)
    assert "needle" in match["text"] and line[match["text_column"] - 1 :].startswith(match["text"])


def test_patterns_come_from_several_flags_and_files(tree, ripgrep):
    tree.write({"list": b"\xef\xbb\xbfalpha\r\nbeta\r\n", "none": "", "d/.a": "alpha", "d/b": "beta", "d/c": "gamma"})
    envelope = call("content", "-f", "list", "-e", "gamma", "d")
    assert set(filters(envelope)) == paths_in(shell(envelope["commands"][0])) == {"d/.a", "d/b", "d/c"}
    assert call("content", "-f", "none", "d")["data"] == []


def test_the_last_of_two_opposed_flags_wins(tree):
    tree.write({"a.txt": "NEEDLE here"})
    assert filters(call("content", "-s", "-i", "-x", "-w", "needle")) == {"a.txt": []}
    assert call("content", "-i", "-s", "needle")["data"] == []


def test_flags_typed_by_habit_change_nothing(tree):
    tree.write({"a.py": "needle", "b.md": "needle", "out/c.py": "needle"})
    habits = ["-rnH", "-R", "-M", "80", "--column", "--no-heading", "--no-messages", "--no-prompt"]
    assert call("content", *habits, "needle") == call("content", "needle")
    assert set(filters(call("content", "needle", "--include=*.py", "--exclude-dir", "./out/"))) == {"a.py"}
    assert set(filters(call("content", "needle", "--exclude", "*.py", "-d=1"))) == {"b.md"}


@pytest.mark.parametrize("text", ["it's $(touch x) `id`", "-rf *", "a\\b \x1b[31m", "=é\t!#"])
def test_the_callers_text_stays_text_in_commands(tree, ripgrep, text):
    folder = os.fsdecode(b"-d \xe9$(touch x)")
    tree.write({f"{folder}/.note": text + "\n", f"{folder}/.other": text + "\n"})
    envelope = call("content", "--limit", "1", "-F", "-e", text, "--", folder)
    assert paths_in(shell(envelope["commands"][0])) == {f"{folder}/.note", f"{folder}/.other"}
    assert follow(envelope["meta"]["pagination"]["next_command"])["data"][0]["file"].endswith("/.other")
    assert os.listdir() == [folder]


def test_a_name_that_is_not_utf8_has_its_bytes_beside_it(tree):
    tree.write({os.fsdecode(b"caf\xe9.txt"): "needle"})
    row = call("content", "needle")["data"][0]
    assert (row["file"], row["file_base64"]) == ("caf\ufffd.txt", "Y2Fm6S50eHQ=")


def test_a_short_read_is_not_taken_for_the_end_of_a_file_in_proc(tree):
    envelope = call("content", "-F", "[stack]", "-g", "smaps", "-d", "1", f"/proc/{os.getpid()}")
    assert list(filters(envelope)) == [f"/proc/{os.getpid()}/smaps"]


def test_a_named_fifo_is_reported_and_not_opened(tree):
    os.mkfifo("pipe")
    envelope = call("content", "needle", "pipe", os.devnull)
    assert (warnings(envelope)["UNREADABLE"]["files"], envelope["meta"]["complete"]) == (["pipe"], False)
    assert call("content", "needle")["warnings"] == []


@pytest.mark.parametrize(
    ("args", "code", "correction"),
    [
        (["contnet", "x"], "UNKNOWN_COMMAND", "rf content --json x"),
        (["grep", "-j", "2", "x"], "UNKNOWN_COMMAND", "rf content --json x"),
        (["find", "x"], "UNKNOWN_COMMAND", "rf files --json x"),
        (["-i", "TODO", "src"], "UNKNOWN_COMMAND", "rf content --json -i TODO src"),
        (["content"], "MISSING_ARGUMENT", None),
        (["content", "x", "-g"], "MISSING_ARGUMENT", None),
        (["content", "x", "--hiden"], "UNKNOWN_FLAG", "rf content --json x --hidden"),
        (["content", "-rny", "x"], "UNKNOWN_FLAG", "rf content --json --ignore-case -rn x"),
        (["content", "--passthru", "x"], "UNKNOWN_FLAG", None),
        (["content", "-E", "ascii"], "MISSING_ARGUMENT", "rf content ascii --json"),
        (["content", "x", "-E", "utf-16el"], "INVALID_INPUT", "rf content x -E utf-16le --json"),
        (["content", "x", "-t", "tsx"], "INVALID_INPUT", "rf content x -t ts --json"),
        (["content", "x", "--skip", "hiden"], "INVALID_INPUT", "rf content --json x --skip hidden"),
        (["content", "x", "-g", "[a"], "INVALID_INPUT", None),
        (["content", "x", "-C", "many"], "INVALID_INPUT", None),
        (["content", "x", "--timeout", "nan"], "INVALID_INPUT", None),
        (["content", "x", "-"], "INVALID_INPUT", None),
        (["content", "x", "--all=1"], "USAGE", None),
        (["content", "x", "scr"], "PATH_NOT_FOUND", "rf content x src --json"),
        (["content", "x", "*.py"], "PATH_NOT_FOUND", "rf content x -g '*.py' --json"),
        (["content", "connect("], "BAD_PATTERN", "rf content 'connect(' -F --json"),
        (["content", "a)|(b"], "BAD_PATTERN", "rf content 'a)|(b' -F --json"),
        (["content", r"a\nb"], "BAD_PATTERN", r"rf content 'a\nb' -U --json"),
        (["content", r'f("%d\n")'], "BAD_PATTERN", r"""rf content 'f("%d\n")' -F --json"""),
        (["content", "(?<=a)b"], "BAD_PATTERN", "rf content '(?<=a)b' -P --json"),
        (["content", os.fsdecode(b"\xe9")], "BAD_PATTERN", None),
    ],
)
def test_a_wrong_call_says_what_was_meant(tree, args, code, correction):
    tree.write({"src": None})
    found = error(*args)
    assert (found["code"], found["did_you_mean"], found["exit_code"]) == (code, correction, 1)
    assert found["remediation"]
    assert correction is None or follow(correction)["ok"]
