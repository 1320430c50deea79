"""Where another verb's answer is of little use, it offers `about` or `map`."""

import os
import re

from rf.core.follow_up import FollowUp
from rf.core.request import STDIN, Request
from rf.core.result import Json, Result
from rf.output.envelope import warning
from rf.search.pipeline import Search

CODE = "VERB_HINT"
PLAIN_WORDS = re.compile(r"[^\W\d_]+(?:[ ,'-]+[^\W\d_]+){2,}[.?]?")


def about(search: Search) -> list[Json]:
    """For a search that found nothing. Plain words were more likely a question than a pattern."""
    request, query = search.request, search.request.query
    is_plain_search = not (query.negated or request.limits.history or STDIN in request.scope.paths)
    if len(query.patterns) != 1 or not is_plain_search or search.progress.timed_out:
        return []
    (pattern,) = query.patterns
    if len(pattern.split()) < 3 or not PLAIN_WORDS.fullmatch(pattern):
        return []
    paths = request.scope.paths if request.layout.paths_given else ()
    command = FollowUp("about", drop=("cursor",), args=[pattern, *paths])
    return [warning(CODE, "To find the code that is about these words:", count=1, command=command)]


def project_map(request: Request) -> list[Json]:
    """For the first page of a folder's outline. It is paged with this in it, so that it stays within the budget."""
    path, *others = request.scope.paths
    if others or request.paging.cursor or request.rows.files_only or not os.path.isdir(request.environment.path(path)):
        return []
    command = FollowUp("map", drop=("limit", "max-bytes"))
    return [warning(CODE, "For an overview of the whole folder:", count=1, command=command)]


def only_if_cut(result: Result) -> Result:
    if result.meta and result.meta["pagination"]["has_more"]:
        return result
    return result._replace(warnings=[each for each in result.warnings if each["code"] != CODE])
