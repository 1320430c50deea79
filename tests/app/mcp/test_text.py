"""`rf mcp --text`: the plain view alone, with every follow-up in the words of a tool's arguments."""

import json
import re

import jsonschema
import pytest
from mcp import MCPError
from mcp_support import STYLES, child_output, session
from support import VERBS

from rf.app import tool_calls
from rf.app.mcp import tools
from rf.app.registry import SEARCHES

FLAG = r"(?<![\w'-])--?[a-zA-Z]|\brf (" + "|".join(SEARCHES) + r")\b"


def text_of(tool, **given):
    output = child_output(tool, given, {tool_calls.VARIABLE: tool_calls.MASKED})
    return output.stdout.decode() + output.stderr


def changes_in(text, lead=""):
    found = re.search(rf"(?m){lead}this call with (\{{.*\}})", text)
    return found and json.loads(found[1])


def followed(tool, given, text):
    """The tool and the arguments of the call that a text suggests, checked as a strict client would."""
    if changes := changes_in(text):
        follow_up, arguments = changes, given | changes
    else:
        tool, whole = re.search(r"the tool (\w+) with (\{.*\})", text).groups()
        follow_up = arguments = json.loads(whole)
    for settings in (tools.Settings(text=True), tools.Settings()):
        offered = tools.offered(settings)[tool]
        jsonschema.validate(follow_up, offered.input_schema | {"required": []})
        jsonschema.validate(follow_up, {"properties": offered.accepted, "additionalProperties": False})
    return tool, arguments


@pytest.mark.parametrize("mode", STYLES)
def test_a_result_is_text_alone_and_an_unknown_tool_is_a_protocol_error(tree, mode):
    tree.write({"a.sh": "rf content needle --all -i\n", ".env": "needle=hunter2\n"})
    good = {"cwd": str(tree.root), "pattern": "needle"}

    async def scenario(client):
        assert not any(tool.output_schema for tool in (await client.list_tools()).tools)
        calls = [good, good | {"pattern": "needle("}, good | {"patern": "x"}, good | {"reveal": True}]
        results = [await client.call_tool("content", each) for each in calls]
        assert [each.is_error for each in results] == [False, True, True, False]
        assert not any(each.structured_content for each in results)
        found, bad, unknown, revealed = (each.content[0].text for each in results)
        assert "1:rf content needle --all -i\n" in found and "hunter2" not in found and "hunter2" in revealed
        assert "BAD_PATTERN" in bad and changes_in(bad) == {"fixed_strings": True}
        assert "UNKNOWN_FLAG" in unknown and "Use pattern." in unknown
        with pytest.raises(MCPError, match=r"no tool 'grep'\. Use content") as raised:
            await client.call_tool("grep", good)
        assert raised.value.code == -32602

    session(scenario, "--text", "--allow-reveal", mode=mode)


@pytest.mark.parametrize("detail", [{}, {"files_with_matches": True}, {"count": True}])
def test_the_text_alone_leads_through_every_page(tree, detail):
    names = [f"folder/file-{number:03}.txt" for number in range(120)]
    tree.write(dict.fromkeys(names, "needle\n"))
    given, texts = {"pattern": "needle", "max_bytes": 1500, **detail}, []
    while given:
        texts.append(text_of("content", **given))
        more = changes_in(texts[-1], "Next: ")
        assert not more or list(more) == ["cursor"]
        given = more and given | more
    assert len(texts) > 1 and all(len(text.encode()) <= 1500 for text in texts)
    assert re.findall(r"(?m)^folder/file-\d+\.txt", "".join(texts)) == names
    assert "120 files match" in texts[0]


@pytest.mark.parametrize(
    ("tool", "given", "changes"),
    [
        ("content", {"pattern": "max_retry("}, {"fixed_strings": True}),
        ("content", {"pattern": r"1\)\nend"}, {"multiline": True}),
        ("content", {"pattern": "max_retry", "paths": "scr"}, {"paths": ["src"]}),
        ("content", {"pattern": "max_retry", "paths": "*.py"}, None),
        ("content", {"pattern": "max_retry", "type": ["pyton"], "context": 1}, {"type": ["python"]}),
        ("content", {"pattern": "max_retry", "glob": ["*.c", "!x"]}, {"glob": ["!x"]}),
        ("content", {"pattern": "max_retry", "cursor": "stale"}, None),
        ("content", {"pattern": "max_retry", "timeout": 0.000001}, {"timeout": 0}),
        ("content", {"pattern": "max_retry", "encoding": "utf16le"}, {"encoding": "utf-16le"}),
        ("syntax", {"pattern": "max_retry($A)", "lang": "pyton"}, {"lang": "python"}),
        ("files", {"name": "src"}, {"name": "**/src/**"}),
        ("def", {"name": "Max_retry"}, {"name": "max_retry"}),
        ("show", {"targets": "src/a.pi:1-2"}, {"targets": ["src/a.py:1-2"]}),
        ("why", {"file": "src/a.pi"}, {"file": "src/a.py"}),
    ],
)
def test_a_follow_up_is_the_arguments_to_change_and_finds_the_file(tree, tool, given, changes):
    tree.write({"src/a.py": "max_retry(1)\nend\ndef max_retry(): pass\n"})
    text = text_of(tool, **given)
    assert changes_in(text) == changes and not re.search(FLAG, text), text
    assert "src/a.py" in text_of(tool, **followed(tool, given, text)[1])


@pytest.mark.parametrize(
    ("tool", "given", "other", "shown"),
    [
        ("def", {"name": "used", "glob": "*.py"}, "content", "used()"),
        ("syntax", {"pattern": "defined($A)", "lang": "python"}, "content", "def defined"),
        ("syntax", {"pattern": "defined($A)"}, "content", "def defined"),
        ("show", {"targets": "src"}, "outline", "def defined"),
        ("content", {"pattern": "removed", "history": True}, "show", "1:removed"),
    ],
)
def test_a_follow_up_in_another_tool_names_it_and_all_its_arguments(tree, tool, given, other, shown):
    tree.init().commit("Add", {"old.txt": "removed\n", "src/a.py": "def defined():\n    used()\n"})
    tree.commit("Remove", {"old.txt": ""})
    text = text_of(tool, **given)
    name, follow_up = followed(tool, given, text)
    assert name == other and not re.search(FLAG, text), text
    assert shown in text_of(other, **follow_up) and follow_up["cwd"] == str(tree.root)


def test_the_notes_name_arguments(tree):
    tree.init().write({".gitignore": "node_modules/\n", "node_modules/a.js": "needle\n", "upper": "NEEDLE\n"})
    tree.write({"a.txt": "needle\n", ".env": "needle=hunter2\n"})
    text = text_of("content", pattern="needle")
    assert "1 more with ignore_case: true; also node_modules/a.js." in text
    assert "only a server started with --allow-reveal shows them" in text
    assert text_of("why", file=".env") == "rg doesn't list .env: hidden.\n"


def test_a_repaired_pattern_replaces_both_pattern_and_regexp(tree):
    tree.write({"a.py": "max_retry\n"})
    given = {"pattern": r"absent\|max_retry", "regexp": r"gone\|lost"}
    _, repaired = followed("content", given, text_of("content", **given))
    assert "a.py" in text_of("content", **repaired)
    assert r"\\|" not in json.dumps(repaired)


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("Add -U, or -F for literal text.", "Add multiline: true, or fixed_strings: true for literal text."),
        ("Give its path, or --timeout 0.", "Give its path, or timeout: 0."),
        ("--limit can't be '-1 -F'.", "limit can't be '-1 -F'."),
        ("The pattern 'it's -i' needs -U.", "The pattern 'it's -i' needs multiline: true."),
        ("For text, use rf content.", "For text, use the tool content."),
        *((each, each) for each in ("Use rg -U -i.", "Drop grep's -E.", "Or run rf doctor.", "a-i, x/--all, -i.txt")),
    ],
)
def test_a_message_names_arguments_and_leaves_other_text_alone(prose, expected):
    assert tool_calls.reworded(prose, VERBS["content"]) == expected
