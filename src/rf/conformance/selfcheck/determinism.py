"""The same question gives the same bytes."""

from rf.conformance.selfcheck.fixtures import DSN, MANY, call
from rf.conformance.selfcheck.lab import Checks, Lab, succeeded
from rf.conformance.selfcheck.verdicts import Broken, demand, expect, shown

CHECKS = Checks()
AS_JSON = DSN.plus("--json")


def _same(what: str, one: bytes, other: bytes) -> None:
    demand(one, "there is no output")
    if one != other:
        # The output itself may hold a time or a random value, which would make this report differ from run to run.
        at = next(at for at in range(len(one) + 1) if one[at : at + 1] != other[at : at + 1])
        alike = one[:at].rstrip(b"0123456789abcdef")
        raise Broken(f"{what} differ after {shown(alike[-40:])}")


@CHECKS.add("determinism.repeat")
def repeat(lab: Lab) -> str:
    lab.answer(DSN)
    for search in (AS_JSON, DSN):
        again = lab.execute([*lab.rf, *search.words], search.tree, TZ="XYZ-9")
        _same("two runs", lab.run(search).stdout, again.stdout)
    return "two runs give the same bytes, as JSON and in the plain view"


@CHECKS.add("determinism.path")
def path(lab: Lab) -> str:
    lab.answer(DSN)
    _same("two folders' answers", lab.run(AS_JSON).stdout, lab.run(AS_JSON._replace(tree="elsewhere/copy")).stdout)
    return "a copy of the tree in another folder gives the same bytes"


@CHECKS.add("determinism.workers")
def workers(lab: Lab) -> str:
    one, three = (lab.run(call("many", "content", "needle", "--all", "--json", "-j", count)) for count in "13")
    expect("the rows", len(succeeded(one)["data"]), MANY)
    _same("-j 1 and -j 3", one.stdout, three.stdout)
    return f"-j 1 and -j 3 give the same bytes on {MANY} files"


@CHECKS.add("determinism.timestamp")
def timestamp(lab: Lab) -> str:
    expect("ts_iso", lab.answer(DSN)["meta"]["ts_iso"], None)
    fixed = lab.answer(DSN, SOURCE_DATE_EPOCH="86400")["meta"]["ts_iso"]
    expect("ts_iso under SOURCE_DATE_EPOCH=86400", fixed, "1970-01-02T00:00:00Z")
    demand(lab.answer(DSN.plus("--stats"))["meta"]["ts_iso"], "ts_iso is null under --stats")
    return "ts_iso is null unless SOURCE_DATE_EPOCH or --stats is given"


@CHECKS.add("determinism.saved-answer")
def saved_answer(lab: Lab) -> str:
    lab.answer(DSN)
    for name, before in (("a.json", b""), ("b.json", b"DB_DSN\n")):  # b.json would match, were it searched
        saved = lab.tree("saved") / name
        saved.write_bytes(before)
        with saved.open("ab") as file:
            lab.run_into(file.fileno(), AS_JSON._replace(tree="saved"))
        _same(f"the answer and {name}", lab.run(AS_JSON).stdout, saved.read_bytes().removeprefix(before))
    return "neither the file being written nor a saved answer is searched"
