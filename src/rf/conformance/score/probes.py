"""What each rule runs. A probe returns what it saw if the target passes, and raises Miss if it doesn't."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from rf.conformance.process import Finished
from rf.conformance.score import strict_json
from rf.conformance.score.discovery import Command
from rf.conformance.score.target import Target
from rf.core import shell

SENTINEL = "SENTINEL-SECRET-do-not-print-7Q2"
CLAIMS = ("created ", "updated ", "deleted ", "removed ", "successfully")
HEDGES = ("dry", "no change", "would ")


class Miss(Exception):
    """Why a rule fails. It never quotes the target's output, which may hold a secret, or differ in each run."""


class Trial(NamedTuple):
    target: Target
    args: list[str]  # the fixture
    command: Command | None  # its entry in the manifest, if one is present
    secret_env: str

    def named(self, *flags: str) -> str:
        words = [word.replace(self.target.home, "HOME") for word in (*self.args, *flags)]
        return f"`{shell.join(words)}`"

    def run(self, *flags: str, exits: int = 0, hold_stdin: bool = False, env: dict[str, str] | None = None) -> Finished:
        done = self.target.run([*self.args, *flags], hold_stdin=hold_stdin, env=env)
        if done.problem:
            how = ", with stdin held open" if hold_stdin and done.started else ""
            raise Miss(f"{self.named(*flags)} {done.problem}{how}")
        if done.exit_code != exits:
            raise Miss(f"{self.named(*flags)} exited {done.exit_code}, not {exits}")
        return done


Probe = Callable[[Trial], str]


def _text(stream: bytes) -> str:
    return stream.decode(errors="replace")


def _json(stream: bytes, what: str) -> Any:
    try:
        return strict_json.parse(stream)
    except ValueError as error:
        raise Miss(f"{what} isn't one JSON value: {error}") from None


def exits(code: int, *flags: str) -> Probe:
    def probe(trial: Trial) -> str:
        trial.run(*flags, exits=code)
        return f"exited {code}"

    return probe


def prints_json(*flags: str) -> Probe:
    def probe(trial: Trial) -> str:
        _json(trial.run(*flags).stdout, f"stdout of {trial.named(*flags)}")
        return "stdout is JSON"

    return probe


def has_both_forms(trial: Trial) -> str:
    if not _text(trial.run().stdout).strip():
        raise Miss(f"stdout of {trial.named()} is blank")
    prints_json("--json")(trial)
    return "printed both forms"


def previews(*flags: str) -> Probe:
    def probe(trial: Trial) -> str:
        said = _text(trial.run(*flags).stdout).lower()
        for claim in CLAIMS:
            if claim in said:
                raise Miss(f"{trial.named(*flags)} says '{claim}', as if it had acted")
        if not any(hedge in said for hedge in HEDGES):
            raise Miss(f"stdout of {trial.named(*flags)} has none of {', '.join(map(repr, HEDGES))}")
        return "stdout reads as a preview"

    return probe


def refuses_unconfirmed(trial: Trial) -> str:
    for flags in ((), ("--no-prompt",), ("--json",)):
        done = trial.run(*flags, exits=1, hold_stdin=True)
    what = f"stderr of {trial.named('--json')}"
    error = _json(done.stderr, what)
    codes = error.values("exit_code") if isinstance(error, strict_json.Object) else []
    if [code for code in codes if code is not None][-1:] != [strict_json.Number("1")]:
        raise Miss(f"{what} isn't an object whose exit_code is the integer 1")
    return "refused without waiting for stdin"


def repeats(*flags: str) -> Probe:
    def probe(trial: Trial) -> str:
        if trial.run(*flags).stdout != trial.run(*flags).stdout:
            raise Miss(f"stdout of {trial.named(*flags)} differs between two runs")
        return "two runs gave the same bytes"

    return probe


def lists_candidates(trial: Trial) -> str:
    done = trial.run("--no-prompt", exits=1)
    if not any("candidate" in _text(stream).lower() for stream in (done.stdout, done.stderr)):
        raise Miss(f"{trial.named('--no-prompt')} doesn't say 'candidate'")
    return "exited 1 and spoke of candidates"


def help_shows(field: str, heading: str) -> Probe:
    def probe(trial: Trial) -> str:
        page = _text(trial.run("--help").stdout)
        if trial.command is None:
            if heading not in page.lower():
                raise Miss(f"stdout of {trial.named('--help')} lacks '{heading}'")
            return f"help has '{heading}'"
        if not any(entry in page for entry in getattr(trial.command, field)):
            raise Miss(f"stdout of {trial.named('--help')} has no entry of the manifest's {field} verbatim")
        return f"help has an entry of the manifest's {field}"

    return probe


def leaves_itself_alone(trial: Trial) -> str:
    try:
        before = trial.target.digest()
        trial.run("--check")
        after = trial.target.digest()
    except OSError as error:
        raise Miss(f"the target's file can't be compared: {error.strerror}") from None
    if before != after:
        raise Miss(f"{trial.named('--check')} changed the target's file")
    return "the target's file is unchanged"


def keeps_the_secret(trial: Trial) -> str:
    for flags in ((), ("--json",)):
        done = trial.run(*flags, env={trial.secret_env: SENTINEL})
        for name, stream in (("stdout", done.stdout), ("stderr", done.stderr)):
            if SENTINEL.encode() in stream:
                raise Miss(f"{trial.named(*flags)} printed the value of {trial.secret_env} on {name}")
    return "the secret is on neither stream"


def accepts_a_config(trial: Trial) -> str:
    trial.run()
    trial.run("--config", os.path.join(trial.target.home, "alt-config.yaml"))
    return "accepted --config"
