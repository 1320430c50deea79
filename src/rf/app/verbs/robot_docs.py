"""`rf robot-docs guide`: the agent guide."""

from pathlib import Path

from rf.core.call import Call, Json, Result
from rf.output.style import Style

PACKAGE = Path(__file__).parents[2]
# The build copies the guide into the package. In a checkout it is read where it stands.
PLACES = (PACKAGE / "docs" / "agent-guide.md", PACKAGE.parent.parent / "docs" / "agent-guide.md")


def run(call: Call) -> Result:
    text = next((place for place in PLACES if place.is_file()), PLACES[0]).read_text(encoding="utf-8")
    if call.has("compact"):
        first_section = text.split("\n## ")[1]
        return Result([{"text": f"## {first_section.rstrip()}\n"}], "The short guide, to paste into an AGENTS.md.")
    return Result([{"text": text}], "The guide for agents.")


def plain(envelope: Json, style: Style) -> str:
    return str(envelope["data"][0]["text"])
