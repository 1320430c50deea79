"""JSON Schemas of the envelope, and the parts that the verbs' rows share. All are open to new keys."""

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


def hidden_by(*filters: str) -> Schema:
    types = {"line": INTEGER, "removed_in": nullable(STRING)}
    keys = {key: types.get(key, STRING) for name in filters for key in FILTERS[name].keys}
    return array(record({"filter": STRING}, **keys))


def file_row(filters: Schema, **optional: Schema) -> Schema:
    return record(
        {"file": STRING, "surfaced_by": STRING, "hidden_by": filters},
        file_base64=STRING,
        third_party=BOOLEAN,
        **optional,
    )


def with_symbols(**optional: Schema) -> dict[str, Schema]:
    symbol = record({"name": STRING, "kind": STRING, "line": INTEGER, "end_line": INTEGER}, **optional)
    return {"symbols": array(symbol), "masked": BOOLEAN, "continued": BOOLEAN}


BODY = {"body": array(STRING), "body_line": INTEGER, "cut": BOOLEAN}


def with_matches(**optional: Schema) -> dict[str, Schema]:
    match = record(
        {"line": INTEGER, "column": INTEGER, "text": STRING},
        member=STRING,
        clipped=BOOLEAN,
        text_column=INTEGER,
        symbol=STRING,
        role=STRING,
        **optional,
    )
    return {"count": INTEGER, "matches": array(match), **with_symbols(**BODY)}


COMMIT = {"commit": STRING, "date": STRING, "author": STRING, "subject": STRING}
REPORT_CHECK = record({"id": STRING, "status": STRING, "label": STRING, "detail": STRING})
