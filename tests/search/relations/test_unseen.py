import pytest
from support import call, run

DECORATED = "its decorator may hand it to a framework"
TEST = "a test runner may find it"
VISITOR = "class A:\n    def visit(self, kind): getattr(self, f'visit_{kind}')()\n    def visit_name(self): ...\n"
SINK = "package a\ntype sink interface { put() }\ntype disk struct{}\nfunc (disk) put() {}\n"


@pytest.mark.parametrize(
    ("name", "file", "text", "clause"),
    [
        ("page", "a.py", "@app.route(\n    '/'\n)\ndef page(): ...\n", DECORATED),
        (
            "page",
            "a.py",
            "import cmd\nclass A(cmd.Cmd):\n    def page(self): ...\n",
            "a library's base type may call it",
        ),
        ("RED", "a.py", "import enum\nclass A(enum.Enum):\n    RED = 1\n", "a library's base type may use it"),
        ("x", "a.py", "@dataclass\nclass A:\n    x: int\n", "its class's decorator may use it, as in a constructor"),
        ("visit_name", "a.py", VISITOR, "its name may be built at a.py:2"),
        ("test_page", "test_a.py", "def test_page(): ...\n", TEST),
        ("TestPage", "a_test.go", "package a\nfunc TestPage() {}\n", TEST),
        ("opens a page", "a.test.js", "it('opens a page', () => {})\n", TEST),
        ("main", "a.go", "package main\nfunc main() {}\n", "it may be an entry point"),
        ("init", "a.go", "package a\nfunc init() {}\n", "Go calls it without its name"),
        ("disk.put", "a.go", SINK, "it implements sink.put"),
        ("Len", "a.go", "package a\ntype a []int\nfunc (a) Len() int\n", "a library may call it through an interface"),
        ("Size", "a.go", "package a\ntype a struct {\n\tSize int\n}\n", "an encoder may use it by reflection"),
        (
            "B.put",
            "a.ts",
            "interface A { put(): void }\nclass B implements A {\n  put() {}\n}\n",
            "it implements A.put",
        ),
        (
            "draw",
            "a.ts",
            "import A from 'a'\nclass B extends A {\n  draw() {}\n}\n",
            "a library's base type may call it",
        ),
        ("Page", "a.tsx", "export default function Page() {}\n", "a framework may load its file's default export"),
        ("server.port", "a.yml", "server:\n  port: 1\n", "a tool or a dependency may read it"),
        ("page", "a.py", "class A:\n    @staticmethod\n    def page(): ...\n", ""),
        ("test_page", "a.py", "def test_page(): ...\n", ""),
        ("page", "a.ts", "export class A {\n  page() {}\n}\n", ""),
        ("page", "a.go", "package a\ntype a int\nfunc (a) page() {}\n", ""),
    ],
)
def test_no_uses_says_what_may_use_it_unseen(tree, name, file, text, clause):
    tree.write({file: text})
    headline = call("refs", name)["meta"]["headline"].removesuffix(".").partition("; left out")[0]
    assert headline == (f"No uses; {clause}" if clause else "No uses")


def test_it_is_said_of_each_of_several_definitions(tree):
    tree.write({"a.py": "@app.route('/')\ndef page(): ...\n", "b.py": "def page(): ...\n"})
    view = run("refs", "page").stdout.decode()
    assert view.startswith(f"page a.py:2 (no uses; {DECORATED})\npage b.py:1 (no uses)\n")


@pytest.mark.parametrize("text", ["render('Hi {{ user.nickname }}')", "'Hi {user.nickname}'.format(user=user)"])
def test_a_template_in_a_string_is_a_possible_use(tree, text):
    tree.write({"a.py": f"class User:\n    def nickname(self): ...\n{text}\n"})
    assert call("refs", "nickname")["meta"]["uses"] == [{"certain": 0, "possible": 1}]


def test_no_uses_says_that_it_was_narrowed(tree, monkeypatch):
    tree.init().write({"app/jobs.py": "def purge(): ...\n", "use.py": "from app.jobs import purge\n"})
    assert call("refs", "purge", "app")["meta"]["headline"] == "No uses within the scope."
    monkeypatch.chdir("app")
    assert (
        call("refs", "purge")["meta"]["headline"] == "No uses; searched only this folder, and not its repository (..)."
    )


def test_a_dotted_path_that_goes_on_after_a_method_is_no_use_of_it(tree):
    tree.write({"a.py": "class Job:\n    def push(self): ...\n", "ci.yml": "a: event.push.ref\nb: a.Job.push\n"})
    assert [[match["line"] for match in call("refs", name)["data"][0]["matches"]] for name in ("push", "Job")] == [
        [2],
        [2],
    ]
