"""`rf outline`: the symbols of files."""

import os
from functools import partial

from rf.answer.respond import respond, without_ast_grep
from rf.excerpts import excerpts
from rf.excerpts.outlines import Outliner
from rf.matchers.names import name_query
from rf.matchers.pattern import escape
from rf.model.call import Call, Result
from rf.model.findings import Unread
from rf.request import build
from rf.search import order
from rf.search.pipeline import searching
from rf.symbols import has_parser
from rf.symbols.languages import LANGUAGES, language_of


def run(call: Call) -> Result:
    request = build.from_flags(call, call.args)
    request = request._replace(rows=request.rows._replace(shape="outline"))
    extensions = "|".join(escape(each) for language in LANGUAGES for each in language.extensions.split())
    query = name_query(request.query._replace(case="sensitive"), rf".\.(?i:{extensions})\z", "")
    with searching(build.finish(call, request, query), call.host) as search:
        if not has_parser():
            return without_ast_grep(call, search)
        findings = search.run()
        for path in request.scope.paths:
            if os.path.isfile(call.environment.path(path)) and not language_of(path):
                findings.unread.append(Unread("UNREADABLE", path, "in no language that has symbols; use rf show"))
        read = partial(excerpts.read, search, search.request, job=Outliner)
        return respond(call, search, findings, order.arrange(findings.hits), None, read=read)
