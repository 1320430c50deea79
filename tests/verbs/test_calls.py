import pytest
from support import call, follow, run

from rf.search.relations import limits

SHOP = {
    "sinks.py": (
        "class Sink:\n    def put(self): ...\n\n\nclass Disk(Sink):\n    def put(self):\n        flush()\n\n\n"
        "def flush(): ...\n"
    ),
    "app.py": (
        "from sinks import Sink\n\n\ndef main(sink: Sink):\n    log()\n    save(sink)\n    log()\n\n\n"
        "def save(sink: Sink):\n    print(sink.put())\n\n\ndef log():\n    log()\n"
    ),
}


def edges(envelope):
    matches = [match for row in envelope["data"] for match in row["matches"]]
    return [(each["depth"], each["symbol"], each["callee"]["name"], each["certainty"]) for each in matches]


def plain(*args):
    return run("calls", *args).stdout.decode()


def test_the_calls_are_a_tree_in_their_order(tree):
    tree.write(SHOP)
    answer = call("calls", "main")
    assert edges(answer) == [
        (1, "main", "log", "certain"),
        (2, "log", "log", "certain"),
        (1, "main", "save", "certain"),
        (2, "save", "Sink.put", "certain"),
        (2, "save", "Disk.put", "possible"),
        (1, "main", "log", "certain"),
    ]
    assert answer["data"][0]["matches"][4]["callee"] == {"name": "Disk.put", "file": "sinks.py", "line": 6}
    assert len(edges(call("calls", "main", "--depth", "1"))) == 3
    assert len(edges(call("calls", "main", "--depth", "1000000"))) == 7


def test_the_plain_view_names_each_callee_once(tree):
    tree.write(SHOP)
    assert plain("main") == (
        "main app.py:4\n 5 log :14\n  15 log :14\n 6 save :10\n  11 Sink.put sinks.py:2\n  11 Disk.put? sinks.py:6\n"
    )


def test_to_keeps_the_shortest_chain_and_ends_with_the_show_of_its_bodies(tree):
    tree.write(SHOP)
    answer = call("calls", "main", "--to", "flush")
    assert [each[:3] for each in edges(answer)] == [
        (1, "main", "save"),
        (2, "save", "Disk.put"),
        (3, "Disk.put", "flush"),
    ]
    assert [row["lines"][0].strip()[:8] for row in follow(answer["commands"][0])["data"]] == [
        "def main",
        "def save",
        "def put(",
        "def flus",
    ]
    assert plain("main", "--to", "flush").endswith("\nrf show app.py:4 app.py:10 sinks.py:6 sinks.py:10\n")


def test_all_the_shortest_chains_are_kept_and_no_longer_one(tree):
    tree.write({"a.py": "def top(): far(); a(); b()\ndef far(): a()\ndef a(): end()\ndef b(): end()\ndef end(): ...\n"})
    assert [each[1:3] for each in edges(call("calls", "top", "--to", "end"))] == [
        ("top", "a"),
        ("a", "end"),
        ("top", "b"),
        ("b", "end"),
    ]


def test_a_chain_may_go_through_a_callback_or_an_unknown_receiver(tree):
    tree.write(
        {"a.py": "def top(loop): loop.later(tick)\ndef tick(x): x.ring()\nclass Bell:\n    def ring(self): ...\n"}
    )
    assert edges(call("calls", "top", "--to", "ring")) == [
        (1, "top", "tick", "possible"),
        (2, "tick", "Bell.ring", "possible"),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "def low(): ...\nclass A:\n    @property\n    def b(self): low()\n    def top(self): return self.b\n"},
        {"a.ts": "function low() {}\nclass A {\n  get b() { return low() }\n  top() { return this.b }\n}\n"},
    ],
)
def test_a_chain_may_go_through_a_property(tree, files):
    tree.write(files)
    assert edges(call("calls", "top", "--to", "low")) == [(1, "A.top", "A.b", "certain"), (2, "A.b", "low", "certain")]


def test_a_method_that_strings_have_is_not_guessed_from_its_name(tree):
    tree.write({"a.py": "class Page:\n    def replace(self): ...\ndef top(key): key.replace('a', 'b')\n"})
    assert plain("top").endswith("left out 1 call of a common name on an unknown receiver.\n")


def test_a_field_of_the_same_name_is_not_asked_about(tree):
    tree.write(SHOP | {"job.py": "class Job:\n    def __init__(self):\n        self.save = True\n"})
    assert [each["name"] for each in call("calls", "save")["meta"]["targets"]] == ["save"]
    assert "the goal is no function" in call("calls", "main", "--to", "Job.save")["meta"]["headline"]


def test_a_search_of_one_folder_does_not_say_that_there_is_no_chain(tree, monkeypatch):
    tree.init().write({f"app/{name}": text for name, text in SHOP.items()})
    monkeypatch.chdir("app")
    assert call("calls", "log", "--to", "flush")["meta"]["headline"].startswith("Not reached within this folder")


def test_a_class_is_reached_by_its_constructor(tree):
    tree.write({"a.py": "class Bell:\n    def __init__(self): ...\ndef top():\n    Bell()\n"})
    assert edges(call("calls", "top", "--to", "Bell")) == [(1, "top", "Bell.__init__", "certain")]


def test_only_a_search_that_ran_out_of_calls_says_that_there_is_no_chain(tree, monkeypatch):
    tree.write(SHOP)
    assert call("calls", "log", "--to", "flush")["meta"]["headline"].startswith("No chain")
    assert call("calls", "main", "--to", "flush", "--depth", "2")["meta"]["headline"] == "Not reached within 2 calls."
    assert call("calls", "main", "--to", "nothing")["meta"]["headline"] == "No definition was found for --to."
    monkeypatch.setattr(limits, "MOST_VISITED", 2)
    stopped = call("calls", "main", "--to", "flush")
    assert stopped["meta"]["headline"] == "Incomplete, as a limit was reached: not reached from the first 2 functions."
    assert not stopped["meta"]["complete"]


def test_a_hint_repairs_the_goal_and_not_the_start(tree):
    tree.write(SHOP)
    (hint,) = call("calls", "main", "--to", "Flush")["warnings"]
    assert follow(hint["command"])["meta"]["reached"]


def test_a_call_with_many_implementations_is_folded_and_not_followed(tree):
    many = "".join(f"class S{number}(Sink):\n    def put(self): flush()\n" for number in range(12))
    tree.write(SHOP | {"more.py": "from sinks import Sink, flush\n" + many})
    view = plain("save")
    assert "[10 others]" in view and "13 implementations not followed" in view
    assert plain("save", "--all").count(".put") == 1 + 13


def test_a_language_without_a_resolver_has_possible_callees(tree):
    tree.write(
        {
            "a.rb": "def go\n  # stop\n  near\n  far(1)\nend\n\ndef near\nend\n",
            "b.rb": "def far(x)\nend\n\ndef stop\nend\n",
        }
    )
    assert edges(call("calls", "go")) == [(1, "go", "near", "certain"), (1, "go", "far", "possible")]


def test_credentials_are_masked(tree):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    tree.init().write({".gitignore": "a.py\n", "a.py": f"def log_in(token): ...\ndef go():\n    log_in('{secret}')\n"})
    assert "log_in('[masked]')" in str(call("calls", "go")) and secret in str(call("calls", "go", "--reveal"))


def test_an_ignored_file_that_no_search_found_is_masked_and_marked_too(tree):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    tree.init().write({".gitignore": "local.py\n", "a.py": "from local import start\ndef go(): start()\n"})
    tree.write({"local.py": f"def log_in(token): ...\ndef start():\n    log_in('{secret}')\n"})
    row = call("calls", "go")["data"][1]
    assert (row["surfaced_by"], row["matches"][0]["text"]) == ("ignore", "    log_in('[masked]')")


def test_a_scope_narrows_the_possible_callees(tree):
    tree.write(SHOP | {"net.py": "from sinks import Sink\nclass Net(Sink):\n    def put(self): ...\n"})
    assert [each[2] for each in edges(call("calls", "save", "-g", "net.py"))] == ["Sink.put", "Net.put"]
    assert call("calls", "save", "--to", "flush", "-g", "net.py")["meta"]["headline"] == "Not reached within the scope."


def test_a_function_that_is_assigned_to_a_field_has_its_own_calls(tree):
    source = (
        "interface Kind {\n  parse(): void;\n}\nfunction check() {}\n"
        "export function init(kind: Kind) {\n  kind.parse = () => {\n    check();\n  };\n}\n"
    )
    tree.write({"a.ts": source})
    assert [callee for _, _, callee, _ in edges(call("calls", "a.ts:7"))] == ["check"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "def low(): ...\ndef top(): mid()\nif fast:\n    def mid(): pass\nelse:\n    def mid(): low()\n"},
        {
            "go.mod": "module a\n",
            "a.go": "package a\nfunc low() {}\nfunc top() { mid() }\n",
            "a_linux.go": "package a\nfunc mid() {}\n",
            "a_windows.go": "package a\nfunc mid() { low() }\n",
        },
        {
            "main.rs": "fn low() {}\nfn top() { mid() }\n"
            "#[cfg(unix)]\n#[inline]\nfn mid() {}\n#[cfg(windows)]\nfn mid() { low() }\n"
        },
    ],
)
def test_each_variant_of_a_function_is_followed(tree, files):
    tree.write(files)
    assert len(call("calls", "mid")["meta"]["targets"]) == 2
    assert call("calls", "top", "--to", "low")["meta"]["reached"]
