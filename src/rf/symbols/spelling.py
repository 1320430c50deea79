"""Names as people write them, in the one form that symbols have: with dots."""

import re

from rf.symbols.guesses import name_in

_BRACKETS = r"(?<=\w)(?<!operator)(?:::)?(?:<[^<>]*>|\[[^\[\]]*\])"  # `List<T>.add`, `Conn[T].serve`
_ARGUMENTS = r"(?<=[\w?!])(?<!\boperator)\s*\([^()|]*\);?$"
_RECEIVER = r"\(\s*(?:\w+ +)?\*?(?P<type>[\w./]+)\s*\)[. ]"  # Go's `(*Conn).serve` and `(c *Conn) serve`
_AS_TRAIT = r"^<(?P<type>[\w:]+) as [\w:]+>"
_FILE = r"\.(?:py|rb|rs|go|php|java|[jt]sx?)(?=[:#])"  # `tests/test_cart.py::TestCart`
_SEPARATOR = r"(?<=[\w)])(?:\.prototype\.|(?:::|->)\$?|[:#\\/])(?=[^\s.:])"
_HERE = r"^(?:\\|::|(?:(?:crate|self|super|static)::)+|(?:self|this|cls)\.|\$this->|@@?(?=\w))"


def dotted(typed: str) -> str:
    """`Shop.Cart.total`, for `Shop\\Cart::total()`, `Shop::Cart#total`, `shop.(*Cart).total` and the like."""
    name = name_in(typed, fixed=True) or typed.strip()
    count = 1
    while count:
        name, count = re.subn(_BRACKETS, "", name)
    name = re.sub(_ARGUMENTS, "", name)
    name = re.sub(_RECEIVER, r"\g<type>.", name)
    name = re.sub(_AS_TRAIT, r"\g<type>", name)
    name = re.sub(_HERE, "", re.sub(_FILE, "", name))
    return re.sub(_SEPARATOR, ".", name)


def spellings(typed: str) -> list[str]:
    """What it may stand for, likeliest first. A test's title, or a key such as `build:prod`, is meant as it is."""
    if re.fullmatch(r"[\w.:#]*\w=", typed):  # Ruby's writer
        return [dotted(typed[:-1]) + "=", dotted(typed)]
    name = typed if typed.endswith(":") and "::" not in typed else dotted(typed)
    return [typed] if name == typed or is_phrase(name) else [name, typed]


def is_phrase(name: str) -> bool:
    return any(map(str.isspace, name))


def split(name: str) -> tuple[str, str]:
    """`Shop.Cart` and `total`, of `Shop.Cart.total`."""
    if is_phrase(name):
        return "", name
    owner, _, own = name.replace("::", ".").rpartition(".")
    return owner, own


def word_of(name: str) -> str:
    """What every definition of the name has in its text."""
    own = split(name)[1] or name
    if re.fullmatch(r"(?:\w+:)+", own):  # the parts of an Objective-C selector stand apart
        return own.partition(":")[0]
    # Ruby's `size=` may come from `attr_accessor :size`, and Rust's `vec!` from `macro_rules! vec`.
    return own[:-1] if re.fullmatch(r"(?!operator=)\w+[=!]", own) else own
