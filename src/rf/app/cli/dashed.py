"""A pattern that begins with a dash, and so was read as flags."""

import os
from collections.abc import Iterator, Sequence

from rf.app.calls import drawn
from rf.app.cli.commands import command_of
from rf.app.cli.parse import parse
from rf.app.cli.refusals import FOREIGN
from rf.core.failure import Failure, quoted
from rf.core.follow_up import FollowUp
from rf.core.session import Host
from rf.verbs.request.paths import is_inside_root, with_home
from rf.verbs.verb import Call, Verb

PARSE_FAULTS = ("USAGE", "UNKNOWN_FLAG", "MISSING_ARGUMENT", "INVALID_INPUT", "PATH_NOT_FOUND", "BAD_PATTERN")
SHORT_CLUSTER = 3  # characters, as in -rn: so short a word is nearly always meant as flags
MAX_WORDS = 8  # tried as the pattern


def meant(call: Call) -> Call | None:
    """For a call that parsed: the one in which a word that was read as flags is the pattern, if that is likely."""
    has_pattern_and_path = not call.has("regexp") and len(call.args) > 1
    if call.verb.name != "content" or has_pattern_and_path:
        return None
    if call.has("regexp"):  # as -level, which is -l -e vel
        suspects = [word for word in call.words if "e" in word and not word.startswith("--")]
    else:  # as -all, which leaves the PATH to be the pattern
        suspects = [word for word in call.words if not word.startswith("--")]
    suspects = [word for word in suspects if len(word) > SHORT_CLUSTER]
    return next(_readings(call.verb, call.words, call.host, suspects), None)


def corrected(failure: Failure, verb: Verb, words: Sequence[str], host: Host) -> Failure:
    """With a better remedy, if the call would be sound with one of its dashed words as the pattern."""
    if verb.name != "content" or failure.code not in PARSE_FAULTS:
        return failure

    foreign = {each for spellings, _, _ in FOREIGN for each in spellings.split()}
    for call in _readings(verb, words, host, [word for word in words if word.partition("=")[0] not in foreign]):
        word = call.value("regexp")
        # Beside a bare name such as `test`, which may as well be the pattern, a mistyped flag is the likelier slip.
        bare_name = bool(call.args) and call.args[0].isidentifier()
        if not (failure.did_you_mean and bare_name and (word.startswith("--") or len(word) <= SHORT_CLUSTER + 1)):
            remedy = f"If {quoted(word)} is the pattern, put -e before it."
            if "put -e" not in failure.remediation:
                remedy += f" Otherwise: {failure.remediation}"
            return Failure(failure.code, failure.message, remedy, drawn(call, FollowUp()))
    return failure


def _readings(verb: Verb, words: Sequence[str], host: Host, suspects: list[str]) -> Iterator[Call]:
    """The calls in which one suspect is the only pattern, and each argument a path that exists. Longest first."""
    known = {*command_of(verb).flags, "-", "--"}
    dashed = [word for word in suspects if word.startswith("-") and word.partition("=")[0] not in known]
    for word in sorted(dashed, key=len, reverse=True)[:MAX_WORDS]:
        at = words.index(word)
        try:
            call = parse(verb, [*words[:at], "-e", *words[at:]], host)
        except Failure:
            continue
        if call.values("regexp") == [word] and not call.has("file") and all(_exists(call, arg) for arg in call.args):
            yield call


def _exists(call: Call, path: str) -> bool:
    environment = call.environment
    path = with_home(environment, path)
    return bool(path) and os.path.exists(environment.path(path)) and is_inside_root(environment, path)
