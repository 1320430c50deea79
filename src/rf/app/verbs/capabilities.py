"""`rf capabilities`: the machine contract, generated from the tables that rf runs on."""

from rf.app.cli import help
from rf.app.cli.corrections import GUESSES
from rf.app.registry import MODULES, all_verbs, verb_named
from rf.core import CONTRACT_VERSION, codes, flags, limits, schemas
from rf.core.failure import Failure, closest, quoted
from rf.core.filters import FILTERS
from rf.core.follow_up import FollowUp
from rf.core.result import Json, Result
from rf.core.schemas import (
    INTEGER,
    OBJECT,
    record,
)
from rf.core.shapes import Flag
from rf.output.style import Style
from rf.verbs.verb import Arg, Call, Verb


def run(call: Call) -> Result:
    name = " ".join(call.args)
    verbs = [
        verb for verb in all_verbs() if name in ("", verb.name, *(f"{verb.name} {each}" for each in _actions(verb)))
    ]
    if not verbs:
        near = GUESSES[name] if GUESSES.get(name) in MODULES else closest(name, MODULES)
        remedy = f"The verbs are {', '.join(MODULES)}."
        raise Failure(
            "UNKNOWN_COMMAND", f"rf has no verb {quoted(name)}.", remedy, near and FollowUp(args=near.split())
        )
    return Result(
        [contract(verbs)], f"Contract version {CONTRACT_VERSION}; readers must tolerate keys and codes they don't know."
    )


def _actions(verb: Verb) -> tuple[str, ...]:
    return verb.args[0].choices if verb.args else ()


def contract(verbs: list[Verb]) -> Json:
    return {
        "contract_version": CONTRACT_VERSION,
        "verbs": {verb.name: _verb(verb) for verb in verbs},
        "global_flags": _flags(flags.GLOBAL),
        "envelope_schema": {"$schema": schemas.DIALECT} | schemas.ENVELOPE,
        "exit_codes": {str(code): row._asdict() for code, row in codes.EXITS.items()},
        "error_codes": {code: row._asdict() for code, row in codes.ERRORS.items()},
        "warning_codes": {
            code: {"meaning": row.meaning} | _only(incomplete=bool(row.incomplete))
            for code, row in codes.WARNINGS.items()
        },
        "filters": {name: {"rg": row.rg} | _only(keys=list(row.keys)) for name, row in FILTERS.items()},
        "limits": {
            name: {"value": value, "meaning": meaning} for name, (value, meaning) in published_limits(verbs).items()
        },
        "env_vars": codes.ENV_VARS,
    }


def published_limits(verbs: list[Verb]) -> dict[str, tuple[int | list[str], str]]:
    return limits.PUBLISHED | {name: limit for verb in verbs for name, limit in verb.limits.items()}


def _only(**values: object) -> Json:
    """Those that say something. Every agent pays for every byte of the contract."""
    return {key: value for key, value in values.items() if value}


def _verb(verb: Verb) -> Json:
    return {
        "summary": verb.summary,
        "args": [_arg(arg) for arg in verb.args],
        "flags": _flags(verb.flags),
        "examples": list(verb.examples),
        "output_schema": {"$schema": schemas.DIALECT} | verb.row,
    }


def _arg(arg: Arg) -> Json:
    return {"name": arg.name, "help": arg.help} | _only(
        required=arg.required, repeat=arg.repeat, choices=list(arg.choices)
    )


def _flags(rows: tuple[Flag, ...]) -> Json:
    return {
        f"--{flag.name}": _only(
            short=flag.short and f"-{flag.short}",
            aliases=list(flag.aliases),
            type=flag.kind != "switch" and flag.kind,
            choices=list(flag.choices),
            repeat=flag.repeat,
            required=flag.required,
            help=flag.help,
        )
        for flag in rows
    }


def plain(envelope: Json, style: Style) -> str:
    names = list(envelope["data"][0]["verbs"])
    if len(names) == 1:
        return help.text(verb_named(names[0]))
    lines = [f"{verb.usage}\n    {verb.summary}" for verb in map(verb_named, names)]
    exits = [f"Exit {code}: {row['meaning']}" for code, row in envelope["data"][0]["exit_codes"].items()]
    return "\n".join([*lines, "", *exits, "", "Flags, schemas, codes and limits: rf capabilities --json", ""])


VERB = Verb(
    name="capabilities",
    summary="The machine contract: verbs, flags, schemas, codes and limits.",
    args=(Arg("verb", "Narrow it to this verb.", required=False, repeat=True),),
    examples=("rf capabilities --json", "rf capabilities content --json"),
    related=("rf robot-docs guide",),
    row=record({"contract_version": INTEGER, "verbs": OBJECT}),
    run=run,
    plain=plain,
)
