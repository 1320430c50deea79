"""`rf log`: the commits that changed one symbol."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

from rf.core import flags, habits
from rf.core.findings import Unread
from rf.core.progress import TimeUp
from rf.core.request import Request
from rf.core.result import Json, Result
from rf.core.wording import counted
from rf.files.git.repository import Byline, GitError
from rf.output import changes, listing, notes, plain_changes, relations, rows
from rf.output.envelope import valid
from rf.output.respond import without_ast_grep
from rf.search.changes import edits
from rf.search.changes.lineage import Lineage, Step, Tracer
from rf.search.changes.project import PARTIAL, GitProject, NoRepository, location_of
from rf.search.display import from_commit
from rf.search.pipeline import searching
from rf.search.relations.lines import Lines
from rf.search.relations.session import Relations, relating
from rf.search.relations.targets import Target
from rf.symbols import has_parser
from rf.verbs.diff import PATCH
from rf.verbs.request import build, subjects
from rf.verbs.verb import AsTool, Call, Verb


@dataclass(eq=False)
class _Traced:
    heading: Json
    project: GitProject
    lineage: Lineage
    bylines: dict[str, Byline]


class _Entry(NamedTuple):
    traced: _Traced
    step: Step | None = None
    line: edits.PatchLine | None = None


def run(call: Call) -> Result:
    typed, request = call.args[0], build.from_flags(call, ())
    asked = typed, f"patch {call.has('patch')}"  # they make the request's id
    request = build.finish(call, request, request.query._replace(patterns=asked))
    if not has_parser():
        with searching(request, call.host) as search:
            return without_ast_grep(call.session, search)
    with relating(request, call.host) as found:
        named, unread = subjects.read(call, found, typed, wants_body=True), list[Unread]()
        targets = [target for target in named.targets if found.is_in_scope(target.path)]
        traced = [each for target in targets if (each := _trace(found, target, call.has("patch"), unread))]
        commits = listing.Listing(
            entries=[entry for each in traced for entry in _entries(each)],
            identity=lambda entry: f"{entry.traced.heading} {entry.step and entry.step.commit.id}",
            row=partial(_row, request),
            row_key=lambda entry: entry.traced,
            verdict=_verdict(targets, traced),
            clauses=notes.skipped(request),
            is_news=len(traced) != 1,
            unit="line" if call.has("patch") else "commit",
            warnings=named.warnings,
            unread=unread + ([] if targets else subjects.not_read(found, named)),
            timed_out=found.search.progress.timed_out,
        )
        return listing.page(call.session, request, commits)


def _trace(found: Relations, target: Target, with_patch: bool, unread: list[Unread]) -> _Traced | None:
    """Adds to `unread` why its history is missing, or partial."""
    request, progress = found.search.request, found.search.progress
    name, place = found.hit_of(target.path).name, os.path.realpath(target.path)
    if progress.timed_out:
        return None
    try:
        project = GitProject(request, location_of(request, os.path.dirname(place), name), progress)
    except NoRepository as absent:
        unread.append(absent.warning)
        return None
    tracer, bylines = Tracer(project, with_patch), {}
    try:
        if project.is_shallow:
            unread.append(
                Unread(PARTIAL, name, "This is a shallow clone; git fetch --unshallow gets the older commits")
            )
        tracer.trace(project.inside(place), target.name, target.line)
    except TimeUp:
        progress.timed_out = True
    except GitError as error:
        unread.append(project.failure(name, error))
    if steps := tracer.lineage.steps:
        project.git.deadline = float("inf")
        bylines = project.git.bylines([step.commit.id for step in steps])
    unread += project.unread
    return _Traced(relations.place(Lines(found), target), project, tracer.lineage, bylines)


def _entries(traced: _Traced) -> Iterator[_Entry]:
    """At least one."""
    for step in traced.lineage.steps:
        old, new = (found.numbered if found else [] for found in step.versions or (None, None))
        lines: Sequence[edits.PatchLine | None] = list(edits.patch(edits.edits(old, new), old, new))
        yield from (_Entry(traced, step, line) for line in lines or [None])
    if not traced.lineage.steps:
        yield _Entry(traced)


def _verdict(targets: list[Target], traced: list[_Traced]) -> str:
    if len(targets) > 1:
        return f"{len(targets)} definitions; to pick one, give FILE:LINE"
    if not targets:
        return "no definition was found"
    return counted(len(traced[0].lineage.steps), "commit") if traced else "no commit was found"


def _row(request: Request, entries: Sequence[_Entry]) -> Json:
    traced, hunks, commits = entries[0].traced, changes.Hunks(), []
    for step, group in groupby(entries, lambda entry: entry.step):
        if step:
            author, subject = (from_commit(each, request.lines.reveal) for each in traced.bylines[step.commit.id])
            hunks.masked |= subject.masked
            commit = rows.commit(step.commit.id, step.commit.time, author.text, subject.text) | _facts(traced, step)
            if step.versions:
                old, new = step.versions
                commit["hunks"] = hunks.of([entry.line for entry in group if entry.line], old and old.text, new.text)
            commits.append(commit)
    marks = {"uncommitted": traced.lineage.is_uncommitted, "masked": hunks.masked}
    return traced.heading | {"commits": commits} | {key: True for key, holds in marks.items() if holds}


def _facts(traced: _Traced, step: Step) -> Json:
    """What the commit did, and where, if that isn't the file of today."""
    told: Json = {"change": step.change}
    if step.path != traced.lineage.path:
        told["file"] = valid(traced.project.name_of(step.path))
    if step.old_name:
        told["old_name"] = step.old_name
    if step.old_path:
        told["old_file"] = valid(traced.project.name_of(step.old_path))
    return told


VERB = Verb(
    name="log",
    summary="Which commits changed this symbol, and who made them?",
    args=(subjects.SUBJECT,),
    flags=habits.with_opposites(
        PATCH,
        *flags.READING,
        *flags.SCOPE,
        *flags.PAGING,
        *(flag for flag in flags.ROWS if flag.name in ("skip", "threads")),
    ),
    examples=("rf log Crawler.crawl", "rf log app.py:120 -p"),
    related=("rf diff", "rf def", "rf content"),
    row=changes.LOG_ROW,
    run=run,
    plain=plain_changes.plain_log,
    unlike_content="It is for patterns and their lines, and rf log follows a symbol.",
    tool=AsTool(listed=("patch", "glob", "cursor"), brief=("patch",), advice="Use it in place of git log and blame."),
    warm=True,
)
