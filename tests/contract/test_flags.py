"""A flag is a row, and no row is a dead letter."""

import gzip
import json
import os
import re
import sys

import pytest
from support import VERBS, host

from rf.app.totality import respond
from rf.core import flags, habits
from rf.verbs.verb import Call

SEARCH_VERBS = ("content", "about", "map", "def", "refs", "calls", "diff", "log", "outline", "show", "syntax", "files")
# For each flag of a search: a call, and the words that must change what it prints.
EFFECTS = {
    "pcre2": (r"content \<needle", "-P"),
    "engine": (r"content \<needle", "--engine pcre2"),
    "invert-match": ("content needle", "-v"),
    "files-without-match": ("content needle -l", "--files-without-match"),
    "files": ("content src -l", "--files"),
    "replace": ("content needle", "--replace x"),
    "count-matches": ("content e -c", "--count-matches"),
    "quiet": ("content needle", "-q"),
    "sortr": ("content needle --sort path", "--sortr path"),
    "no-heading": ("content needle", "--no-heading"),
    "heading": ("content needle --no-heading", "--heading"),
    "vimgrep": ("content needle --no-heading", "--vimgrep"),
    "no-filename": ("content needle --no-heading", "-I"),
    "with-filename": ("content needle a.txt --no-heading", "-H"),
    "line-number": ("content needle --no-heading", "-n"),
    "no-line-number": ("content needle", "-N"),
    "column": ("content needle --no-heading", "--column"),
    "trim": ("content needle", "--trim"),
    "pretty": ("content needle", "-p"),
    "type-add": ("content needle -t py", "--type-add py:*.txt"),
    "type-clear": ("content needle -t py", "--type-clear py --type-add py:none"),
    "glob-case-insensitive": ("content needle -g *.PY", "--glob-case-insensitive"),
    "ignore-file": ("content needle", "--ignore-file rules/extra"),
    "ignore-file-case-insensitive": ("content needle rules", "--ignore-file-case-insensitive"),
    "no-ignore-files": ("content needle --ignore-file rules/extra", "--no-ignore-files"),
    "no-ignore-dot": ("content needle rules", "--no-ignore-dot"),
    "no-ignore-exclude": ("content needle rules", "--no-ignore-exclude"),
    "no-ignore-global": ("content needle rules", "--no-ignore-global"),
    "no-ignore-parent": ("content needle rules", "--no-ignore-parent"),
    "no-ignore-vcs": ("content needle", "--no-ignore-vcs"),
    "no-require-git": ("content needle ../outside", "--no-require-git"),
    "regexp": ("content -e needle", "-e other"),
    "file": ("content -e needle", "-f patterns"),
    "text": ("content needle", "-a"),
    "binary": ("content needle", "--binary"),
    "search-zip": ("content needle", "-z"),
    "crlf": ("content needle$", "--crlf"),
    "encoding": ("content needle", "-E utf-16le"),
    "ignore-case": ("content needle", "-i"),
    "smart-case": ("content needle", "-S"),
    "case-sensitive": ("content NeEdLe", "-s"),
    "fixed-strings": ("content n.edle", "-F"),
    "word-regexp": ("content need", "-w"),
    "line-regexp": ("content needle", "-x"),
    "multiline": (r"content one\s+needle", "-U"),
    "multiline-dotall": ("content -U one.needle", "--multiline-dotall"),
    "after-context": ("content needle", "-A 1"),
    "before-context": ("content needle", "-B 1"),
    "context": ("content needle", "-C 1"),
    "only-matching": ("content needle", "-o"),
    "history": ("content removed", "--history"),
    "max-commits": ("content removed --history", "--max-commits 1"),
    "no-ignore": ("content needle", "--no-ignore"),
    "hidden": ("content needle", "--hidden"),
    "unrestricted": ("content needle", "-u"),
    "follow": ("content needle", "-L"),
    "max-depth": ("content needle", "-d 1"),
    "type": ("content needle", "-t py"),
    "type-not": ("content needle", "-T py"),
    "glob": ("content needle", "-g *.py"),
    "iglob": ("content needle", "--iglob *.PY"),
    "include": ("content needle", "--include *.py"),
    "exclude": ("content needle", "--exclude *.py"),
    "exclude-dir": ("content needle", "--exclude-dir src"),
    "count": ("content needle", "-c"),
    "max-count": ("content needle", "-m 1"),
    "function-context": ("content needle", "-W"),
    "no-symbols": ("content needle", "--no-symbols"),
    "every-line": ("content needle a.txt src --max-bytes 1 --limit 2", "--every-line"),
    "sort": ("content needle", "--sort path"),
    "explain": ("content needle", "--explain"),
    "rev": ("show old.txt", "--rev HEAD~"),
    "reveal": ("content needle", "--reveal"),
    "max-filesize": ("content needle", "--max-filesize 1"),
    "missed": ("content needle", "--missed"),
    "skip": ("content needle", "--skip hidden"),
    "files-with-matches": ("content needle", "-l"),
    "null": ("content needle -l", "-0"),
    "limit": ("content needle", "--limit 1"),
    "all": ("content needle -l", "--all"),
    "max-bytes": ("content needle", "--max-bytes 1"),
    "cursor": ("content needle", "--cursor CURSOR"),
    "timeout": ("content needle -l", "--timeout 0.000001"),
    "threads": ("content removed --history -j 1 --stats", "-j 2"),
    "lang": ("syntax needle($A) --lang c", "--lang python"),
    "json": ("content needle", "--json"),
    "stats": ("content needle", "--stats"),
    "color": ("content needle", "--color always"),
    "config": ("content needle", "--config rf.toml"),
    "depth": ("refs low", "--depth 2"),
    "possible": ("refs A.m", "--possible"),
    "to": ("calls top", "--to mid"),
    "staged": ("diff", "--staged"),
    "patch": ("diff", "-p"),
    "help": ("content needle", "--help"),
    "version": ("content needle", "--version"),
}
# For each other verb, calls that between them come to every one of its flags.
OTHER_CALLS = {
    "install": ["install claude"],
    "hook": ["hook"],
    "watch": ["watch --stop"],
    "robot-docs": ["robot-docs guide"],
    "conformance": ["conformance --only exit.1.usage"],
    "conformance grade": ["conformance grade a.txt --assertions unmet.json"],
    "conformance score": [f"conformance score {sys.executable} --read x --manifest off"],
    "conformance serve": ["conformance serve --json"],
    "plugin": ["plugin export out", "plugin export edited"],
    "mcp": ["mcp --json"],
}
SEARCH_FLAGS = {flag.name: flag for name in SEARCH_VERBS for flag in flags.GLOBAL + VERBS[name].flags}


def has_no_effect(flag):
    without_effect = habits.WITHOUT_EFFECT + habits.WITHOUT_EFFECT_ON_LINES + habits.WITHOUT_EFFECT_ON_PATTERNS
    return flag in without_effect or flag.help.startswith("Accepted")


@pytest.fixture
def project(tree):
    tree.init().commit("Add", {"old.txt": "removed\n", ".gitignore": "ignored.txt\n"})
    tree.commit("Remove", {"old.txt": ""})
    tree.write(dict.fromkeys(["ignored.txt", ".dot"], "needle\n") | {".env": "needle=secret\n", "upper": "NEEDLE\n"})
    tree.write(
        {
            "a.txt": "one\nneedle\n  needle too, and a long line, and a long line, and a long line\nother\n",
            "src/b.py": "def f():\n    needle(1)\n    return 2\n",
        }
    )
    tree.write({"bin": "\0needle", "dos": "needle\r\n", "wide": "a needle\n".encode("utf-16-le")})
    tree.write({"a.gz": gzip.compress(b"needle\n" * 50), "patterns": "other\n", "rf.toml": 'skip = "hidden"\n'})
    tree.write({f"rules/{name}": "needle\n" for name in ("dot", "exclude", "global", "CASE")})
    tree.write({"rules/.ignore": "dot\ncase\n", "rules/extra": "a.txt\n", ".git/info/exclude": "exclude\n"})
    tree.write({os.path.expanduser("~/.config/git/ignore"): "global\n", "../outside/.gitignore": "a\n"})
    tree.write({"../outside/a": "needle\n"})
    tree.write(
        {"c.py": "class A:\n    def m(x): ...\ndef top(): mid()\ndef mid(): low()\n" + "x.m()\n" * 9 + "def low(): ..."}
    )
    os.symlink("src", "link")
    return tree


def printed(words):
    output = respond(words.split(), host(json=False))
    assert output.exit_code == 0, output.stderr
    return re.sub(rb"elapsed_ms \d+", b"", output.stdout)


def test_every_flag_of_a_search_has_an_example_of_its_effect():
    # What undoes another flag, or stands for one, is tried in test_habits.py.
    with_effect = {name for name, flag in SEARCH_FLAGS.items() if not has_no_effect(flag)}
    assert {*EFFECTS, *habits.UNDOES, *habits.SYNONYMS} == with_effect
    assert set(VERBS["why"].flags) <= set(SEARCH_FLAGS.values())


@pytest.mark.parametrize("name", EFFECTS)
def test_the_flag_changes_the_answer(project, name):
    call, words = EFFECTS[name]
    assert words.split()[0] in SEARCH_FLAGS[name].spellings
    first = json.loads(respond(["content", "needle", "--limit", "1"], host()).stdout)
    assert printed(f"{call} {words}".replace("CURSOR", first["meta"]["pagination"]["cursor"])) != printed(call)


def test_a_flag_that_is_only_accepted_changes_nothing(project):
    for flag in filter(has_no_effect, SEARCH_FLAGS.values()):
        value = (flag.choices or ["1"])[0] if flag.takes_value else ""
        assert printed(f"content needle --{flag.name} {value}") == printed("content needle"), flag.name


@pytest.mark.parametrize("verb", [name for name in VERBS if VERBS[name].flags and name not in (*SEARCH_VERBS, "why")])
def test_any_other_verb_reads_each_of_its_flags(project, monkeypatch, verb):
    project.write({"unmet.json": '[{"type": "standard", "check": "?", "match": "no such"}]', "edited/mcp.json": "{}"})
    read, values = set(), Call.values
    monkeypatch.setattr(Call, "values", lambda call, name: read.add(name) or values(call, name))
    for words in OTHER_CALLS[verb]:
        respond(words.split(), host(json=False))
    assert {flag.name for flag in VERBS[verb].flags} <= read
