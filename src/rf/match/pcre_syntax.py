"""The little that rf must know of a PCRE2 pattern's text: which of it is literal."""

import re
from unicodedata import normalize

from rf.core.findings import Form
from rf.match.regex import tree
from rf.match.regex.tree import Choice, Node, Repeat, Sequence, Text

CLASS = r"\[\^?+\]?+(?:\[:\^?[a-z]+:\]|\\[^QEc]|[^\]\\])*+\]"
# Only what is well understood. Anything else, such as (?x), \Q or (*ACCEPT), leaves the pattern without needles.
TOKEN = rf"""(?xs)
    (?P<other> \[\[:[<>]:\]\] | {CLASS} | [.^$] | \\[wWdDsShHvVRXbBAzZGKtnrfea] | \\[1-9](?!\d) | \\k<\w+>
        | \\[pP]\{{[^}}]*\}} | \\x\{{\w+\}} | \\x[0-9a-fA-F]{{2}} | \(\?[ims-]+\) )
  | (?P<absent> \(\?<?! )
  | (?P<group> \(\?(?:[>|] | <?= | P?<\w+> | [ims-]*:) | \((?![?*]) )
  | (?P<close> \) )
  | (?P<bar> \| )
  | (?P<count> (?:[*+?] | \{{\d+(?:,\d*)?\}}) [?+]? )
  | (?P<literal> \\[^A-Za-z0-9] | [^\\\[({{] | \{{(?![\d,\s]) )
  | (?P<unknown> . )
"""


def needles(pattern: str) -> frozenset[str]:
    """For a pattern that compiles: strings of which a matching line holds one, case aside. Empty if none is sure."""
    # For each open group: whether it must be absent, and the nodes of each of its branches.
    groups: list[tuple[bool, list[list[Node]]]] = [(False, [[]])]
    for token in re.finditer(TOKEN, pattern):
        nodes = groups[-1][1][-1]
        match token.lastgroup:
            case "literal":
                nodes.append(Text(token[0][-1]))
            case "other":
                nodes.append(tree.EMPTY)
            case "absent" | "group":
                groups.append((token.lastgroup == "absent", [[]]))
            case "bar":
                groups[-1][1].append([])
            case "close" if len(groups) > 1:
                absent, branches = groups.pop()
                groups[-1][1][-1].append(tree.EMPTY if absent else _choice(branches))
            case "count" if nodes:
                optional = re.match(r"[*?]|\{0+\b", token[0])
                nodes[-1] = Repeat(nodes[-1], 0 if optional else 1, None)
            case _:
                return frozenset()
    return tree.needles(_choice(groups[0][1])) if len(groups) == 1 else frozenset()


def _choice(branches: list[list[Node]]) -> Node:
    sequences = []
    for nodes in branches:
        joined: list[Node] = []
        for node in nodes:
            if isinstance(node, Text) and joined and isinstance(joined[-1], Text):
                joined[-1] = Text(joined[-1].text + node.text)
            else:
                joined.append(node)
        sequences.append(Sequence(tuple(joined)))
    return Choice(tuple(sequences))


def respelled(pattern: str, form: Form) -> str:
    """With the accents of its literal letters in `form`. A class stays as it is."""

    def other(token: re.Match[str]) -> str:
        letter = token["letter"]
        return f"(?:{normalize(form, letter)})" if letter and normalize(form, letter) != letter else token[0]

    marks = r"\u0300-\u036f\u3099\u309a\u1160-\u11ff"
    return re.sub(rf"(?s)\\Q.*?(?:\\E|$)|{CLASS}|\\.|(?P<letter>\w[{marks}]*)", other, pattern)


def with_crlf_breaks(pattern: str) -> str:
    """With `\\r?\\n` for each line break outside a class."""
    tokens = rf"(?s)\\Q.*?(?:\\E|$)|{CLASS}|(?:\\r|\r)\??(?:\\n|\n)|(?P<break>\\n|\\?\n)|\\."
    return re.sub(tokens, lambda token: r"(?:\r?\n)" if token["break"] else token[0], pattern)


def has_capital(pattern: str) -> bool:
    """For -S. As in rg, whatever follows a backslash doesn't count."""
    return any(map(str.isupper, re.sub(r"(?s)\\.", "", pattern)))
