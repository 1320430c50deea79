"""Errors for mistyped verbs, flags and paths, each with the call that was probably meant."""

from rf.app.cli import refusals
from rf.app.registry import MODULES, verb_named
from rf.core import flags, shell
from rf.core.failure import Failure, closest, quoted
from rf.core.typos import typo_for
from rf.verbs.verb import Verb

# What callers will guess, and the words that they mean.
GUESSES = {
    **dict.fromkeys(("grep", "search", "rg"), "content"),
    **dict.fromkeys(("find", "ls", "glob", "fd"), "files"),
    **dict.fromkeys(("ast", "ast-grep", "sg"), "syntax"),
    **dict.fromkeys(("cat", "read", "view"), "show"),
    **dict.fromkeys(("definition", "defs"), "def"),
    "symbols": "outline",
    **dict.fromkeys(("references", "callers", "usages", "uses"), "refs"),
    **dict.fromkeys(("callees", "trace"), "calls"),
    **dict.fromkeys(("tree", "overview"), "map"),
    "blame": "log",
    "history": "content --history",
    "guide": "robot-docs guide",
    "help": "--help",
    "version": "--version",
}


def help_command(verb: Verb) -> str:
    return " ".join(["rf", *verb.name.split(), "--help"])


def _command(words: list[str]) -> str:
    """Like every rf command in an envelope, without -j."""
    kept: list[str] = []
    rest = iter(words)
    for word in rest:
        if word in ("--", "-e", "--regexp"):
            kept += [word, *rest] if word == "--" else [word, next(rest, "")]
        elif word in ("-j", "--threads"):
            next(rest, None)
        elif not word.startswith("--threads=") and not (word.startswith("-j") and word[2:].isdigit()):
            kept.append(word)
    return shell.join(["rf", *kept])


def with_value(verb: Verb, words: list[str], old: str, new: str) -> str:
    """The call with its last `old` replaced, be it a word or the end of one."""
    at = max(index for index, word in enumerate(words) if word == old or (word.startswith("-") and word.endswith(old)))
    return _command([*verb.name.split(), *words[:at], words[at].removesuffix(old) + new, *words[at + 1 :]])


def unknown_verb(argv: list[str], at: int, group: str = "") -> Failure:
    word = argv[at]
    known = [name.removeprefix(group) for name in MODULES if name.startswith(group) and " " not in name[len(group) :]]
    meant = (None if group else GUESSES.get(word.lower())) or closest(word.lower(), known, 0.7)
    correction = None
    if meant or not group:
        # With no verb near it, the word is most likely a pattern, typed as for rg.
        words = meant.split() if meant else ["content", word]
        before, after = argv[:at], argv[at + 1 :]
        correction = _command([*before, *words, *after] if group else [words[0], *before, *words[1:], *after])
    return Failure(
        "UNKNOWN_COMMAND", f"rf {group}has no verb {quoted(word)}.", f"The verbs are {', '.join(known)}.", correction
    )


def unknown_flag(verb: Verb, words: list[str], name: str) -> Failure:
    message = f"{' '.join(['rf', *verb.name.split()])} has no flag {quoted(name)}."
    remedy, instead = _advice(verb, name)
    return Failure("UNKNOWN_FLAG", message, remedy, None if instead is None else _replaced(verb, words, name, instead))


def _advice(verb: Verb, name: str) -> tuple[str, str | None]:
    """What to do, and what to put in the flag's place."""

    known = {each for flag in flags.GLOBAL + verb.flags for each in flag.spellings}
    if verb.name == "content" or verb.unlike_content:
        for spellings, remedy, instead in refusals.FOREIGN:
            if name in spellings.split():
                return remedy, instead
        if any(name in flag.spellings for flag in verb_named("content").flags):
            return f"{verb.unlike_content} Drop it, or use rf content.", None
    meant = refusals.FLAG_GUESSES.get(name)
    if not meant and name.startswith("--"):
        meant = typo_for(name, (each for each in known if each.startswith("--")))
    if meant in known:
        return f"Use {meant}.", meant
    if verb.name == "content":
        return f"If it is the pattern, put -e before it. See: {help_command(verb)}", None
    return f"See: {help_command(verb)}", None


def _replaced(verb: Verb, words: list[str], name: str, instead: str) -> str | None:
    takes_value = {each for flag in flags.GLOBAL + verb.flags if flag.takes_value for each in flag.spellings}
    for at, word in enumerate(words):
        if at and words[at - 1] in takes_value:
            continue
        if word.partition("=")[0] == name:
            new = [instead + word[len(name) :]] if instead else []
        elif len(name) == 2 and word.startswith("-") and not word.startswith("--") and name[1] in word:
            new = [*instead.split(), word.replace(name[1], "", 1)]  # it is one of a cluster, such as -rny
        else:
            continue
        return _command([*verb.name.split(), *words[:at], *new, *words[at + 1 :]])
    return None
