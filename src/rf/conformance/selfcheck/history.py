"""The fixture that only git can make: a repository in which a match was removed."""

from rf.conformance.selfcheck import fixtures
from rf.conformance.selfcheck.lab import Lab
from rf.conformance.selfcheck.verdicts import NotApplicable

SEARCH = fixtures.call("history", "content", "needle", "--history")
AUTHORSHIP = {
    f"GIT_{who}_{key}": value
    for who in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "rf"), ("EMAIL", "rf@example.com"), ("DATE", "2020-01-01T00:00:00Z"))
}


def git(lab: Lab, tree: str, *words: str) -> str:
    done = lab.execute([lab.program("git"), *words], tree, b"", **AUTHORSHIP)
    if done.exit_code:
        raise NotApplicable(f"git {words[0]} fails here, so there is no repository to search")
    return done.stdout.decode()


def commits(lab: Lab) -> list[str]:
    """The commit that removed gone.txt, and the one that added it."""

    def make() -> list[str]:
        fixtures.write(lab.tree(SEARCH.tree), {"gone.txt": "old needle\n", "kept.txt": "needle\n"})
        for words in ("init", "add .", "commit -m Add", "rm gone.txt", "commit -m Remove"):
            git(lab, SEARCH.tree, *words.split())
        return git(lab, SEARCH.tree, "rev-list", "HEAD").split()

    return lab.once("commits", make)
