"""Writes docs/reference.md from the tables that rf runs on."""

from support import VERBS

from rf.app.cli import help
from rf.app.verbs.capabilities import published_limits
from rf.core import codes, flags


def table(columns, rows):
    cells = ([str(cell).replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join("| " + " | ".join(row) + " |" for row in [columns, ["---"] * len(columns), *cells])


def flag_table(rows):
    text = table(["Flag", "Meaning"], [(f"`{help.spelled(flag)}`", help.described(flag)) for flag in rows if flag.help])
    names = ", ".join(f"`{name}`" for name in help.by_name_alone(rows))
    return (
        f"{text}\n\nAlso taken, [as rg takes them](searching.md#where-rf-differs-from-rg): {names}." if names else text
    )


def verb_section(verb):
    schema = verb.row
    keys = ", ".join(f"`{key}`" + ("" if key in schema["required"] else " (optional)") for key in schema["properties"])
    yield f"## rf {verb.name}\n\n{verb.summary}"
    yield "```sh\n" + "\n".join([f"# {verb.usage}", *verb.examples]) + "\n```"
    if verb.args:
        yield table(["Argument", "Meaning"], [(f"`{arg.usage.strip('[]')}`", arg.help) for arg in verb.args])
    if verb.flags:
        yield flag_table(verb.flags)
    yield f"An element of `data` has {keys}."


def page():
    warnings = [(f"`{code}`", "yes" if row.incomplete else "", row.meaning) for code, row in codes.WARNINGS.items()]
    published = [
        (f"`{name}`", f"{value:,}" if isinstance(value, int) else "; ".join(value), meaning)
        for name, (value, meaning) in published_limits(list(VERBS.values())).items()
    ]
    parts = [
        "# Reference",
        "`make golden` generates this page. `rf capabilities --json` gives the same facts with JSON Schemas.",
        "## Flags of every verb",
        flag_table(flags.GLOBAL),
        *(part for verb in VERBS.values() for part in verb_section(verb)),
        "## Exit codes",
        table(["Exit", "Meaning"], [(code, row.meaning) for code, row in codes.EXITS.items()]),
        "## Errors",
        table(["Code", "Exit", "Meaning"], [(f"`{code}`", *row) for code, row in codes.ERRORS.items()]),
        "## Warnings",
        table(["Code", "Incomplete", "Meaning"], warnings),
        "## Limits",
        table(["Limit", "Value", "Meaning"], published),
        "## Environment",
        table(["Variable", "Meaning"], [(f"`{name}`", meaning) for name, meaning in codes.ENV_VARS.items()]),
    ]
    return "\n\n".join(parts) + "\n"
