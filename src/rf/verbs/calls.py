"""`rf calls`: what a function calls, and by which chain it reaches another."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from rf.core import flags, habits
from rf.core.follow_up import FollowUp
from rf.core.result import Json, Result
from rf.core.schemas import INTEGER, STRING, file_row, hidden_by, with_matches
from rf.core.shapes import Flag
from rf.core.wording import counted
from rf.output import envelope, listing, notes, relations
from rf.output.respond import without_ast_grep
from rf.search.pipeline import searching
from rf.search.relations import limits
from rf.search.relations.chains import Step, Walked, Walker, body_of, site_of
from rf.search.relations.lines import Lines
from rf.search.relations.session import Relations, relating
from rf.search.relations.targets import Target
from rf.symbols import has_parser
from rf.verbs.request import build, subjects
from rf.verbs.verb import AsTool, Call, Verb

DEPTH = 2
FEW_CALLEES = 4  # of one call, that the plain view shows
BODIES_SHOWN = 6  # of a tree, by the command that follows it


class _Entry(NamedTuple):
    step: Step
    others: int = 0  # further callees of the same call, which the plain view leaves out


def run(call: Call) -> Result:
    typed, goal, depth = call.args[0], call.value("to"), call.value("depth")
    request = build.from_flags(call, ())
    asked = typed, f"to {goal}", f"depth {depth}"  # they make the request's id
    request = build.finish(call, request, request.query._replace(patterns=asked))
    if not has_parser():
        with searching(request, call.host) as search:
            return without_ast_grep(call.session, search)
    with relating(request, call.host) as found:
        roots = subjects.read(call, found, typed, wants_body=True)
        goals = subjects.Subjects() if goal is None else subjects.read(call, found, goal, "to", wants_body=True)
        if goal is None:
            walked = Walker(found).tree(roots.targets, depth or DEPTH)
        else:
            walked = Walker(found).chains(roots.targets if goals.targets else [], goals.targets, depth)
        is_folded = not call.session.json and not call.has("all")
        entries, lines = _folded(walked.steps) if is_folded else list(map(_Entry, walked.steps)), Lines(found)
        listed = Counter(entry.step.target for entry in entries)
        meta = {
            "targets": [relations.place(lines, target) for target in roots.targets],
            "listed": [listed[index] for index in range(len(roots.targets))],
            "visited": walked.visited,
        }
        if goal is not None:
            meta |= {"to": [relations.place(lines, target) for target in goals.targets], "reached": bool(walked.chain)}
        calls = listing.Listing(
            entries=entries,
            identity=partial(_identity, found),
            row=partial(_row, lines),
            row_key=lambda entry: (entry.step.target, entry.step.call.caller.path),
            verdict=_verdict(call, found, walked, roots.targets, goals.targets),
            clauses=_clauses(walked, roots.targets, goals.targets) + notes.skipped(request),
            is_news=not walked.steps,
            unit="call",
            meta=meta,
            warnings=roots.warnings + goals.warnings + _limits_reached(walked),
            commands=_show(found, walked.chain or _first_functions(walked.steps)),
            unread=subjects.not_read(found, roots, goals),
            timed_out=found.search.progress.timed_out,
        )
        return listing.page(call.session, request, calls)


def _folded(steps: list[Step]) -> list[_Entry]:
    """Each callee once for a caller, and a few of a call's many. A step with others below it always stays."""
    sites = Counter(_site(step) for step in steps)
    kept: list[Step] = []
    shown: Counter[object] = Counter()
    seen = set()
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        pair = step.target, body_of(step.call.caller), body_of(step.call.callee)
        has_callees = following is not None and following.depth > step.depth
        if pair in seen and not has_callees:
            sites[_site(step)] -= 1
        elif has_callees or shown[_site(step)] < FEW_CALLEES:
            kept.append(step)
            shown[_site(step)] += 1
        seen.add(pair)
    last = {_site(step): step for step in kept}
    others = {id(step): sites[site] - shown[site] for site, step in last.items()}
    return [_Entry(step, others.get(id(step), 0)) for step in kept]


def _identity(found: Relations, entry: _Entry) -> str:
    call = entry.step.call
    return f"{found.hit_of(call.caller.path).name}:{call.line} {call.callee.name} {entry.step.depth}"


def _site(step: Step) -> object:
    return step.target, site_of(step.call)


def _row(lines: Lines, entries: Sequence[_Entry]) -> Json:
    matches, first = [], entries[0].step
    for (_, call, depth), others in entries:
        keys = {
            "symbol": lines.name(call.caller),
            "role": "read" if call.how == "passed" else "call",
            "certainty": "certain" if call.is_certain else "possible",
            "via": call.via,
            "depth": depth,
            "callee": relations.place(lines, call.callee),
            "others": others,
        }
        matches.append((call.line, lines.text(call.caller.path, call.line, call.start, call.end), keys))
    return relations.row(lines, first.call.caller.path, matches) | {"target": first.target}


def _verdict(call: Call, found: Relations, walked: Walked, roots: list[Target], goals: list[Target]) -> str:
    if not roots:
        return "no definition was found"
    if not call.has("to"):
        count = len({_site(step) for step in walked.steps})
        return f"{counted(count, 'call')} within the project" if count else "no call within the project"
    if not goals:
        return f"no definition was found for {call.session.wording.spell('to')}"
    if walked.chain:
        return f"reached in {counted(len(walked.chain) - 1, 'call')}"
    visited = counted(walked.visited, "function")
    if walked.at_limit or found.search.progress.timed_out:
        return f"not reached from the first {visited}"
    if found.is_narrowed:
        return "not reached within the scope"
    if top := found.folder_above:
        return f"not reached within this folder, whose repository starts at {top}"
    if walked.at_depth:
        return f"not reached within {counted(call.value('depth'), 'call')}"
    return f"no chain: all calls of {visited} were followed, but not what a library or a name in a string calls back"


def _clauses(walked: Walked, roots: list[Target], goals: list[Target]) -> list[str]:
    clauses = [f"{len(roots)} definitions; to pick one, give FILE:LINE"] if len(roots) > 1 else []
    if not walked.steps and any(root.is_type for root in roots):
        clauses.append("of a type, only its own constructor is read")
    if not walked.steps and any(not goal.is_function and not goal.is_type for goal in goals):
        clauses.append("the goal is no function, and rf refs finds who reads it")
    if walked.unknown:
        clauses.append(f"left out {counted(walked.unknown, 'call')} of a common name on an unknown receiver")
    if walked.not_followed:
        clauses.append(f"{counted(walked.not_followed, 'implementation')} not followed")
    return clauses


def _limits_reached(walked: Walked) -> list[Json]:
    if not walked.at_limit:
        return []
    message = f"Only {limits.MOST_VISITED} functions are visited. Start further down, or go up with rf refs --depth."
    return [envelope.warning("LIMIT_REACHED", message, count=1)]


def _first_functions(steps: list[Step]) -> list[Target]:
    """Of a tree: its root, and the first that it surely calls."""
    first = next((list(each) for _, each in groupby(steps, lambda step: step.target)), [])
    callees = [step.call.callee for step in first if step.depth == 1 and step.call.is_certain]
    return list(dict.fromkeys([step.call.caller for step in first[:1]] + callees))[:BODIES_SHOWN]


def _show(found: Relations, functions: list[Target]) -> list[FollowUp]:
    places = dict.fromkeys(f"{found.hit_of(each.path).name}:{each.line}" for each in functions)
    return [FollowUp("show", keep=(), args=list(places))] if places else []


VERB = Verb(
    name="calls",
    summary="What does this function call, and how does it reach that one?",
    args=(subjects.SUBJECT,),
    flags=habits.with_opposites(
        Flag("depth", "", f"Levels of callees; default {DEPTH}, or any with --to.", "integer", "N", minimum=1),
        Flag("to", "", "Only the shortest chains that reach this.", "text", "NAME"),
        *flags.READING,
        *flags.SCOPE,
        *flags.PAGING,
        *(flag for flag in flags.ROWS if flag.name in ("skip", "threads")),
    ),
    examples=("rf calls Crawler.crawl", "rf calls app.py:main --to Cart.total"),
    related=("rf refs", "rf show", "rf def"),
    row=file_row(
        hidden_by("ignore", "encoding"),
        target=INTEGER,
        **with_matches(certainty=STRING, via=STRING, depth=INTEGER, callee=relations.PLACE),
    ),
    limits={"functions_visited": (limits.MOST_VISITED, "Functions whose calls are followed in rf calls.")},
    run=run,
    plain=relations.plain_calls,
    unlike_content="It is for patterns and their lines, and rf calls follows a function.",
    tool=AsTool(listed=("depth", "to", "glob", "cursor"), advice="Use it to trace a feature."),
    warm=True,
    scans=True,
)
