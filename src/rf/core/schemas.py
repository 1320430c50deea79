"""JSON Schemas of the envelope, and of one element of each verb's `data`. All are open to new keys."""

from typing import Any

from rf.core.filters import FILTERS

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"
STRING: Schema = {"type": "string"}
INTEGER: Schema = {"type": "integer"}
BOOLEAN: Schema = {"type": "boolean"}
OBJECT: Schema = {"type": "object"}
HASH: Schema = {"type": "string", "pattern": "^[0-9a-f]{16}$"}


def nullable(schema: Schema) -> Schema:
    return schema | {"type": [schema["type"], "null"]}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def record(required: dict[str, Schema], **optional: Schema) -> Schema:
    return {"type": "object", "required": list(required), "properties": required | optional}


PAGINATION = record(
    {
        "returned": INTEGER,
        "total": INTEGER,
        "has_more": BOOLEAN,
        "lines_omitted": INTEGER,
        "cursor": nullable(STRING),
        "next_command": nullable(STRING),
        "snapshot_hash": HASH,
    }
)
META = record(
    {
        "verb": nullable(STRING),
        "contract_version": INTEGER,
        "request_id": HASH,
        "data_hash": HASH,
        "ts_iso": nullable(STRING),
        "headline": STRING,
    },
    complete=BOOLEAN,
    matched_files=INTEGER,
    default_files=INTEGER,
    recovered_files=INTEGER,
    pagination=PAGINATION,
    by_folder=OBJECT,
    counts=OBJECT,
    stats=OBJECT,
    help=STRING,
)
ERROR = record(
    {"code": STRING, "message": STRING, "remediation": STRING, "did_you_mean": nullable(STRING), "exit_code": INTEGER}
)
WARNING = record(
    {"code": STRING, "msg": STRING, "count": INTEGER, "files": array(STRING)},
    command=STRING,
    matches=array(OBJECT),
    named=BOOLEAN,
)
ENVELOPE = record(
    {
        "ok": BOOLEAN,
        "tool_version": STRING,
        "meta": META,
        "errors": array(ERROR),
        "warnings": array(WARNING),
        "commands": array(STRING),
        "data": nullable(array(OBJECT)),
    }
)


def _hidden_by(*filters: str) -> Schema:
    types = {"line": INTEGER, "removed_in": nullable(STRING)}
    keys = {key: types.get(key, STRING) for name in filters for key in FILTERS[name].keys}
    return array(record({"filter": STRING}, **keys))


def _row(hidden_by: Schema, **optional: Schema) -> Schema:
    return record(
        {"file": STRING, "surfaced_by": STRING, "hidden_by": hidden_by},
        file_base64=STRING,
        third_party=BOOLEAN,
        **optional,
    )


def _symbols(**optional: Schema) -> dict[str, Schema]:
    symbol = record({"name": STRING, "kind": STRING, "line": INTEGER, "end_line": INTEGER}, **optional)
    return {"symbols": array(symbol), "masked": BOOLEAN, "continued": BOOLEAN}


_BODY = {"body": array(STRING), "body_line": INTEGER, "cut": BOOLEAN}


def _lines(**optional: Schema) -> dict[str, Schema]:
    match = record(
        {"line": INTEGER, "column": INTEGER, "text": STRING},
        member=STRING,
        clipped=BOOLEAN,
        text_column=INTEGER,
        symbol=STRING,
        role=STRING,
        **optional,
    )
    return {"count": INTEGER, "matches": array(match), **_symbols(**_BODY)}


_CHECK = record({"id": STRING, "status": STRING, "label": STRING, "detail": STRING})
_WATCHER = record({"folder": STRING, "pid": INTEGER, "state": STRING}, files=INTEGER, indexed_files=INTEGER)
OUTPUTS: dict[str, Schema] = {
    "content": _row(_hidden_by(*FILTERS), occurrences=INTEGER, **_lines(before=array(STRING), after=array(STRING))),
    "syntax": _row(_hidden_by("ignore"), **_lines(end_line=INTEGER)),
    "def": _row(_hidden_by("ignore"), **_symbols(signature=STRING, **_BODY)),
    "outline": _row(_hidden_by("ignore"), **_symbols(signature=STRING), unparsed=STRING),
    "show": _row(
        _hidden_by(),
        line=INTEGER,
        lines=array(STRING),
        member=STRING,
        **dict.fromkeys(("masked", "continued", "cut", "clipped"), BOOLEAN),
    ),
    "files": _row(_hidden_by("ignore")),
    "why": record(
        {
            "file": STRING,
            "listed": BOOLEAN,
            "matched": nullable(BOOLEAN),
            "hidden_by": _hidden_by("ignore", "encoding"),
            "tracked": nullable(BOOLEAN),
        },
        file_base64=STRING,
    ),
    "doctor": record(
        {
            "versions": {"type": "object", "additionalProperties": nullable(STRING)},
            "work_tree": BOOLEAN,
            "ignore_sources": array(record({"source": STRING, "rules": INTEGER})),
            "rg_config": nullable(record({"file": STRING, "args": array(STRING)})),
        },
        watcher=nullable(OBJECT),
    ),
    "watch": _WATCHER,
    "capabilities": record({"contract_version": INTEGER, "verbs": OBJECT}),
    "robot-docs": record({"text": STRING}),
    "conformance": record({"id": STRING, "verdict": {"enum": ["pass", "fail", "not_applicable"]}, "reason": STRING}),
    "conformance grade": record(
        {"results": array(record({"assertion": STRING, "pass": BOOLEAN, "reasoning": STRING}))}
    ),
    "conformance score": record(
        {
            "spec_version": STRING,
            "overall": {"type": "number"},
            **dict.fromkeys(("passed", "applicable", "total"), INTEGER),
            "manifest": record({"status": STRING}),
            "sections": array(OBJECT),
            "rules": array(record(dict.fromkeys(("id", "severity", "result", "reason"), STRING))),
        }
    ),
    "conformance record": _CHECK,
    "conformance summarize": _CHECK,
    "conformance serve": record({"name": STRING, "type": STRING, "url": STRING, "valid": BOOLEAN}),
    "plugin": record({"file": STRING, "action": STRING}),
    "mcp": record({"name": STRING, "description": STRING}),
}
