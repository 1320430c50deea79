import os

from annotated import relations

from rf.search.relations.versions import Asked, HeldTexts, Version

LIBRARY = "def draw():\n    pass\n\n\ndef redraw():\n    draw()\n"
USER = "from lib import draw\n\n\ndef go():\n    draw()\n"


def callers(file, old_text=None, texts=()):
    symbol = Asked(os.path.abspath(file), "draw", 1, old_text)
    held = HeldTexts({os.path.abspath(name): text for name, text in dict(texts).items()})
    with relations() as found:
        uses = Version(found, held, ["draw"]).callers_of([symbol])[symbol]
    return [(os.path.relpath(use.path), use.line, use.symbol, use.certainty, use.role) for use in uses]


def test_a_symbol_that_is_gone_keeps_its_callers_at_their_new_lines(tree):
    tree.write({"lib.py": "def redraw():\n    draw()\n", "use.py": USER, "other.py": "def draw(): ...\ndraw()\n"})
    assert callers("lib.py", LIBRARY.encode()) == [
        ("lib.py", 2, "redraw", "certain", "call"),
        ("use.py", 1, None, "certain", "import"),
        ("use.py", 5, "go", "certain", "call"),
    ]


def test_so_does_one_whose_folder_is_gone(tree):
    tree.write({"use.py": USER.replace("lib", "old.lib")})
    assert [each[:2] for each in callers("old/lib.py", LIBRARY.encode())] == [
        ("use.py", 1),
        ("use.py", 5),
    ]


def test_other_texts_stand_in_for_those_on_disk(tree):
    tree.write({"lib.py": "def draw(): ...\n", "use.py": USER, "untracked.py": USER})
    texts = {"use.py": b"\n" + USER.encode(), "untracked.py": None, "then.py": b"import lib\nlib.draw()\n"}
    assert [each[:2] for each in callers("lib.py", texts=texts)] == [
        ("then.py", 2),
        ("use.py", 2),
        ("use.py", 6),
    ]
