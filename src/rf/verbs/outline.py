"""`rf outline`: the symbols of files."""

import os
from functools import partial

from rf.core import flags, habits
from rf.core.findings import Hit, Unread
from rf.core.request import Request
from rf.core.result import Result
from rf.core.schemas import STRING, array, file_row, hidden_by, with_symbols
from rf.files.sources.file import File
from rf.match.names import name_query
from rf.match.regex import engine_for
from rf.output import kinds
from rf.output.respond import Found, respond, without_ast_grep
from rf.search import order, texts
from rf.search.excerpts import excerpts
from rf.search.excerpts.outlines import Outliner
from rf.search.pipeline import searching
from rf.symbols import has_parser
from rf.symbols.catalog import NOTEBOOK
from rf.verbs import offers
from rf.verbs.request import build
from rf.verbs.verb import PATHS, SEARCH_FLAGS, AsTool, Call, Verb


def run(call: Call) -> Result:
    request = build.from_flags(call, call.args)
    request = request._replace(rows=request.rows._replace(shape="outline"))
    query = name_query(request.query._replace(case="sensitive"), ".", "", engine_for(call.environment))
    with searching(build.finish(call, request, query), call.host) as search:
        if not has_parser():
            return without_ast_grep(call.session, search)
        findings = search.run()
        hits = [hit for hit in findings.hits if _has_symbols(search.request, hit)]
        for path in request.scope.paths:
            if os.path.isfile(call.environment.path(path)) and not _has_symbols(search.request, Hit(File(path), 0)):
                findings.unread.append(Unread("UNREADABLE", path, "in no language that has symbols; use rf show"))
        findings = findings._replace(hits=hits)
        read = partial(excerpts.read, search, search.request, job=Outliner)
        found = Found(findings, order.arrange(findings.hits), warnings=offers.project_map(request), read=read)
        return offers.only_if_cut(respond(call.session, search, found))


def _has_symbols(request: Request, hit: Hit) -> bool:
    return hit.name.lower().endswith(NOTEBOOK) or texts.language_of_text(request, hit) is not None


VERB = Verb(
    name="outline",
    summary="Which symbols does this file or folder have?",
    args=(PATHS,),
    flags=habits.with_opposites(flags.REVEAL, *SEARCH_FLAGS),
    examples=("rf outline src/app.py",),
    related=("rf show", "rf def"),
    row=file_row(
        hidden_by("ignore"), **with_symbols(signature=STRING, member=STRING, bases=array(STRING)), unparsed=STRING
    ),
    run=run,
    plain=kinds.OUTLINE.listing,
    unlike_content="It is for patterns and their lines, and rf outline lists symbols.",
    tool=AsTool(
        listed=("type", "glob", "missed", "all", "cursor"),
        brief=("cursor",),
        advice="Use it in place of reading a whole file.",
    ),
    warm=True,
)
