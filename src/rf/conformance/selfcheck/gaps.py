"""An answer that left something unread says so, and still exits 0."""

from rf.conformance.selfcheck.fixtures import call
from rf.conformance.selfcheck.lab import Checks, Lab, files, incomplete, succeeded, warning
from rf.conformance.selfcheck.verdicts import NotApplicable, expect

CHECKS = Checks()
NEEDLE = call("gaps", "content", "needle")


@CHECKS.add("envelope.incomplete.timeout")
def timeout(lab: Lab) -> str:
    answer = lab.answer(call("many", "content", "needle", "--timeout", "0.000001"))
    incomplete(answer, "TIMEOUT")
    expect("the cursor", answer["meta"]["pagination"]["cursor"], None)
    return "a search that runs out of time is incomplete, with TIMEOUT and no cursor"


@CHECKS.add("envelope.incomplete.unreadable")
def unreadable(lab: Lab) -> str:
    # Not a file without permissions, which root would read.
    expect("the files", incomplete(lab.answer(NEEDLE.plus("broken")), "UNREADABLE")["files"], ["broken/a.gz"])
    return "a broken archive makes the answer incomplete, with UNREADABLE"


@CHECKS.add("envelope.incomplete.damaged")
def damaged(lab: Lab) -> str:
    answer = lab.answer(call("gaps", "content", "beside", "broken"))
    expect("the files", warning(answer, "DAMAGED_SKIPPED")["files"], ["broken/a.gz"])
    expect("meta.complete", answer["meta"]["complete"], True)
    return "beside a match, a broken archive is DAMAGED_SKIPPED and leaves the answer complete"


@CHECKS.add("envelope.incomplete.not-decoded")
def not_decoded(lab: Lab) -> str:
    expect("the files", warning(lab.answer(NEEDLE.plus("unopened")), "NOT_DECODED")["files"], ["unopened/a.pdf"])
    incomplete(lab.answer(NEEDLE.plus("unopened/a.pdf")), "NOT_DECODED")
    return "an empty answer names a PDF that doesn't open in NOT_DECODED, and is incomplete if that was its PATH"


@CHECKS.add("envelope.incomplete.lfs")
def lfs(lab: Lab) -> str:
    expect("the files", incomplete(lab.answer(NEEDLE.plus("lfs")), "NOT_CHECKED_OUT")["files"], ["lfs/a.csv"])
    return "a Git LFS pointer makes an empty answer incomplete, with NOT_CHECKED_OUT"


def _link_out(lab: Lab, folder: str, name: str) -> None:
    (lab.tree("gaps") / folder).mkdir()
    try:
        (lab.tree("gaps") / folder / name).symlink_to("../outside", target_is_directory=True)
    except OSError:
        raise NotApplicable("symbolic links can't be made here") from None


@CHECKS.add("envelope.incomplete.ignored-link")
def ignored_link(lab: Lab) -> str:
    _link_out(lab, "built", "bazel-bin")
    expect("the files", incomplete(lab.answer(NEEDLE.plus("built")), "SYMLINK_SKIPPED")["files"], ["built/bazel-bin"])
    return "an ignored link that leads out makes an empty answer incomplete, with SYMLINK_SKIPPED"


@CHECKS.add("envelope.incomplete.symlink")
def symlink(lab: Lab) -> str:
    _link_out(lab, "linked", "out")
    command = incomplete(lab.answer(NEEDLE.plus("linked")), "SYMLINK_SKIPPED")["command"]
    expect("the files under -L", files(succeeded(lab.follow(command, "gaps"))), ["linked/out/a.txt"])
    return "a link that leads out gives SYMLINK_SKIPPED, whose command follows it"


@CHECKS.add("envelope.incomplete.not-checked-out")
def not_checked_out(lab: Lab) -> str:
    (lab.tree("gaps") / "submodule" / "lib").mkdir(parents=True)
    incomplete(lab.answer(NEEDLE.plus("submodule")), "NOT_CHECKED_OUT")
    return "an empty submodule makes the answer incomplete, with NOT_CHECKED_OUT"


@CHECKS.add("envelope.incomplete.large")
def large(lab: Lab) -> str:
    command = incomplete(lab.answer(NEEDLE.plus("large", "--max-filesize", "100K")), "LARGE_SKIPPED")["command"]
    expect("the files without a limit", files(succeeded(lab.follow(command, "gaps"))), ["large/large.txt"])
    return "an empty answer with LARGE_SKIPPED is incomplete, and its command reads the file"
