"""--help, drawn from the tables."""

import textwrap
from collections.abc import Iterable

import click

from rf.app import registry
from rf.core import flags
from rf.core.shapes import Flag
from rf.verbs.verb import Verb


def text(verb: Verb) -> str:
    page = click.HelpFormatter(width=100)
    page.write(f"Usage: {verb.usage if verb.name else 'rf VERB'} [FLAGS]\n\n{verb.summary}\n")
    described_flags = [flag for flag in verb.flags if flag.help]
    habits = [flag for flag in described_flags if flag.role == "habit"]
    sections = {
        **_verbs_below(verb),
        "Arguments": [(arg.usage.strip("[]"), arg.help) for arg in verb.args],
        "Flags": [_entry(flag) for flag in described_flags if flag not in habits],
        "Flags from grep and rg": [_entry(flag) for flag in habits],
        "Flags of every verb": [_entry(flag) for flag in flags.GLOBAL],
    }
    for title, entries in sections.items():
        if entries:
            with page.section(title):
                page.write_dl(entries, col_max=34)
    if names := by_name_alone(verb.flags):
        with page.section("Also taken, as rg takes them"):
            page.write(
                textwrap.fill(" ".join(names), 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
                + "\n"
            )
    # Not wrapped, so that each can be copied whole.
    examples = verb.examples or [registry.verb_named(name).examples[0] for name in list(registry.SEARCHES)[:4]]
    for title, lines in (("Examples", examples), ("Related commands", verb.related or ["rf robot-docs guide"])):
        page.write(f"\n{title}:\n" + "".join(f"  {line}\n" for line in lines))
    return page.getvalue()


def _verbs_below(verb: Verb) -> dict[str, list[tuple[str, str]]]:
    if verb.name:
        return {"Verbs": _summaries(name for name in registry.MODULES if name.startswith(verb.name + " "))}
    actions = ", ".join(name.partition(" ")[2] for name in registry.CONFORMANCE_KIT if " " in name)
    return {
        "Searches": _summaries(registry.SEARCHES),
        "Set-up": _summaries(registry.SET_UP),
        "Conformance kit": [("conformance", f"Check this installation. Also: {actions}.")],
    }


def _summaries(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, registry.verb_named(name).summary) for name in names]


def by_name_alone(rows: tuple[Flag, ...]) -> list[str]:
    return ["/".join(flag.spellings) for flag in sorted(rows, key=lambda flag: flag.name) if not flag.help]


def spelled(flag: Flag) -> str:
    return f"{', '.join(flag.spellings)} {flag.value}".rstrip()


def described(flag: Flag) -> str:
    choices = f" One of: {', '.join(flag.choices)}." if len(flag.choices) > 1 else ""
    return flag.help + choices + (" Repeatable." if flag.repeat else "")


def _entry(flag: Flag) -> tuple[str, str]:
    return spelled(flag), described(flag)
