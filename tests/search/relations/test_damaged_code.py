"""Code as it is in the middle of an edit."""

import random
import re

import pytest
from annotated import relations
from support import FUZZ, PROJECT

from rf.search.relations.targets import target_at
from rf.symbols.resolvers.texts import places_of

SOURCES = sorted((PROJECT / "src/rf/symbols/resolvers").glob("*.py"))


def damaged(text, chance):
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(len(tokens) // 40):
        at = chance.randrange(len(tokens))
        tokens[at] = chance.choice(["", "", chance.choice(tokens), tokens[at] + chance.choice("()[]:,.=*@'")])
    return "".join(tokens)


@pytest.mark.seeded
@pytest.mark.parametrize("seed", range(3 * FUZZ))
def test_every_place_of_a_word_is_a_use_or_is_counted(tree, seed):
    chance = random.Random(seed if FUZZ == 1 else None)
    texts = {f"rf/symbols/resolvers/{path.name}": damaged(path.read_text(), chance) for path in SOURCES}
    words = ("name", "self", "file", "Node", "target", "member", "kind", "str")
    tree.write(texts | {"a.py": "class A:\n" + "".join(f"    def {word}(_): ...\n" for word in words)})
    with relations() as found:
        path = (tree.root / "a.py").resolve().as_posix()
        targets = [target_at(found.project, path, line, word) for line, word in enumerate(words, 2)]
        for uses in found.uses.find(targets):
            places = sum(len(list(places_of(text.encode(), uses.target.word))) for text in texts.values())
            assert len(uses.uses) + uses.left_out.total() == places
