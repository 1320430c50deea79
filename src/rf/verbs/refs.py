"""`rf refs`: who uses a symbol."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from rf.core import flags, habits
from rf.core.result import Json, Result
from rf.core.schemas import INTEGER, STRING, file_row, hidden_by, with_matches
from rf.core.shapes import Flag
from rf.core.wording import counted, series
from rf.output import envelope, listing, notes, relations, rows
from rf.output.respond import without_ast_grep
from rf.search.pipeline import searching
from rf.search.relations import callers, limits, unseen
from rf.search.relations.callers import Reference, References
from rf.search.relations.judge import Use
from rf.search.relations.lines import Lines
from rf.search.relations.session import Relations, relating
from rf.search.relations.targets import Target
from rf.symbols import has_parser
from rf.symbols.languages import language_of
from rf.verbs.request import build, subjects
from rf.verbs.verb import PATHS, AsTool, Call, Verb

FEW_POSSIBLE = 5  # that the plain view shows of one definition
FEW_OF_SEVERAL = 5  # certain uses that it shows of each, where a name has several
MANY_OF_SEVERAL = 40  # up to this many in all, it shows every one


def run(call: Call) -> Result:
    typed, depth = call.args[0], call.value("depth", 1)
    request = build.from_flags(call, call.paths)
    asked = typed, f"depth {depth}", f"possible {call.has('possible')}"  # they make the request's id
    request = build.finish(call, request, request.query._replace(patterns=asked))
    if call.session.piped:  # a program must get every file
        request = request._replace(paging=request.paging._replace(everything=True))
    if not has_parser():
        with searching(request, call.host) as search:
            return without_ast_grep(call.session, search)
    with relating(request, call.host) as found:
        named = subjects.read(call, found, typed)
        references = callers.references(found.uses, named.targets, depth)
        answer, lines = _Answer(call, found, references, named.targets), Lines(found)
        uses = listing.Listing(
            entries=answer.entries,
            identity=lambda each: f"{each.target} {found.hit_of(each.use.path).name}:{each.use.line}",
            row=partial(_file_row if request.rows.files_only else _row, lines),
            row_key=answer.row_key,
            verdict=answer.verdict(),
            clauses=answer.clauses(),
            unit="use",
            meta={"targets": [relations.place(lines, target) for target in named.targets], **answer.counts()},
            warnings=named.warnings + _limits_reached(found, references),
            unread=subjects.not_read(found, named),
            timed_out=found.search.progress.timed_out,
        )
        return answer.shortened(listing.page(call.session, request, uses))


class _Answer:
    """JSON has every use, with one row a file. The plain view has the certain ones first, and folds what is many."""

    def __init__(self, call: Call, found: Relations, references: References, targets: list[Target]) -> None:
        self.call, self.found, self.references, self.targets = call, found, references, targets
        self.is_plain = not call.session.json
        self.folded: Counter[str] = Counter()
        self.direct = Counter((each.target, each.is_certain) for each in references.found if each.depth == 1)
        in_all = sum(each.is_certain and each.use.verdict.role != "import" for each in references.found)
        self.most_certain = FEW_OF_SEVERAL if in_all > MANY_OF_SEVERAL else MANY_OF_SEVERAL
        self.unseen = [self._unseen_user(index) for index in range(len(targets))]
        ranked = sorted(references.found, key=self._rank)
        if call.has("files-with-matches"):
            self.entries = list({each.use.path: each for each in ranked}.values())
        elif not self.is_plain:
            self.entries = self._by_file(ranked)
        elif call.has("all"):
            self.entries = ranked
        else:
            by_target = [list(each) for _, each in groupby(ranked, lambda each: each.target)]
            self.entries = [kept for each in by_target for kept in self._fold(each)]

    def _unseen_user(self, index: int) -> str:
        if self.direct[index, True]:
            return ""
        target, is_unused = self.targets[index], not self.direct[index, False]
        in_other_code = unseen.by_other_code(self.found, target) if is_unused else ""
        return in_other_code or unseen.by_convention(self.found, target)

    def _by_file(self, ranked: list[Reference]) -> list[Reference]:
        """A file stands where its best use does."""
        rows: dict[object, list[Reference]] = {}
        for each in ranked:
            rows.setdefault(self.row_key(each), []).append(each)
        return [each for row in rows.values() for each in sorted(row, key=lambda each: (each.use.line, each.depth))]

    def row_key(self, reference: Reference) -> tuple[object, ...]:
        section = (reference.depth, reference.is_certain) if self.is_plain else ()
        return reference.target, reference.use.path, *section

    def _rank(self, reference: Reference) -> tuple[object, ...]:
        use, hit = reference.use, self.found.hit_of(reference.use.path)
        target = self.targets[reference.target]
        doubt = () if reference.is_certain else _doubt(use, target)
        worth = hit.owner != "project", doubt, hit.kind, use.path != target.path
        return reference.target, not reference.is_certain, reference.depth, worth, os.fsencode(hit.name), use.line

    def _fold(self, ranked: list[Reference]) -> list[Reference]:
        """Of one target. Imports are shown only where nothing else is."""
        imports = [each for each in ranked if each.is_certain and each.use.verdict.role == "import"]
        certain = [each for each in ranked if each.is_certain and each.use.verdict.role != "import"]
        possible = [each for each in ranked if not each.is_certain]
        if certain:
            self.folded["import"] += len(imports)
        kept = certain or imports
        few = len(possible) if self.call.has("possible") else FEW_POSSIBLE
        if len(self.targets) > 1 and not self.call.has("possible"):
            self.folded["certain"] += len(kept[self.most_certain :])
            kept, few = kept[: self.most_certain], 0 if kept else 1
        self.folded["possible"] += len(possible[few:])
        return kept + possible[:few]

    def counts(self) -> Json:
        references, listed = self.references, Counter(each.target for each in self.entries)
        return {
            "uses": [self._uses_of(at) for at in range(len(self.targets))],
            "listed": [listed[at] for at in range(len(self.targets))],
            "left_out": {
                "namesakes": references.namesakes,
                "comments": references.comments,
                "strings": references.strings,
            },
        }

    def _uses_of(self, index: int) -> Json:
        counts: Json = {"certain": self.direct[index, True], "possible": self.direct[index, False]}
        return counts | {"unseen": self.unseen[index]} if self.unseen[index] else counts

    def verdict(self) -> str:
        if len(self.targets) != 1:
            pick = "; to pick one, give FILE:LINE"
            return counted(len(self.targets), "definition") + pick if self.targets else "no definition was found"
        certain, possible = self.direct[0, True], self.direct[0, False]
        if possible:
            return f"{counted(certain, 'certain use') if certain else 'no certain use'}, {possible} possible"
        if certain:
            return counted(certain, "use")
        return "no uses within the scope" if self.found.is_narrowed else "no uses"

    def clauses(self) -> list[str]:
        references, folded, spell = self.references, self.folded, self.call.session.wording.spell
        clauses = [f"{folded['possible']} more possible ({spell('possible')})"] if folded["possible"] else []
        if len(self.targets) == 1 and self.unseen[0]:
            clauses.append(self.unseen[0])
        if self.targets and (top := self.found.folder_above):
            clauses.append(f"searched only this folder, and not its repository ({top})")
        clauses += notes.skipped(self.found.search.request)
        if references.further_possible:
            clauses.append(f"{counted(references.further_possible, 'possible caller')} further up not followed")
        counts = {
            "certain use": folded["certain"],
            "import": folded["import"],
            "namesake": references.namesakes,
            "comment": references.comments,
            "string": references.strings,
        }
        left_out = [counted(count, name) for name, count in counts.items() if count]
        return clauses + ([f"left out {series(left_out)}"] if left_out else [])

    def shortened(self, result: Result) -> Result:
        """Where one page has one symbol's uses, they are there to be counted."""
        meta, view, clauses = result.meta or {}, result.view, self.clauses()
        is_whole = meta["complete"] and not meta["pagination"]["has_more"] and len(self.targets) == 1 and self.entries
        if not view or not is_whole:
            return result
        summary = notes.sentence(clauses[0], [], clauses[1:]) if clauses else view.summary
        return result._replace(view=view._replace(summary=summary, is_news=bool(clauses), silent=not clauses))


def _doubt(use: Use, target: Target) -> tuple[bool, ...]:
    """Nine in ten possible uses of a method are noise. These tests tell which, the most telling first."""
    is_far = not use.is_near and not use.verdict.via
    is_in_another_language = language_of(use.path) != language_of(target.path)
    return is_far, not use.verdict.via, is_in_another_language, use.verdict.in_string or not use.around


def _row(lines: Lines, references: Sequence[Reference]) -> Json:
    matches = []
    for reference in references:
        use, verdict = reference.use, reference.use.verdict
        keys = {
            "symbol": use.around and lines.name(use.around),
            "role": verdict.role,
            "certainty": verdict.standing,
            "via": verdict.via,
            "depth": reference.depth,
            "callee": reference.callee and relations.place(lines, reference.callee),
        }
        matches.append((use.line, lines.text(use.path, use.line, use.start, use.end), keys))
    return relations.row(lines, references[0].use.path, matches) | {"target": references[0].target}


def _file_row(lines: Lines, references: Sequence[Reference]) -> Json:
    return rows.heading(lines.relations.hit_of(references[0].use.path))


def _limits_reached(found: Relations, references: References) -> list[Json]:
    messages = []
    if found.uses.left_aliases:
        messages.append(f"Aliases were followed {limits.ALIAS_ROUNDS} steps, and go on.")
    if left := references.left_callers:
        messages.append(f"The callers of {limits.MOST_CALLERS} functions were looked for, but not of {left} more.")
    return [envelope.warning("LIMIT_REACHED", message, count=1) for message in messages]


VERB = Verb(
    name="refs",
    summary="Who uses this symbol, and not a namesake?",
    args=(subjects.SUBJECT, PATHS),
    flags=habits.with_opposites(
        Flag("depth", "", "Go on to the callers of callers, N levels.", "integer", "N", minimum=1),
        Flag("possible", "", "List every possible use."),
        *flags.READING,
        *flags.SCOPE,
        *flags.PAGING,
        *(flag for flag in flags.ROWS if flag.name in ("skip", "files-with-matches", "null", "threads")),
    ),
    examples=("rf refs Crawler.crawl", "rf refs app.py:120 src --depth 2"),
    related=("rf calls", "rf def", "rf content"),
    row=file_row(
        hidden_by("ignore", "encoding"),
        target=INTEGER,
        **with_matches(certainty=STRING, via=STRING, depth=INTEGER, callee=relations.PLACE),
    ),
    limits={
        "definitions_answered": (limits.MOST_TARGETS, "Definitions of one name in refs and calls."),
        "callers_followed": (limits.MOST_CALLERS, "Functions whose callers refs --depth looks for."),
        "alias_steps": (limits.ALIAS_ROUNDS, "Aliases of aliases that refs follows."),
        "resolved_bytes": (limits.RESOLVED_BYTES, "In a larger file, uses are only possible."),
    },
    run=run,
    plain=relations.plain_uses,
    unlike_content="It is for patterns and their lines, and rf refs looks up a symbol.",
    tool=AsTool(
        listed=("depth", "possible", "type", "glob", "cursor"), advice="Use it in place of a search for the name."
    ),
    warm=True,
    scans=True,
)
