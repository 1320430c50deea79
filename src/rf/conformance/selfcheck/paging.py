"""Pages: their size, their order, and that they add up."""

from rf.conformance.selfcheck.fixtures import PAGED, Search, call
from rf.conformance.selfcheck.lab import Checks, Lab, files, succeeded, warning
from rf.conformance.selfcheck.verdicts import demand, expect

CHECKS = Checks()
WORDY = call("wordy", "content", "needle")
WORDY_LINES = 120
ORDERED = call("ordered", "content", "needle")
MOST_PAGES = 5


def _within(lab: Lab, search: Search, budget: int) -> None:
    demand(lab.answer(search)["data"], "the page is empty")
    size = len(lab.run(search.plus("--json")).stdout)
    demand(size <= budget, f"a page has {size} bytes, over {budget}")


@CHECKS.add("paging.budget")
def budget(lab: Lab) -> str:
    _within(lab, PAGED, 16_000)
    _within(lab, WORDY, 16_000)
    expect("the rows of a page of paths", len(lab.answer(PAGED.plus("-l"))["data"]), 100)
    return "a page holds at most 100 rows and 16,000 bytes"


@CHECKS.add("paging.max-bytes")
def max_bytes(lab: Lab) -> str:
    _within(lab, WORDY.plus("--max-bytes", "3000"), 3000)
    return "--max-bytes 3000 keeps a page within that"


@CHECKS.add("paging.limit")
def limit(lab: Lab) -> str:
    expect("the rows under --limit 120", len(lab.answer(PAGED.plus("--limit", "120"))["data"]), 120)
    return "--limit 120 gives 120 rows"


@CHECKS.add("paging.truncated")
def truncated(lab: Lab) -> str:
    answer = lab.answer(PAGED)
    warning(answer, "TRUNCATED")
    expect("has_more and total", [answer["meta"]["pagination"][key] for key in ("has_more", "total")], [True, 150])
    expect("the sum of meta.by_folder", sum(answer["meta"]["by_folder"].values()), 150)
    return "a cut page has TRUNCATED, has_more, and by_folder for all 150 files"


@CHECKS.add("paging.joined")
def joined(lab: Lab) -> str:
    pages = [lab.answer(PAGED)]
    while (pagination := pages[-1]["meta"]["pagination"])["has_more"] and len(pages) < MOST_PAGES:
        pages.append(succeeded(lab.follow(pagination["next_command"], PAGED.tree)))
    paged, whole = [name for page in pages for name in files(page)], files(lab.answer(PAGED.plus("--all")))
    expect("the rows of --all", len(whole), 150)
    demand(paged == whole, f"the pages hold {len(paged)} rows that aren't those of --all in its order")
    return f"next_command leads through {len(pages)} pages, which hold the rows of --all in its order"


@CHECKS.add("paging.lines-give-way")
def lines_give_way(lab: Lab) -> str:
    answer = lab.answer(WORDY)
    expect("the files on the page", len(answer["data"]), 20)
    warning(answer, "TRUNCATED")
    seen: list[tuple[str, int]] = []
    while (command := answer["meta"]["pagination"]["next_command"]) and len(seen) <= WORDY_LINES:
        answer = succeeded(lab.follow(command, WORDY.tree))
        seen += [(row["file"], match["line"]) for row in answer["data"] for match in row["matches"]]
    expect("the lines that next_command leads through", [len(seen), len(set(seen))], [WORDY_LINES] * 2)
    return f"all 20 files come, with fewer lines, and next_command leads through all {WORDY_LINES}"


@CHECKS.add("paging.order")
def order(lab: Lab) -> str:
    rows = files(lab.answer(ORDERED.plus("--all")))
    own, large = [f"{number:02}.log" for number in range(10)], [f"big/{number:02}.txt" for number in range(12)]
    expect("the order", rows, [*own, "a.txt", "10.log", "small/a.txt", *large])
    return "10 of the project's recovered files come first, then default rows, and the largest ignored folder last"


@CHECKS.add("paging.ignored-folders")
def ignored_folders(lab: Lab) -> str:
    expect("the rows from ignored folders", sum("/" in name for name in files(lab.answer(ORDERED))), 10)
    return "the first page takes 10 of the 13 rows in ignored folders"
