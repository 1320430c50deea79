"""`rf map`: what a project is, and where to start."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice

from rf.core import habits
from rf.core.environment import prefix_of
from rf.core.failure import Failure, quoted
from rf.core.findings import Unread
from rf.core.follow_up import FollowUp
from rf.core.request import Paging, Request
from rf.core.result import Json, Result
from rf.core.schemas import INTEGER, STRING, array, record
from rf.core.session import Session
from rf.core.wording import counted
from rf.output import plain_map
from rf.output.listing import Listing, page
from rf.output.rows import named
from rf.output.size import printed_size
from rf.search.discovery import folders, imports
from rf.search.discovery.entries import Entry
from rf.search.discovery.project_map import ProjectMap
from rf.search.discovery.survey import ManifestFile, SourceFile, survey
from rf.search.pipeline import searching
from rf.verbs.about import SCOPE_FLAGS
from rf.verbs.request import build
from rf.verbs.verb import Arg, AsTool, Call, Verb

MAP_BYTES = 4000
MOST_ROWS = {"manifest": 4, "entry": 4, "folder": 16, "core": 10}  # in the order of the answer
LANGUAGES = 5
SMALLEST_LANGUAGE = 0.01  # of the lines
GUIDES = 5
NAMES = 3  # of a core file, and chief files of a folder
NAME_CHARS = 60
PATH_BYTES = 200  # a row with a longer path would crowd out several others


def run(call: Call) -> Result:
    request = build.from_flags(call, call.args)
    request = build.finish(call, request, request.query)
    if not os.path.isdir(call.environment.path(path := request.scope.paths[0])):
        remedy = "Name a folder, or use rf outline for a file."
        raise Failure("INVALID_INPUT", f"{quoted(path)} is no folder.", remedy, FollowUp("outline"))
    with searching(request, call.host) as search:
        found = survey(search)
    project = ProjectMap(request, found)
    listing = Listing[Json](
        entries=_rows(project),
        identity=lambda row: row["role"] + row["file"],
        row=lambda same: same[0],
        verdict=_verdict(found.sources),
        is_news=not found.sources,
        meta=_meta(project),
        unread=[_clipped(each) for each in found.unread],
        timed_out=search.progress.timed_out,
    )
    return page(call.session, request, _cut_to_size(call.session, request, listing))


def _rows(project: ProjectMap) -> list[Json]:
    """The most telling first: each role keeps its share of any part that is taken from the start."""
    by_role: dict[str, Iterable[Json]] = {
        "manifest": map(_manifest, project.manifests),
        "entry": map(partial(_entry, project), project.entries()),
        "folder": map(partial(_folder, project), project.folders()),
        "core": map(partial(_core, project), project.core()),
    }
    placed = [
        (place / MOST_ROWS[role], row)
        for role, rows in by_role.items()
        for place, row in enumerate(islice(rows, MOST_ROWS[role]))
        if len(row["file"].encode()) <= PATH_BYTES + len(project.request.scope.paths[0])
    ]
    return [row for _, row in sorted(placed, key=lambda each: each[0])]


def _manifest(manifest: ManifestFile) -> Json:
    return named(manifest.hit.name) | {"role": "manifest", "commands": manifest.says.commands}


def _entry(project: ProjectMap, entry: Entry) -> Json:
    what = project.shown(entry.told_by, entry.what, NAME_CHARS) if entry.told_by else entry.what
    return named(entry.file.hit.name) | {"role": "entry", "what": what}


def _folder(project: ProjectMap, folder: folders.Subtree) -> Json:
    chief = _few(folder.chief(project.importance))
    size = {"files": len(folder.files), "lines": folder.lines}
    return named(prefix_of(project.request.scope.paths[0]) + folder.path) | {"role": "folder", **size, "chief": chief}


def _core(project: ProjectMap, file: SourceFile) -> Json:
    size = {"lines": file.lines}
    if file.language in imports.READERS:
        size["importers"] = project.importers(file)
    return named(file.hit.name) | {"role": "core", **size, "names": _few(project.names(file))}


def _few(names: Iterable[str]) -> list[str]:
    return [name for name in islice(names, NAMES) if len(name) <= NAME_CHARS]


def _languages(sources: list[SourceFile]) -> dict[str, int]:
    lines = folders.languages(sources)
    least = SMALLEST_LANGUAGE * sum(lines.values())
    return {name: count for name, count in islice(lines.items(), LANGUAGES) if count >= least}


def _verdict(sources: list[SourceFile]) -> str:
    return counted(len(sources), "source file") if sources else "there is no source code"


def _meta(project: ProjectMap) -> Json:
    found, description = project.survey, project.description()
    guides = sorted((guide.hit.name for guide in found.guides), key=lambda name: "readme" not in name.lower())
    meta = {"source_files": len(found.sources), "languages": _languages(found.sources), "guides": guides[:GUIDES]}
    return {"description": description, **meta} if description else meta


def _clipped(unread: Unread) -> Unread:
    return unread if len(unread.path) <= NAME_CHARS else unread._replace(path="..." + unread.path[-NAME_CHARS:])


def _cut_to_size(session: Session, request: Request, listing: Listing[Json]) -> Listing[Json]:
    """With the rows that fit, by role. JSON is the larger view, and so decides for both."""
    as_json, whole = replace(session, json=True), request._replace(paging=Paging(everything=True))
    rows = list(listing.entries)
    while rows and printed_size(as_json, request.id, page(as_json, whole, replace(listing, entries=rows))) > MAP_BYTES:
        rows.pop()
    by_role = {role: [row for row in rows if row["role"] == role] for role in MOST_ROWS}
    by_role["folder"].sort(key=lambda row: row["file"].split("/"))
    return replace(listing, entries=[row for each in by_role.values() for row in each])


VERB = Verb(
    name="map",
    summary="What is this project, and where do I start?",
    args=(Arg("path", "A folder; default: the current one.", required=False),),
    flags=habits.with_opposites(*SCOPE_FLAGS),
    examples=("rf map", "rf map packages/server"),
    related=("rf about", "rf outline"),
    row=record(
        {"file": STRING, "role": STRING},
        file_base64=STRING,
        commands=array(STRING),
        what=STRING,
        files=INTEGER,
        lines=INTEGER,
        chief=array(STRING),
        importers=INTEGER,
        names=array(STRING),
    ),
    run=run,
    plain=plain_map.draw,
    limits={"map_bytes": (MAP_BYTES, "Bytes of a map.")},
    unlike_content="It is for patterns and their lines, and rf map describes a folder.",
    tool=AsTool(listed=()),
    warm=True,
)
