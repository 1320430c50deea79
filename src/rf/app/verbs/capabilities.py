"""`rf capabilities`: the machine contract, generated from the tables that rf runs on."""

from rf.app.cli import help
from rf.core import CONTRACT_VERSION, codes, flags, limits, schemas
from rf.core.call import Call, Json, Result
from rf.core.failure import Failure, closest, quoted
from rf.core.filters import FILTERS
from rf.core.shapes import Arg, Flag, Verb
from rf.output.style import Style
from rf.verbs.table import GUESSES, VERBS


def run(call: Call) -> Result:
    name = " ".join(call.args)
    verbs = [
        verb for verb in VERBS.values() if name in ("", verb.name, *(f"{verb.name} {each}" for each in _actions(verb)))
    ]
    if not verbs:
        near = GUESSES[name] if GUESSES.get(name) in VERBS else closest(name, VERBS)
        remedy = f"The verbs are {', '.join(VERBS)}."
        raise Failure(
            "UNKNOWN_COMMAND", f"rf has no verb {quoted(name)}.", remedy, near and call.command(args=near.split())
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
        "limits": {name: {"value": value, "meaning": meaning} for name, (value, meaning) in limits.PUBLISHED.items()},
        "env_vars": codes.ENV_VARS,
    }


def _only(**values: object) -> Json:
    """Those that say something. Every agent pays for every byte of the contract."""
    return {key: value for key, value in values.items() if value}


def _verb(verb: Verb) -> Json:
    return {
        "summary": verb.summary,
        "args": [_arg(arg) for arg in verb.args],
        "flags": _flags(verb.flags),
        "examples": list(verb.examples),
        "output_schema": {"$schema": schemas.DIALECT} | schemas.OUTPUTS[verb.name],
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
        return help.text(VERBS[names[0]])
    lines = [f"{VERBS[name].usage}\n    {VERBS[name].summary}" for name in names]
    exits = [f"Exit {code}: {row['meaning']}" for code, row in envelope["data"][0]["exit_codes"].items()]
    return "\n".join([*lines, "", *exits, "", "Flags, schemas, codes and limits: rf capabilities --json", ""])
