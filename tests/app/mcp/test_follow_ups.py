"""Every follow-up is valid by its tool's own schema, since some clients check a call before they send it."""

import json
import re

import jsonschema
import pytest
from mcp_support import child_output

from rf.app import tool_calls
from rf.app.mcp import tools

TOOLS = tools.offered(tools.Settings(text=True))
SOURCE = "class Cart:\n    def total(self):\n        return tax_rate(1)\n\ndef tax_rate(x):\n    return x.total()\n"
# What is asked of each argument that a tool has: rightly, with a slip, and in the wrong form.
SUBJECTS = {
    "pattern": ["tax_rate", "taxRate", "tax_rate(", r"tax_rate\|gone", "tax_rate($A)", "how is the tax worked out"],
    "name": ["tax_rate", "Tax_rate", "total", "Cart.totl", "src", "src/m0.py:3", "src/m0.pi:3", "m"],
    "question": ["tax rate"],
    "targets": ["src/m0.py", "src", "src/m0.pi:1-2", "m0.py:Cart.totl", "long.txt"],
    "file": ["src/m0.py", "src/m0.pi"],
    "path": ["src", "scr", "src/m0.py"],
}
EXTRAS = [
    {},
    {"max_bytes": 900},
    {"limit": 1, "max_bytes": "2K"},
    {"paths": ["scr"]},
    {"paths": ["*.py"]},
    {"glob": ["*.c"]},
    {"type": ["pyton"]},
    {"cursor": "stale"},
    {"timeout": 0.000001},
    {"history": True, "unrestricted": 3},
]


def calls_of(tool):
    subject = next((name for name in tool.input_schema["properties"] if name in SUBJECTS), None)
    first, *others = [{subject: value} for value in SUBJECTS[subject]] if subject else [{}]
    return [first | extra for extra in EXTRAS if extra.keys() <= tool.accepted.keys()] + others


def text_of(name, given):
    output = child_output(name, given, {tool_calls.VARIABLE: tool_calls.MASKED})
    return output.stdout.decode() + output.stderr


@pytest.mark.parametrize("name", TOOLS)
def test_every_follow_up_fits_the_schema_and_is_taken(tree, name):
    tree.init().commit("Add", {"old.py": "tax_rate(2)\n", "long.txt": "a line of text\n" * 3000})
    tree.commit("Grow", {"old.py": ""} | {f"src/m{number}.py": SOURCE for number in range(12)})
    tree.write({"src/m0.py": SOURCE.replace("(x)", "(x, y)")})
    followed = 0
    for given in calls_of(TOOLS[name]):
        for other, written in re.findall(r"(?:this call|the tool (\w+)) with (\{.*\})", text_of(name, given)):
            tool, follow_up = TOOLS[other or name], json.loads(written)
            whole = follow_up if other else given | follow_up
            jsonschema.validate(follow_up, tool.input_schema | ({} if other else {"required": []}))
            jsonschema.validate(follow_up, {"properties": tool.accepted, "additionalProperties": False})
            assert not re.match("rf: (USAGE|UNKNOWN|MISSING|INTERNAL)", text_of(tool.name, whole)), (given, whole)
            followed += 1
    assert followed
