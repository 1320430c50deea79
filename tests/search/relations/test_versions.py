from annotated import relations

from rf.search.relations.versions import Asked, callers_of

LIBRARY = "def draw():\n    pass\n\n\ndef redraw():\n    draw()\n"
USER = "from lib import draw\n\n\ndef go():\n    draw()\n"


def callers(symbol, texts=None):
    with relations() as found:
        return [tuple(each) for each in callers_of(found, [symbol], texts)[symbol]]


def test_a_symbol_that_is_gone_keeps_its_callers_at_their_new_lines(tree):
    tree.write({"lib.py": "def redraw():\n    draw()\n", "use.py": USER, "other.py": "def draw(): ...\ndraw()\n"})
    assert callers(Asked("lib.py", "draw", 1, LIBRARY.encode())) == [
        ("lib.py", 2, "redraw", "certain", "call"),
        ("use.py", 1, None, "certain", "import"),
        ("use.py", 5, "go", "certain", "call"),
    ]


def test_so_does_one_whose_folder_is_gone(tree):
    tree.write({"use.py": USER.replace("lib", "old.lib")})
    assert [each[:2] for each in callers(Asked("old/lib.py", "draw", 1, LIBRARY.encode()))] == [
        ("use.py", 1),
        ("use.py", 5),
    ]


def test_other_texts_stand_in_for_those_on_disk(tree):
    tree.write({"lib.py": "def draw(): ...\n", "use.py": USER, "untracked.py": USER})
    texts = {"use.py": b"\n" + USER.encode(), "untracked.py": None, "then.py": b"import lib\nlib.draw()\n"}
    assert [each[:2] for each in callers(Asked("lib.py", "draw", 1), texts)] == [
        ("then.py", 2),
        ("use.py", 2),
        ("use.py", 6),
    ]
