"""An empty answer explains itself."""

import gzip
import html.entities
import json
import os
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FUZZ, call, error, filters, follow, run, warnings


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


def hinted(code, *args):
    """The hint, once its command is seen to give the files that it names."""
    hint = warnings(call(*args))[code]
    assert hint["files"] == list(filters(call(*shlex.split(hint["command"])[1:])))
    return hint


@pytest.mark.parametrize(
    ("args", "content", "kinds"),
    [
        (["löschen"], r"l\u00f6schen", "escapes"),
        (["Löschen"], r"l\u00F6schen", "escapes"),
        (["-S", "übersicht"], "&Uuml;bersicht", "entities"),
        (["-i", "über"], r"\u00dcber", "escapes"),
        (["ошибка"], json.dumps("ошибка"), "escapes"),
        (["設定"], json.dumps("設定"), "escapes"),
        (["done 🎉"], r"done \uD83C\udf89", "escapes"),
        (["🎉"], r"\u{1F389}", "escapes"),
        (["café"], r"caf\xe9", "escapes"),
        (["-F", "<b>(x)"], r"\u003cb\u003e(x)", "escapes"),
        (["don't stop"], r"'don\'t stop'", "escapes"),
        (["Menü öffnen"], "Men&uuml; &#246;ffnen", "entities"),
        (["Größe"], "Gr&#xF6;&szlig;e", "entities"),
        (["R&D"], "R&amp;D", "entities"),
        (["&&"], "a &amp;&amp; b", "entities"),
        (["Terms of use"], "Terms&nbsp;of&#160;use", "entities"),
        ([r"Men[uü]\s+öffnen+"], "Menu &ouml;ffnen", "entities"),
        (["couldn't"], "couldn&rsquo;t", "entities"),
        (["couldn't save"], "couldn\u2019t save", "other quotes"),
        (["couldn\u2019t save"], "couldn't save", "other quotes"),
        (['"Save"'], "\u201cSave\u201d", "other quotes"),
        (["Datenschutzerklärung"], "Da\xadten\xadschutz\xader\xadklä\xadrung", "invisible characters"),
        (["Datenschutz"], "Daten&shy;schutz", "invisible characters"),
        (["password"], "pass\u200bword", "invisible characters"),
        (["password"], "pa\ufeffss\u2060word", "invisible characters"),
        (["FAILED tests/"], "\x1b[1;31mFAILED\x1b[0m tests/", "colour codes"),
        ([r"^FAILED\s+\w+"], "\x1b[31mFAILED\x1b(B\x1b[m tests", "colour codes"),
        (["-w", "FAILED"], "\x1b[31mFAILED\x1b[0m", "colour codes"),
        (["timeout"], "time\x1b[01;31m\x1b[Kout\x1b[m\x1b[K", "colour codes"),
        (["-e", "absent", "-e", "it's grün"], "it\u2019s \x1b[32mgr&uuml;n", "colour codes, entities and other quotes"),
    ],
)
def test_text_that_is_written_otherwise_than_it_reads(tree, args, content, kinds):
    tree.write({"short.txt": content, "long.txt": "padding\n" * 20_000 + content, "other.txt": "nothing \u200b &shy;"})
    hint = hinted("PATTERN_HINT", "content", *args)
    assert hint["files"] == ["long.txt", "short.txt"]
    assert hint["msg"].endswith(f"written with {kinds}.")
    assert len(hint["command"]) < 250


def test_other_spellings_are_found_in_every_reading_and_on_either_engine(tree, monkeypatch):
    text = "\x1b[31mFAILED\x1b[0m l\\u00f6\xadschen\n"
    tree.write({"a.log.gz": gzip.compress(text.encode() * 50), "b.log": text.encode("utf-16")})
    for engine in ("", "re2"):
        monkeypatch.setenv("RF_ENGINE", engine)
        assert sorted(hinted("PATTERN_HINT", "content", "FAILED löschen")["files"]) == ["a.log.gz", "b.log"]


@st.composite
def disguised(draw):
    text = draw(st.text("abK_1 &<'\"/=öЖ€🎉", min_size=3, max_size=9).filter(lambda text: text == text.strip()))
    written = ""
    for char in text:
        forms = [char]
        if not (char.isascii() and (char.isalnum() or char == "_")):
            units = char.encode("utf-16-be").hex(" ", 2).upper().split()
            forms += [f"&#{ord(char)};", f"&#x{ord(char):X};", "".join(rf"\u{unit}" for unit in units)]
            forms += [f"&{name};" for name in [html.entities.codepoint2name.get(ord(char))] if name]
        written += draw(st.sampled_from(forms)) + draw(st.sampled_from(["", "", "\xad", "\u200d", "\x1b[0m", "&shy;"]))
    return text, written


@settings(max_examples=60 * FUZZ)
@given(disguised())
def test_the_first_scan_keeps_every_file_that_spells_the_pattern_otherwise(tree, pair):
    text, written = pair
    tree.write({"a.txt": f"({written})\n"})
    envelope = call("content", "-F", "-e", text)
    assert envelope["data"] or warnings(envelope)["PATTERN_HINT"]["files"] == ["a.txt"]


@pytest.mark.parametrize(
    ("pattern", "content"),
    [(r"def\\s+parse", "def parse"), (r"a\\.b\\(x\\)", "a.b(x)"), (r"v\\\\d+", "v12"), ("pass\u200bword", "password")],
)
def test_a_mangled_pattern_is_restored(tree, pattern, content):
    tree.write({"a.txt": content})
    assert hinted("PATTERN_HINT", "content", pattern)["files"] == ["a.txt"]


def test_doubled_backslashes_that_do_not_compile_are_halved_in_the_correction(tree):
    tree.write({"src/a.py": "parse(x)"})
    failure = error("content", r"parse\\(", "src")
    assert failure["code"] == "BAD_PATTERN"
    assert list(filters(follow(failure["did_you_mean"]))) == ["src/a.py"]


@pytest.mark.parametrize("args", [["-level"], ["-F", "-release", "."], ["-size", "."], ["-all", "."], ["-Wall", "."]])
def test_a_dashed_pattern_that_parses_as_flags_is_hinted_though_the_rest_matches(tree, args):
    tree.write({"prose.txt": "a novel lease", "run.sh": "tool -level -release -size -all -Wall"})
    envelope = call("content", *args)
    assert "prose.txt" in filters(envelope)
    assert hinted("PATTERN_HINT", "content", *args)["files"] == ["run.sh"]


@pytest.mark.parametrize("args", [["-rni", "lease"], ["-rnie", "lease", "."], ["-in", "prose.txt"], ["-elease"]])
def test_flags_that_were_meant_get_no_hint(tree, args):
    tree.write({"prose.txt": "a lease on prose.txt: grep -rnie, built-in"})
    assert call("content", *args)["warnings"] == []


@pytest.mark.parametrize("paths", [[], ["."], ["src"]])
@pytest.mark.parametrize(
    "word", ["-Xmx2g", "-target", "-pthread", "-fPIC", "-mtime", "->next", "--no-verify", "-std=c99"]
)
def test_a_dashed_pattern_that_does_not_parse_is_the_correction(tree, word, paths):
    tree.write({"src/run.sh": f"tool {word}", "src/other.sh": "tool"})
    assert list(filters(follow(error("content", word, *paths)["did_you_mean"]))) == ["src/run.sh"]


def test_a_mistyped_flag_is_still_corrected_as_a_flag(tree):
    tree.write({"test/a.txt": "TEST"})
    assert "--ignore-case" in error("content", "--ignorecase", "test")["did_you_mean"]


SITE = ("a.md", "z.tsx", "web/b.md", "web/src/z.ts", "web/src/deep/y.ts", "shop/[sku]/page.tsx", "[...all]/x.js")


@pytest.mark.parametrize(
    ("args", "files"),
    [
        (["web", "-g", "src/*.ts"], ["web/src/z.ts"]),
        (["shop", "web", "--iglob", "SRC/*.ts"], ["web/src/z.ts"]),
        (["-g", "tree/web/*.md"], ["web/b.md"]),
        (["-g", "./web/*.md"], ["web/b.md"]),
        (["-g", "deep/*.ts"], ["web/src/deep/y.ts"]),
        (["-g", "deep"], ["web/src/deep/y.ts"]),
        (["-g", "web/src/", "-g", "!y.*"], ["web/src/z.ts"]),
        (["-g", "*.js, *.tsx"], ["[...all]/x.js", "shop/[sku]/page.tsx", "z.tsx"]),
        (["-g", "*.{c,js},deep/*"], ["[...all]/x.js", "web/src/deep/y.ts"]),
        (["-g", "HERE/web/src/*.ts"], ["web/src/z.ts"]),
        (["-g", "HERE/*.md"], ["a.md"]),
        (["web", "-g", "HERE/**/*.md"], ["web/b.md"]),
        (["-g", "HERE/shop/[sku]/*"], ["shop/[sku]/page.tsx"]),
        (["-g", "shop/[sku]/**"], ["shop/[sku]/page.tsx"]),
        (["shop", "-g", "[sku]/*.tsx"], ["shop/[sku]/page.tsx"]),
        (["-g", "[...all]"], ["[...all]/x.js"]),
        (["-g", r"web\src\*.ts"], ["web/src/z.ts"]),
        (["-g", "*.js,"], ["[...all]/x.js"]),
        (["-g", ".js"], ["[...all]/x.js"]),
    ],
)
def test_a_glob_that_selected_no_file_is_repaired(tree, args, files):
    tree.write(dict.fromkeys(SITE, "needle"))
    hint = hinted("SCOPE_HINT", "content", "needle", *(arg.replace("HERE", str(tree.root)) for arg in args))
    assert (hint["files"], "selected no file" in hint["msg"]) == (files, True)


@pytest.mark.parametrize("glob", ["src/*.ts", "OTHER/src/*.ts"])
@pytest.mark.parametrize("relative", [False, True])
def test_a_glob_is_repaired_for_a_path_outside_the_callers_folder(tree, glob, relative):
    tree.write({"../other/src/a.ts": "needle", "../other/b.ts": "needle"})
    other = str(tree.root.parent / "other")
    path = "../other" if relative else other
    hint = hinted("SCOPE_HINT", "content", "needle", path, "-g", glob.replace("OTHER", other))
    assert hint["files"] == [f"{path}/src/a.ts"]


def test_a_glob_that_did_select_a_file_is_not_called_a_slip(tree):
    tree.write({"src/a.ts": "", "web/src/b.ts": "needle"})
    assert "outside the -g" in hinted("SCOPE_HINT", "content", "needle", "-g", "src/*.ts")["msg"]


def test_a_malformed_glob_with_a_route_folder_is_corrected(tree):
    tree.write({"app/[user-id]/page.tsx": "needle"})
    assert follow(error("content", "needle", "-g", "app/[user-id]/*")["did_you_mean"])["data"]


@pytest.mark.parametrize(
    ("args", "gone"),
    [
        (["-g", "!HERE/a.md"], {"a.md"}),
        (["-g", "!./shop"], {"shop/[sku]/page.tsx"}),
        (["web", "-g", "!src/deep"], {"web/src/deep/y.ts"}),
        (["-g", "!deep/**"], {"web/src/deep/y.ts"}),
        (["-g", "!*.md,!*.js"], {"a.md", "web/b.md", "[...all]/x.js"}),
        (["-g", "!shop/[sku]/**"], {"shop/[sku]/page.tsx"}),
    ],
)
def test_an_exclusion_that_is_a_slip_is_reported_whether_or_not_anything_matches(tree, args, gone):
    tree.write(dict.fromkeys(SITE, "needle"))
    args = [arg.replace("HERE", str(tree.root)) for arg in args]
    for question in (["content", "needle"], ["files", ""]):
        envelope = call(*question, *args)
        repaired = follow(warnings(envelope)["GLOB_UNUSED"]["command"])
        assert (set(filters(envelope)) - set(filters(repaired)), repaired["warnings"]) == (gone, [])
    assert list(warnings(call("content", "absent", *args))) == ["GLOB_UNUSED"]


@pytest.mark.parametrize("glob", ["!*.min.js", "!vendor/", "!build/**", "!dist/**", "!src/**", "!/absent/x", "!*.[ch]"])
def test_a_sound_exclusion_gets_no_warning(tree, glob):
    tree.write({".ignore": "node_modules\n", "node_modules/p/dist/a.js": "", "src/a": "", "web/src/b": "needle"})
    assert call("content", "needle", "-g", glob)["warnings"] == call("content", "absent", "-g", glob)["warnings"] == []


@pytest.mark.parametrize(
    ("args", "files"),
    [
        (["web/src/*.ts", "web"], ["web/src/z.ts"]),
        (["web/b.md", "web"], ["web/b.md"]),
        (["tree/web/*.md"], ["web/b.md"]),
        (["deep/*.ts"], ["web/src/deep/y.ts"]),
        (["deep"], ["web/src/deep/y.ts"]),
        (["dee"], ["web/src/deep/y.ts"]),
        (["*.js,*.md"], ["[...all]/x.js", "a.md", "web/b.md"]),
        (["a.md|y.ts"], ["a.md", "web/src/deep/y.ts"]),
        (["HERE/web/*.md"], ["web/b.md"]),
        (["HERE/shop/[sku]/*.tsx"], ["shop/[sku]/page.tsx"]),
        (["shop/[sku]/*.tsx"], ["shop/[sku]/page.tsx"]),
        ([r"y\.ts$"], ["web/src/deep/y.ts"]),
        ([r"^z\.tsx?$"], ["web/src/z.ts", "z.tsx"]),
        ([r"^[ab]\.(md|txt)$"], ["a.md", "web/b.md"]),
        ([r"src/.*\.ts"], ["web/src/deep/y.ts", "web/src/z.ts"]),
        ([".*age.*"], ["shop/[sku]/page.tsx"]),
    ],
)
def test_a_name_is_repaired(tree, args, files):
    tree.write(dict.fromkeys(SITE, ""))
    args = [arg.replace("HERE", str(tree.root)) for arg in args]
    assert sorted(hinted("PATTERN_HINT", "files", *args)["files"]) == files


@pytest.mark.parametrize(
    "name", ["absent", "*.rs", "pag.*", ".*md", "web/*.rs", "~", "a{", "(a|", r"\w{99}$", "/", "^"]
)
def test_a_name_that_is_simply_absent_gets_no_hint(tree, name):
    tree.write({"page.md": ""})
    assert call("files", name)["warnings"] == []


def test_a_tilde_is_expanded_unless_a_file_has_that_name(tree):
    home = Path(os.environ["HOME"])
    (home / "notes").mkdir()
    (home / "notes/todo.md").write_text("needle")
    todo = [str(home / "notes/todo.md")]
    assert list(filters(call("content", "needle", "~/notes"))) == list(filters(call("files", "todo", "~"))) == todo
    assert hinted("PATTERN_HINT", "files", "~/notes/*.md")["files"] == todo
    assert list(filters(follow(error("content", "needle", "~/ntoes")["did_you_mean"]))) == todo
    for args in (["show", "~/notes/todo.md:1"], ["outline", "~/notes"]):
        assert [row["file"] for row in call(*args)["data"]] == todo
    assert call("why", "~/notes/todo.md")["data"]
    tree.write({"~/notes/here.md": "needle"})
    assert list(filters(call("content", "needle", "~/notes"))) == ["~/notes/here.md"]


def test_no_repair_leaves_the_root(tree, monkeypatch):
    tree.write({"a.md": "", "../outside/secret.md": "needle"})
    outside = tree.root.parent / "outside"
    os.symlink(outside, "link")
    monkeypatch.setenv("HOME", str(outside))
    monkeypatch.setenv("RF_ROOT", str(tree.root))
    assert "outside the root" in error("content", "needle", "~")["message"]
    for glob in ("~/*.md", f"{outside}/*.md", f"{outside}/secret.md", "../outside/*", "link/*", f"{tree.root}/link/*"):
        for args in (["files", glob], ["content", "needle", "-g", glob], ["content", "needle", "-g", "!" + glob]):
            envelope = call(*args)
            assert envelope["data"] == [] and set(warnings(envelope)) <= {"SYMLINK_SKIPPED"}
    assert hinted("PATTERN_HINT", "files", f"{tree.root}/*.md")["files"] == ["a.md"]


@pytest.mark.parametrize("project_row", [False, True])
def test_workers_keep_candidates_until_a_project_file_matches(tree, project_row):
    tree.write({f"{folder}/{name}": "padding" for folder in range(40) for name in range(20)})
    tree.write({".ignore": "vendor/\n", **{f"{folder}/vendor/a": "password" for folder in range(40)}})
    tree.write({f"{folder}/a": "password" if project_row else "pass\u200bword" for folder in range(40)})
    envelope = call("content", "password", "-j2")
    assert envelope["meta"]["matched_files"] == (80 if project_row else 40)
    assert warnings(envelope).get("PATTERN_HINT", {}).get("count") == (None if project_row else 40)


@pytest.mark.parametrize(("pattern", "line"), [("löschen", r"l\u00f6schen"), (r"zebra\\s+here", "zebra here")])
def test_a_pattern_is_repaired_for_pcre_and_for_stdin_too(tree, pattern, line):
    tree.write({"a.txt": f"{line}\n"})
    assert list(filters(follow(warnings(call("content", "-P", pattern))["PATTERN_HINT"]["command"]))) == ["a.txt"]
    piped = json.loads(run("content", "--json", pattern, "-", input=f"{line}\n".encode()).stdout)
    assert [each["text"] for each in warnings(piped)["PATTERN_HINT"]["matches"]] == [line]


def test_a_dashed_pattern_that_was_read_as_an_inversion(tree):
    tree.write({"a.txt": "gcc -version\nother\n"})
    hint = warnings(call("content", "-version", "a.txt"))["PATTERN_HINT"]
    assert [each["text"] for each in hint["matches"]] == ["gcc -version"]
