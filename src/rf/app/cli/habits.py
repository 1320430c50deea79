"""What is typed from habit for rg or grep, put as the flags that rf acts on."""

import os

from rf.app.calls import call_of, drawn
from rf.app.registry import verb_named
from rf.core import flags, habits
from rf.core.failure import Failure, quoted
from rf.core.follow_up import FollowUp
from rf.core.shapes import Flag
from rf.files.formats.encodings import labels
from rf.verbs.verb import Call, Given, Verb


def without_greps_e(verb: Verb, words: list[str], always: bool = False) -> tuple[list[str], str | None]:
    """To grep, -E takes no value. Also returns the word that rg would have taken for an encoding."""
    if flags.ENCODING not in verb.flags or not any("E" in word for word in words if word.startswith("-")):
        return words, None

    with_value = {each for flag in flags.GLOBAL + verb.flags if flag.takes_value for each in flag.spellings}
    kept: list[str] = []
    rest, passed_over = list(words), None
    while rest and rest[0] != "--":
        word = rest.pop(0)
        flag, value = _first_with_value(word, with_value)
        label = value or (rest[0] if rest else "")
        if (
            flag == "-E"
            and not value.startswith("=")
            and (label.strip().lower() not in labels() or (always and not value))
        ):
            passed_over, others = label, word.replace("E", "", 1)
            if others != "-":
                rest.insert(0, others)
            continue
        kept.append(word)
        if flag and not value and rest:
            kept.append(rest.pop(0))
    return kept + rest, passed_over


def _first_with_value(word: str, with_value: set[str]) -> tuple[str | None, str]:
    """In a word such as -nA3: the flag that takes a value, and what follows it there."""
    if word in with_value:
        return word, ""
    if word.startswith("-") and not word.startswith("--"):
        for at, letter in enumerate(word[1:], 2):
            if f"-{letter}" in with_value:
                return f"-{letter}", word[at:]
    return None, ""


def settled(verb: Verb, typed: list[Given]) -> list[Given]:
    """Without the flags that have no effect, that stand for others, or that a later one takes back."""
    as_grep = any(each.flag is habits.RECURSIVE for each in typed)
    given: list[Given] = []
    for each in typed:
        name = each.flag.name
        if name in habits.UNDOES:
            given = [kept for kept in _spelled_out(given, name) if kept.flag.name not in habits.UNDOES[name]]
        elif name in habits.SYNONYMS:
            given = settled(verb, given + _named(verb, habits.SYNONYMS[name]))
        elif name in habits.OVERRIDES:
            given = [kept for kept in given if kept.flag.name not in habits.OVERRIDES[name]] + [each]
        elif name == "no-filename" and as_grep:
            given += _named(verb, "--skip binary")
        elif each.flag in habits.GREP_GLOBS:
            glob = "/" + each.value[2:] if each.value.startswith("./") else each.value
            glob = {"include": glob, "exclude": f"!{glob}", "exclude-dir": f"!{glob.rstrip('/')}/"}[name]
            given.append(Given(flags.GLOB, glob, glob))
        elif each.flag.role != "habit":
            given.append(each)
    return given


def _named(verb: Verb, words: str) -> list[Given]:
    rows = {flag.name: flag for flag in flags.GLOBAL + verb.flags}
    pairs = (each.strip().partition(" ") for each in words.split("--")[1:])
    return [Given(rows[name], value or True, value or None) for name, _, value in pairs]


def _spelled_out(given: list[Given], undoing: str) -> list[Given]:
    """With the flags that stand for several as those, so that one of them can be taken back."""
    further = iter(flags.UNRESTRICTED_STEPS)
    takes_back_a_kind = any(habits.UNDOES[undoing] == (flag.name,) for flag in flags.NO_IGNORE_KINDS)
    result = []
    for each in given:
        flag = next(further, flags.BINARY) if each.flag is flags.UNRESTRICTED else each.flag
        rows: tuple[Flag, ...] = flags.NO_IGNORE_KINDS if flag is flags.NO_IGNORE and takes_back_a_kind else (flag,)
        result += [each._replace(flag=row) for row in rows]
    return result


def as_files(call: Call) -> Call:
    """`rf content --files` is `rf files -l`. As in rg, every argument is a PATH, and the other flags are idle."""
    verb = verb_named("files")
    kept = [each for each in call.given if each.flag in flags.GLOBAL + verb.flags]
    return call_of(verb, kept + _named(verb, "--files-with-matches"), ["", *call.args] if call.args else [], call.host)


def check_replacement(call: Call, words: list[str]) -> None:
    """Stops a call in which -r was meant as rg's: what follows it refers to a group, or leaves a PATH that is none."""
    if "-r" not in words[:-1] or not any(flag.name == "replace" for flag in call.verb.flags) or call.has("history"):
        return
    text, paths = words[words.index("-r") + 1], call.args[0 if call.has("regexp") else 1 :]
    missing = [path for path in paths if path != "-" and not os.path.lexists(call.environment.operand(path))]
    if text in call.args and missing and (not text or any(f"${start}" in text for start in "{0123456789")):
        args = list(call.args)
        args.remove(text)
        raise Failure(
            "USAGE",
            f"-r is grep's, which takes no value, so {quoted(text)} is no replacement.",
            "Use --replace.",
            drawn(call, FollowUp(args=args, add=[("replace", text)])),
        )
