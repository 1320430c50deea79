"""`rf diff`: which symbols changed, and whom that breaks."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from rf.core import flags, habits
from rf.core.digests import digest
from rf.core.findings import Unread
from rf.core.installing import command_for
from rf.core.progress import Progress, TimeUp
from rf.core.request import NO_LIMIT, Request
from rf.core.result import Json, Result
from rf.core.shapes import Flag
from rf.core.wording import counted
from rf.files.git.repository import GitError
from rf.files.git.versions import Listing
from rf.output import changes, cursor, envelope, listing, notes, plain_changes
from rf.output.changes import Part
from rf.search.changes import limits
from rf.search.changes.callers import LeftBehind, has_callers
from rf.search.changes.comparison import Comparison
from rf.search.changes.files import FileChange, changed_files
from rf.search.changes.project import NoRepository, git_failed
from rf.search.changes.revisions import ON_DISK, STAGED
from rf.search.history.paths import HistoryPaths
from rf.search.relations.session import relating
from rf.symbols import has_parser
from rf.verbs.request import build, revisions, subjects
from rf.verbs.request.paths import not_found
from rf.verbs.request.revisions import Compared
from rf.verbs.verb import PATHS, Arg, AsTool, Call, Verb

CALLER_BYTES = 320  # in JSON, a symbol lists one caller for each so many bytes of a page
SECONDS_TO_SHOW = 5  # to read the lines of the callers that are listed
PATCH = Flag("patch", "p", "Add the changed lines.")


def run(call: Call) -> Result:
    request = build.from_flags(call, ())
    progress = Progress(request.run.timeout, call.host.progress)
    try:
        compared = revisions.read(call, request, progress)
        asked = *call.args[:2], f"staged {call.has('staged')}", f"patch {call.has('patch')}"  # for the request's id
        request = request._replace(scope=request.scope._replace(paths=compared.paths))
        request = build.finish(call, request, request.query._replace(patterns=asked), may_be_gone=True)
        try:
            return _Diff(call, request, compared).page()
        except GitError as error:
            return nothing_compared(call, request, [compared.project.failure(".", error)])
    except NoRepository as absent:
        return nothing_compared(call, request, [absent.warning])
    except GitError as error:
        return nothing_compared(call, request, [git_failed(".", error)])
    except TimeUp:
        return nothing_compared(call, request, [])


def nothing_compared(call: Call, request: Request, unread: list[Unread]) -> Result:
    """Without a warning, it is because time ran out."""
    empty = listing.Listing[None](
        entries=(), row=lambda _: {}, verdict="nothing was compared", unread=unread, timed_out=not unread
    )
    return listing.page(call.session, request._replace(paging=request.paging._replace(cursor=None)), empty)


class _Diff:
    """Lists all the changed files, and reads those of one page."""

    def __init__(self, call: Call, request: Request, compared: Compared) -> None:
        self.call, self.request = call, request
        self.project, self.sides = project, sides = compared.project, compared.sides
        self.progress = project.progress
        old = project.committed(sides.old) if sides.old else {}
        new = self._new_side()
        self.stored = None if sides.new == ON_DISK else new
        self.comparison = Comparison(project, changed_files(project, old, new))
        self.rows = self._in_scope(compared, [*old, *new])
        self.snapshot = digest(os.fsencode(repr(self.comparison.changes)))
        self.is_unbounded = request.paging.everything or request.paging.limit is not None
        self.unread: list[Unread] = []
        self.left_aliases = False
        self.passed_over = 0

    def _new_side(self) -> Listing:
        if self.sides.new == ON_DISK:
            return self.project.on_disk(with_ignored=self.request.scope.no_ignore)
        return self.project.staged() if self.sides.new == STAGED else self.project.committed(self.sides.new)

    def _in_scope(self, compared: Compared, known: list[str]) -> list[tuple[str, FileChange]]:
        """Each with the name that its row has."""
        for root, path in zip(compared.roots, compared.paths, strict=True):
            is_there = os.path.lexists(self.request.environment.path(path))
            if not is_there and not any(f"{each}/".startswith(f"{root.inside}/") for each in known):
                raise not_found(self.call, path)
        paths, rows = HistoryPaths(self.request), []
        for change in self.comparison.changes:
            place = paths.place(compared.roots, change.path)
            if place and not paths.is_skipped(place):
                rows.append((place.name or self.project.name_of(change.path), change))
            elif change.status == "renamed" and paths.place(compared.roots, change.old_path):
                rows.append((self.project.name_of(change.path), change))
        return rows

    def page(self) -> Result:
        start = cursor.start_of(self.request)
        if start.snapshot not in (None, self.snapshot):
            raise cursor.conflict()
        parts, beyond = self._parts(start)
        # Callers only make a page longer, so they are sought for no more symbols than fit without them.
        room = listing.capacity(self.call.session, self.request, self._listing(parts, beyond, None))
        callers, answered = self._callers(parts[:room])
        if answered < len(parts):
            parts, beyond = parts[:answered], _place_of(parts[answered])
        result = listing.page(self.call.session, self.request, self._listing(parts, beyond, callers))
        return _with_callers_told(self.call, result)

    def _listing(
        self, parts: list[Part], beyond: cursor.Place | None, callers: changes.Callers | None
    ) -> listing.Listing[Part]:
        rows = changes.DiffRows(self.project, callers, self._most_callers())
        return listing.Listing(
            entries=parts,
            row=lambda parts: rows.row(self.rows[parts[0].row][0], parts),
            row_key=lambda part: part.row,
            stretch=listing.Stretch(self.snapshot, len(self.rows), _place_of, beyond),
            verdict=f"{counted(len(self.rows), 'file')} changed" if self.rows else "no changes",
            clauses=self._clauses(),
            is_news=False,
            unit="file",
            meta={"old": self.sides.old, "new": self.sides.new, "matched_files": len(self.rows)},
            warnings=self._warnings(),
            unread=self.project.unread + self.unread,
            timed_out=self.progress.timed_out,
        )

    def _parts(self, start: cursor.Place) -> tuple[list[Part], cursor.Place | None]:
        """More than a page can hold, if there are so many, and the place of the one that follows them."""
        paging = self.request.paging
        end = min(len(self.rows), start.row + (paging.limit or (NO_LIMIT if paging.everything else limits.PAGE_FILES)))
        try:
            self.comparison.compare([change for _, change in self.rows[start.row : end]])
        except TimeUp:
            self.progress.timed_out = True
        most = NO_LIMIT if self.is_unbounded else paging.max_bytes // 2
        parts = list(islice(self._all_parts(start.row, end), start.entry, start.entry + most + 2))
        if len(parts) > most + 1:
            return parts[:-1], _place_of(parts[-1])
        return parts, cursor.Place(end) if end < len(self.rows) else None

    def _all_parts(self, first: int, end: int) -> Iterator[Part]:
        self.progress.allow(1)  # for the files that were read, even if time is up
        for row in range(first, end):
            file = self.comparison.files.get(self.rows[row][1].path)
            if file is None or self.progress.is_past_deadline:
                self.progress.timed_out = True
                return
            yield from changes.parts_of(row, file, self.call.has("patch"))

    def _callers(self, parts: Sequence[Part]) -> tuple[changes.Callers | None, int]:
        """And how many of the parts that covers."""
        places = {
            part.difference: at
            for at, part in enumerate(parts)
            if part.is_first and part.difference and part.difference.node.parent and has_callers(part.difference)
        }
        asked = list(places)
        if not asked or self.progress.timed_out:
            return None, len(parts)
        count = len(asked) if self.is_unbounded else limits.PAGE_LOOKUPS
        asked, put_off = asked[:count], asked[count:]
        with relating(self._whole_project(), self.call.host, self.progress) as relations:
            try:
                finder = LeftBehind(relations, self.comparison, self.stored, asked)
                asked = finder.worth_asking(asked)
                count = len(asked) if self.is_unbounded else finder.within_a_page(asked)
                found = finder.of(asked[:count]) if self.is_unbounded else finder.in_good_time(asked[:count])
                put_off, self.passed_over = asked[len(found) :] + put_off, len(finder.passed_over)
                callers = changes.Callers(found, cache(finder.shown))
            except TimeUp:
                self.progress.timed_out = True
            self.unread, self.left_aliases = subjects.not_read(relations), relations.uses.left_aliases
        if self.progress.timed_out:  # too few callers would pass for all
            return None, len(parts)
        self.progress.allow(SECONDS_TO_SHOW)
        return callers, places[put_off[0]] if put_off else len(parts)

    def _whole_project(self) -> Request:
        """PATH, -g and -t choose the rows, and never the callers."""
        scope = self.request.scope._replace(globs=(), caseless_globs=(), types=(), max_depth=None)
        return self.request._replace(
            scope=scope._replace(paths=(self.request.environment.relative(self.project.folder),))
        )

    def _most_callers(self) -> int | None:
        paging = self.request.paging
        if paging.everything:
            return paging.ceiling // CALLER_BYTES if paging.ceiling else NO_LIMIT
        return max(1, paging.max_bytes // CALLER_BYTES) if self.call.session.json else None

    def _clauses(self) -> list[str]:
        """A caller in a subfolder may not know that the rest of the repository is left out."""
        here = self.project.inside(self.request.environment.folder) + "/"
        is_unasked = self.request.scope.paths == (".",) and "." not in self.call.args and here != "./"
        others = sum(not change.path.startswith(here) for change in self.comparison.changes) if is_unasked else 0
        clauses = [f"{counted(others, 'file')} changed outside this folder"] if others else []
        if self.passed_over:
            clauses.append(f"callers were not sought for {counted(self.passed_over, 'local method')} of a common name")
        return clauses + notes.skipped(self.request)

    def _warnings(self) -> list[Json]:
        messages = {
            f"Moved symbols were looked for in {limits.MOVE_FILES} files, and not in more.": self.comparison.left_moves,
            "A chain of aliases was too long to follow, so callers may be missing.": self.left_aliases,
        }
        warnings = [envelope.warning("LIMIT_REACHED", message, count=1) for message, holds in messages.items() if holds]
        if not has_parser():
            message = f"ast-grep is not installed, so lines were only counted. Run: {command_for('ast-grep-py')}"
            warnings.append(envelope.warning("AST_GREP_ABSENT", message, count=1))
        return warnings


def _place_of(part: Part) -> cursor.Place:
    return cursor.Place(part.row, part.number)


def _with_callers_told(call: Call, result: Result) -> Result:
    """Below an answer that needs no other summary: that no caller is left, or how to see them all."""
    symbols = [symbol for row in result.data or () for symbol in row["symbols"] if "callers" in symbol]
    if not result.view or not result.view.silent or not symbols or call.has("cursor"):
        return result
    if any("more_callers" in symbol and "compatible" not in symbol for symbol in symbols):
        summary = f"{call.session.wording.spell('all')} lists every caller."
    elif any(symbol["callers"] or "more_callers" in symbol for symbol in symbols):
        return result
    else:
        summary = "No caller is left behind."
    return result._replace(view=result.view._replace(summary=summary, silent=False, is_news=True))


VERB = Verb(
    name="diff",
    summary="Which symbols changed, and which callers does that leave behind?",
    args=(Arg("rev", "REV, A..B, A...B or REV^!; default: uncommitted.", required=False), PATHS),
    flags=habits.with_opposites(
        Flag("staged", "", "Compare the index, and not the working tree.", aliases=("--cached",)),
        PATCH,
        *flags.READING,
        *flags.SCOPE,
        *flags.PAGING,
        *(flag for flag in flags.ROWS if flag.name in ("skip", "threads")),
    ),
    examples=("rf diff", "rf diff main...HEAD src -p"),
    related=("rf log", "rf refs", "rf show"),
    row=changes.DIFF_ROW,
    limits={
        "compared_bytes": (limits.COMPARED_BYTES, "Bytes of a file that diff compares; a larger one is only listed."),
        "compared_symbols_bytes": (limits.PARSED_BYTES, "In a larger one it counts the lines, and names no symbol."),
        "aligned_lines": (limits.ALIGNED_LINES, "In a longer changed passage, a new order of lines isn't counted."),
        "move_files": (limits.MOVE_FILES, "Files beyond a page's own that diff parses to find moved symbols."),
    },
    run=run,
    plain=plain_changes.plain_diff,
    unlike_content="It is for patterns and their lines, and rf diff compares versions.",
    tool=AsTool(
        listed=("staged", "patch", "glob", "cursor"),
        brief=("staged", "patch"),
        advice="Use it after an edit.",
    ),
    warm=True,
)
