"""Checks the file types that a call names or defines."""

from rf.core.failure import Failure, quoted
from rf.core.follow_up import FollowUp
from rf.core.request import Scope
from rf.core.typos import typo_for
from rf.files.walk.filter import file_types
from rf.verbs.verb import Call

# Names of languages that are neither a type of rg's nor an extension.
TYPE_GUESSES = {
    "c#": "csharp",
    "c++": "cpp",
    "dockerfile": "docker",
    "f#": "fsharp",
    "golang": "go",
    "javascript": "js",
    "makefile": "make",
    "node": "js",
    "objective-c": "objc",
    "powershell": "ps",
    "python3": "py",
    "shell": "sh",
    "terraform": "tf",
    "text": "txt",
}


def checked_globs(call: Call, scope: Scope) -> list[str]:
    """Returns the globs that the call adds to types, which are yet to be checked."""
    added = []
    for text in call.values("type-add"):
        name, *rest = text.split(":")
        includes = len(rest) == 2 and rest[0] == "include"
        if not name.isalnum() or name == "all" or not all(rest) or not (includes or len(rest) == 1):
            remedy = "Give NAME:GLOB or NAME:include:TYPE,TYPE, with a NAME of letters and digits."
            raise Failure("INVALID_INPUT", f"--type-add can't be {quoted(text)}.", remedy)
        if not includes:
            added.append(rest[0])
    try:
        known = file_types(scope.type_changes)
    except KeyError as error:
        message = f"--type-add includes {quoted(error.args[0])}, which is no file type."
        raise Failure("INVALID_INPUT", message, "Use a type of rg --type-list, or add it first.") from None
    for name in call.values("type") + call.values("type-not"):
        if name not in known:
            raise _unknown(name, known)
    return added


def _unknown(name: str, known: dict[str, list[str]]) -> Failure:
    message, word = f"There is no file type {quoted(name)}.", name.lower().lstrip("*.")
    by_extension = sorted((each for each, globs in known.items() if f"*.{word}" in globs and each != "all"), key=len)
    meant = word if word in known else TYPE_GUESSES.get(word)
    if not meant and by_extension:
        if any(known[each] != known[by_extension[0]] for each in by_extension):
            remedy = f"Use one of {', '.join(by_extension)}, which all have that extension, or -g '*.{word}'."
            return Failure("INVALID_INPUT", message, remedy)
        meant = by_extension[0]
    meant = meant or typo_for(word, known)
    if meant not in known:
        return Failure("INVALID_INPUT", message, "Use a type of rg --type-list, or a glob with -g.")
    correction = FollowUp(values={("type", name): [meant], ("type-not", name): [meant]})
    return Failure("INVALID_INPUT", message, f"Use {meant}, or a glob with -g.", correction)
