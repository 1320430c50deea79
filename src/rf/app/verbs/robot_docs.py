"""`rf robot-docs guide`: the agent guide."""

from pathlib import Path

from rf.core.result import Json, Result
from rf.core.schemas import STRING, record
from rf.core.shapes import Flag
from rf.output.style import Style
from rf.verbs.verb import Arg, Call, Verb

PACKAGE = Path(__file__).parents[2]
# The build copies the guide into the package. In a checkout it is read where it stands.
PLACES = (PACKAGE / "docs" / "agent-guide.md", PACKAGE.parent.parent / "docs" / "agent-guide.md")


def run(call: Call) -> Result:
    if call.has("compact"):
        return Result([{"text": compact_guide()}], "The short guide, to paste into an AGENTS.md.")
    return Result([{"text": _guide()}], "The guide for agents.")


def _guide() -> str:
    return next((place for place in PLACES if place.is_file()), PLACES[0]).read_text(encoding="utf-8")


def compact_guide() -> str:
    first_section = _guide().split("\n## ")[1]
    return f"## {first_section.rstrip()}\n"


def plain(envelope: Json, style: Style) -> str:
    return str(envelope["data"][0]["text"])


VERB = Verb(
    name="robot-docs",
    summary="The guide for agents.",
    args=(Arg("topic", "What to print.", choices=("guide",)),),
    flags=(Flag("compact", "", "Only the part to paste into an AGENTS.md."),),
    examples=("rf robot-docs guide --compact",),
    related=("rf capabilities",),
    row=record({"text": STRING}),
    run=run,
    plain=plain,
)
