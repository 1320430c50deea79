import pytest
from support import call, error, follow, run

from rf.search.relations import limits

THINGS = {
    "things.py": "class Door:\n    def close(self):\n        pass\n\n\nclass File:\n    def close(self): ...\n",
    "use.py": (
        "from things import Door, File\n\n\ndef leave(door: Door, other):\n"
        "    door.close()\n    File().close()  # close it\n    other.close()\n"
    ),
}
PURGE = {"jobs.py": "def purge():\n    pass\n"}
CALLER = "from jobs import purge\n\n\ndef go():\n    purge()\n"


def matches(envelope, *keys):
    return [(row["file"], *(match.get(key) for key in keys)) for row in envelope["data"] for match in row["matches"]]


def plain(*args):
    return run("refs", *args).stdout.decode()


@pytest.mark.parametrize("name", ["Door.close", "Door::close()", "things.py:Door.close", "things.py:2", "things.py:3"])
def test_a_symbol_is_named_as_for_def_or_by_its_place(tree, name):
    tree.write(THINGS)
    answer = call("refs", name)
    assert answer["meta"]["targets"] == [{"name": "Door.close", "file": "things.py", "line": 2}]
    assert matches(answer, "line", "certainty", "role", "symbol", "depth") == [
        ("use.py", 5, "certain", "call", "leave", 1),
        ("use.py", 7, "possible", "call", "leave", 1),
    ]


def test_the_plain_view_has_certain_uses_first_and_counts_what_it_left_out(tree):
    tree.write(THINGS)
    assert plain("Door.close") == (
        "Door.close things.py:2\nuse.py\n@ leave\n5:door.close()\nPossible:\n@ leave\n7:other.close()\n\n"
        "Left out 2 namesakes and 1 comment.\n"
    )


def test_source_comes_before_tests_and_imports_are_a_count(tree):
    tree.write(PURGE | {"a/test_jobs.py": CALLER, "z.py": CALLER})
    assert (
        plain("purge") == "purge jobs.py:1\nz.py\n@ go\n5:purge()\na/test_jobs.py\n5:purge()\n\nLeft out 2 imports.\n"
    )
    assert plain("purge", "--all").count("import purge") == 2


def test_imports_are_shown_where_nothing_else_uses_it(tree):
    tree.write(PURGE | {"a.py": "from jobs import purge\n"})
    assert "1:from jobs import purge" in plain("purge")


def test_many_possible_uses_are_counted_and_a_flag_lists_them(tree):
    tree.write(THINGS | {"a.py": "def go(x):\n" + "    x.close()\n" * 20})
    view = plain("Door.close")
    assert "16 more possible (--possible)" in view
    assert view.index("other.close()") < view.index("x.close()"), "a file that names the owner comes first"
    assert plain("Door.close", "--possible").count("x.close()") == 20


def test_each_of_several_definitions_is_answered_and_the_way_to_pick_one_is_said(tree):
    tree.write(THINGS)
    answer = call("refs", "close")
    assert [target["name"] for target in answer["meta"]["targets"]] == ["Door.close", "File.close"]
    assert [(row["target"], [match["line"] for match in row["matches"]]) for row in answer["data"]] == [
        (0, [5, 7]),
        (1, [6, 7]),
    ]
    assert "to pick one, give FILE:LINE" in plain("close")


def test_definitions_past_the_limit_make_the_answer_incomplete(tree):
    tree.write({f"m{number}.py": "def purge(): ...\n" for number in range(limits.MOST_TARGETS + 2)})
    answer = call("refs", "purge")
    assert len(answer["meta"]["targets"]) == limits.MOST_TARGETS and not answer["meta"]["complete"]
    assert [(each["code"], each["count"]) for each in answer["warnings"]] == [("LIMIT_REACHED", 2)]


@pytest.mark.parametrize("scope", [["app"], ["-g", "app/**"], ["app/use.py"]])
def test_a_scope_narrows_the_uses_but_not_the_definition_or_an_alias(tree, scope):
    alias = "from jobs import purge as clean\n"
    tree.write(PURGE | {"names.py": alias, "b.py": CALLER, "app/use.py": "from names import clean\nclean()\n"})
    assert matches(call("refs", "purge", *scope), "line") == [("app/use.py", 1), ("app/use.py", 2)]


def test_a_path_in_another_repository_is_searched_with_that_repository(tree, monkeypatch):
    tree.write({"here": None, "there/.git": None, "there/jobs.py": PURGE["jobs.py"], "there/app/use.py": CALLER})
    monkeypatch.chdir("here")
    answer = call("refs", "purge", "../there/app")
    assert answer["meta"]["targets"][0]["file"] == "../there/jobs.py"
    assert matches(answer, "line") == [("../there/app/use.py", 1), ("../there/app/use.py", 5)]


def test_no_uses_covers_ignored_files_and_other_languages_but_not_dependencies(tree):
    tree.init().write(PURGE | {".gitignore": "local.py\n.venv\n", ".venv/lib/x.py": CALLER, "README.md": "purge\n"})
    assert plain("purge") == "purge jobs.py:1\n\nNo uses; left out 1 comment.\n"
    tree.write(
        {"local.py": CALLER, "run.sh": "python -c 'import jobs; jobs.purge()'\n", ".ci/cron.yml": "run: purge\n"}
    )
    assert {row["file"] for row in call("refs", "purge")["data"]} == {"local.py", "run.sh", ".ci/cron.yml"}


def test_a_tracked_file_in_an_ignored_vendor_folder_is_the_projects(tree):
    tree.init().commit("Add", PURGE | {"vendor/use.py": CALLER})
    tree.write({".gitignore": "vendor\n"})
    assert {row["file"] for row in call("refs", "purge")["data"]} == {"vendor/use.py"}


def test_the_uses_of_a_dependencys_function_are_possible(tree):
    tree.init().write({".gitignore": ".venv\n", ".venv/site-packages/jobs.py": PURGE["jobs.py"], "use.py": CALLER})
    assert matches(call("refs", "purge"), "line", "certainty") == [("use.py", 1, "possible"), ("use.py", 5, "possible")]


@pytest.mark.parametrize("saved", ["utf-8-sig", "utf-16", "crlf", "latin-1", "no last newline"])
def test_a_file_as_people_save_it_works_like_a_clean_one(tree, saved):
    text = "# déjà réglé, à côté\n" + CALLER
    others = {"crlf": text.replace("\n", "\r\n"), "no last newline": text.rstrip()}
    tree.write(PURGE | {"use.py": others.get(saved) or text.encode(saved)})
    assert matches(call("refs", "purge"), "line", "certainty", "text")[1] == ("use.py", 6, "certain", "    purge()")


def test_a_minified_file_gives_its_line_as_possible_and_clipped(tree):
    tree.write(PURGE | {"packed.py": "x=1;" * 2000 + "purge();" + "y=2;" * 2000})
    assert matches(call("refs", "purge"), "certainty", "clipped") == [("packed.py", "possible", True)]


def test_code_that_nests_deeper_than_the_stack_still_gives_its_lines(tree):
    tree.write(
        THINGS | {"use.py": "from things import Door\nx = Door()\n" + "x = x.\\\n  a.\\\n  b\n" * 900 + "x.close()\n"}
    )
    assert matches(call("refs", "Door.close"), "certainty") == [("use.py", "possible")]


def test_credentials_are_masked(tree):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    tree.init().write(
        PURGE | {".gitignore": "use.py\n", "use.py": f"from jobs import purge\npurge(token='{secret}')\n"}
    )
    assert secret not in plain("purge") and secret not in str(call("refs", "purge"))
    assert secret in plain("purge", "--reveal")


def test_depth_goes_on_through_certain_calls_and_lists_each_function_once(tree):
    tree.write(
        {
            "a.py": "def low(): ...\ndef mid(): low()\ndef top(): mid(); top()\ndef main(): top()\n"
            + "def keep(): return low\nkeep()\n"
        }
    )
    found = matches(call("refs", "low", "--depth", "9"), "symbol", "depth")
    assert sorted(each[1:] for each in found) == [("keep", 1), ("main", 3), ("mid", 1), ("top", 2)]


def test_callers_past_the_limit_make_the_answer_incomplete(tree, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CALLERS", 1)
    tree.write({"a.py": "def low(): ...\ndef a(): low()\ndef b(): low()\n"})
    assert not call("refs", "low", "--depth", "2")["meta"]["complete"]


def test_pages_give_every_use_once(tree):
    tree.write(PURGE | {f"use{number}.py": CALLER for number in range(12)})
    answer = call("refs", "purge", "--max-bytes", "1500")
    found = matches(answer, "line")
    while command := answer["meta"]["pagination"]["next_command"]:
        answer = follow(command)
        found += matches(answer, "line")
    assert found == matches(call("refs", "purge", "--all"), "line") and len(found) == 24


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_workers_give_what_one_process_gives(tree, start):
    text = "import requests\nfrom things import Door\n\n\ndef go():\n    Door().close()\n    requests.close()\n"
    tree.write(THINGS | {f"use{number}.py": text for number in range(320)})
    view = run("refs", "Door.close", "--all", "-j2", env={"RF_START_METHOD": start}).stdout.decode()
    assert view.count("Door().close()") == 320 and "requests.close()" not in view


def test_a_timeout_gives_an_incomplete_answer(tree):
    tree.write(THINGS)
    answer = call("refs", "Door.close", "--timeout", "0.000001")
    assert not answer["meta"]["complete"] and answer["meta"]["headline"].startswith("Incomplete")


def test_an_unknown_name_gets_the_hints_of_def(tree):
    tree.write(THINGS)
    (hint,) = call("refs", "door")["warnings"]
    assert follow(hint["command"])["meta"]["targets"][0]["name"] == "Door"


@pytest.mark.parametrize(
    ("name", "code", "meant"),
    [
        ("things.py:Dor", "PATH_NOT_FOUND", "things.py:Door"),
        ("thing.py:Door", "PATH_NOT_FOUND", "things.py:Door"),
        ("things.py:99", "INVALID_INPUT", None),
        ("things.py", "INVALID_INPUT", None),
        ("clo.*", "INVALID_INPUT", None),
    ],
)
def test_a_place_that_is_none_is_an_error(tree, name, code, meant):
    tree.write(THINGS)
    failure = error("refs", name)
    assert failure["code"] == code and (meant is None or meant in failure["did_you_mean"])


def test_a_root_confines_imports_and_places(tree, monkeypatch):
    tree.write({"outside.py": "from jobs import purge as clean\n", "in/jobs.py": PURGE["jobs.py"]})
    tree.write({"in/use.py": "from outside import purge\npurge()\n"})
    monkeypatch.chdir("in")
    monkeypatch.setenv("RF_ROOT", str(tree.root / "in"))
    assert error("refs", "../outside.py:1")["code"] == "INVALID_INPUT"
    tree.write({"outside.py": "from jobs import purge\n"})
    assert "certain" not in [each[1] for each in matches(call("refs", "purge"), "certainty")]


def test_l_lists_each_file_with_a_use_once_for_a_pipe(tree):
    tree.write(
        PURGE | {"a.py": CALLER, "b.py": "from jobs import purge\n", "c.yml": "run: purge\n", "d.py": "# purge\n"}
    )
    assert plain("purge", "-l", "--max-bytes", "1") == "a.py\nb.py\nc.yml\n"


def test_a_script_without_an_extension_is_resolved(tree):
    tree.write(PURGE | {"bin/clean": "#!/usr/bin/env python3\n" + CALLER})
    assert matches(call("refs", "purge"), "certainty", "role")[1] == ("bin/clean", "certain", "call")


FAMILY = {
    "base.py": "class Base:\n    def __init__(self):\n        self.count = 0\n    def save(self): return self.count\n",
    "child.py": "from base import Base\nclass Child(Base):\n    def go(self): self.save()\n",
}


@pytest.mark.parametrize("name", ["Child.save", "child.py:Child.save", "child.py:Child#save()", "base.Base::save"])
def test_an_inherited_member_is_the_bases(tree, name):
    tree.write(FAMILY)
    answer = call("refs", name)
    assert answer["meta"]["targets"] == [{"name": "Base.save", "file": "base.py", "line": 4}]
    assert matches(answer, "symbol", "certainty") == [("child.py", "Child.go", "certain")]


def test_depth_goes_on_from_whatever_reads_a_field_or_a_property(tree):
    tree.write(FAMILY)
    assert matches(call("refs", "Base.count", "--depth", "2"), "symbol", "depth") == [
        ("base.py", "Base.save", 1),
        ("child.py", "Child.go", 2),
    ]
    tree.write({"a.ts": "function low() {}\nclass A {\n  get b() { return low() }\n  c() { return this.b }\n}\n"})
    assert matches(call("refs", "low", "--depth", "2"), "symbol", "depth") == [("a.ts", "A.b", 1), ("a.ts", "A.c", 2)]


def test_a_call_through_a_base_is_the_first_of_the_possible_uses(tree):
    child = "from things import Door\nclass Gate(Door):\n    def close(self): self.log.close()\n"
    tree.write(THINGS | {"a.py": child, "run.sh": "close\n"})
    assert [each[:2] for each in matches(call("refs", "Gate.close"), "line")] == [
        ("use.py", 5),
        ("use.py", 7),
        ("a.py", 3),
        ("run.sh", 1),
    ]


@pytest.mark.parametrize("name", ["a.h:purge", "a.h:1"])
def test_a_prototype_is_named_by_its_file(tree, name):
    tree.write({"a.h": "void purge(void);\n", "b.c": '#include "a.h"\nvoid go(void)\n{\n\tpurge();\n}\n'})
    assert matches(call("refs", name), "symbol", "certainty") == [("b.c", "go", "certain")]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({".a.yaml": "users:\n  SECRET:\n    role: 1\n"}, ".a.yaml:3"),
        ({"a.rb": "def purge\nend\n", ".a_spec.rb": "it 'takes SECRET in v1.2' do\n  purge\nend\n"}, "purge"),
    ],
)
def test_a_secret_in_a_title_or_a_keys_path_is_masked(tree, files, name):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    tree.write({file: text.replace("SECRET", secret) for file, text in files.items()})
    assert secret not in str(call("refs", name)) and secret in str(call("refs", name, "--reveal"))


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.cs", 'class A { int purge => 1;\n string Go() { return $"a {purge} b"; } }\n'),
        ("a.rb", 'def purge; end\nputs "a #{first(1) + purge} b"\n'),
        ("a.sh", 'purge() { :; }\necho "a $(echo $(date) | purge -f) b"\n'),
        ("a.sh", 'purge() { :; }\ntrap "purge now" EXIT\n'),
        ("a.html", '<script>function purge() {}</script>\n<a onclick="purge(1); return false">a</a>\n'),
    ],
)
def test_code_inside_a_string_is_a_use(tree, file, text):
    tree.write({file: text})
    assert matches(call("refs", "purge"), "line") == [(file, 2)]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.cpp", "struct Box {\n  Box(int a) {}\n};\nvoid go() { new Box(1); }\n"),
        ("Box.java", "class Box {\n  Box(int a) {}\n\n  void go() { new Box(1); }\n}\n"),
    ],
)
def test_a_class_answers_for_its_constructors(tree, file, text):
    tree.write({file: text})
    for name, line in (("Box", 1), ("Box.Box", 2)):
        answer = call("refs", name)
        assert [target["line"] for target in answer["meta"]["targets"]] == [line]
        assert matches(answer, "line") == [(file, 4)]


def test_a_method_with_its_types_name_is_no_constructor_in_go(tree):
    tree.write({"a.go": 'package a\n\ntype Error struct{}\n\nfunc (Error) Error() string { return "" }\n'})
    assert [target["name"] for target in call("refs", "Error")["meta"]["targets"]] == ["Error", "Error.Error"]


@pytest.mark.parametrize(("uses", "shown"), [(12, 12), (50, 5)])
def test_the_certain_uses_of_several_definitions_are_folded_only_when_many(tree, uses, shown):
    tree.write({"a.py": "def purge(): ...\n" + "purge(1)\n" * uses, "b.py": "def purge(): ...\n"})
    assert plain("purge").count("purge(1)") == shown
