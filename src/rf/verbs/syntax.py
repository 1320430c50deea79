"""`rf syntax`: which files hold an ast-grep pattern."""

from functools import partial

from rf.answer import commands
from rf.answer.envelope import valid, warning
from rf.matchers.languages import LANGUAGES, NAMES
from rf.model.call import Call, Result
from rf.model.failure import Failure, closest, quoted
from rf.model.wording import counted
from rf.request import build as requests
from rf.search import hints
from rf.search.pipeline import Listing
from rf.workers.pool import Plan

REMEDY = "Give one complete expression or statement, with $A for a node and $$$A for several. For text, use rf content."


def run(call: Call) -> Result:
    pattern, *paths = call.args
    language = _language(call)
    request = requests.settle(call, paths, (pattern, language))
    with requests.pool_for(call) as pool:
        listing = Listing(call, request, pool)
        lines = _search(listing, pattern, language)
        return listing.answer(
            partial(commands.ast_grep, listing.on_disk, pattern, language, listing.vcs_folders), lines
        )


def _language(call: Call) -> str:
    typed = call.value("lang")
    if typed.lower() in NAMES:
        return NAMES[typed.lower()]
    near = closest(typed.lower(), NAMES)
    correction = requests.with_flag_value(call, typed, near and NAMES[near])
    remedy = f"Use one of: {', '.join(LANGUAGES)}."
    raise Failure("INVALID_INPUT", f"There is no language {quoted(typed)}.", remedy, correction)


def _search(listing: Listing, pattern: str, language: str) -> Plan | None:
    """Adds what it finds to the listing, and gives the job that reads the rows' lines."""
    try:
        from rf.matchers import syntax
    except ImportError:
        msg = "ast-grep is not installed, so nothing was searched. Run: pip install ast-grep-py"
        listing.warnings.append(warning("AST_GREP_ABSENT", msg, count=1))
        return None
    call, request, pool = listing.call, listing.request, listing.pool

    def bad_pattern(cause: str) -> Failure:
        return Failure("BAD_PATTERN", f"The pattern {quoted(pattern)} isn't {language}: {cause}.", REMEDY)

    def scan(text: str, widened: bool = False) -> Plan:
        scope = request.scope.widened() if widened else request.scope
        return Plan(syntax.SyntaxScanner, (scope, request.own, text, language, request.max_filesize))

    if cause := "it isn't UTF-8" if valid(pattern) != pattern else syntax.refusal(pattern, language):
        raise bad_pattern(cause)
    listing.found += pool.run(scan(pattern), listing.starts())
    rows = listing.arrange()
    if not rows.in_project and not pool.timed_out:
        # An error node proves little: ast-grep matches well with some, as with f($A) in Rust.
        alone, ended = syntax.parses(pattern, language), syntax.parses(pattern + ";", language)
        if not rows.hits and not alone and not ended:
            raise bad_pattern("it has a syntax error, and matches nothing")
        mends = ended and not alone and not syntax.refusal(pattern + ";", language)
        if mends and (hits := hints.try_scan(listing, rows, scan(pattern + ";"), listing.starts())):
            msg = f"The pattern matches {counted(len(hits), 'file')} with a ';' at its end."
            command = call.command(drop=("cursor",), args=[pattern + ";", *call.args[1:]])
            listing.warnings.append(warning("PATTERN_HINT", msg, (hit.path for hit in hits), command=command))
        listing.warnings += hints.for_scope(listing, rows, scan(pattern, widened=True))
    return Plan(syntax.SyntaxExcerpter, (listing.of_kind(syntax.Parsed), pattern, language, request.wanted))
