"""`rf outline`: the symbols of files."""

import os
from functools import partial

from rf.core.call import Call, Result
from rf.core.findings import Unread
from rf.match.names import name_query
from rf.match.pattern import escape
from rf.match.regex import engine_for
from rf.output.respond import respond, without_ast_grep
from rf.search import order
from rf.search.excerpts import excerpts
from rf.search.excerpts.outlines import Outliner
from rf.search.pipeline import searching
from rf.symbols import has_parser
from rf.symbols.languages import LANGUAGES, language_of
from rf.verbs.request import build


def run(call: Call) -> Result:
    request = build.from_flags(call, call.args)
    request = request._replace(rows=request.rows._replace(shape="outline"))
    extensions = "|".join(escape(each) for language in LANGUAGES for each in language.extensions.split())
    query = name_query(
        request.query._replace(case="sensitive"), rf".\.(?i:{extensions})\z", "", engine_for(call.environment)
    )
    with searching(build.finish(call, request, query), call.host) as search:
        if not has_parser():
            return without_ast_grep(call, search)
        findings = search.run()
        for path in request.scope.paths:
            if os.path.isfile(call.environment.path(path)) and not language_of(path):
                findings.unread.append(Unread("UNREADABLE", path, "in no language that has symbols; use rf show"))
        read = partial(excerpts.read, search, search.request, job=Outliner)
        return respond(call, search, findings, order.arrange(findings.hits), None, read=read)
