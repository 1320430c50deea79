"""The shape of a row in the table of flags."""

from typing import Literal, NamedTuple

Kind = Literal["switch", "count", "text", "integer", "seconds", "size"]
# A flag's role decides where it counts. Only `question` flags enter request_id. MCP offers `question` and
# `paging` flags. A `habit` is accepted for those who type it, and has no effect or stands for another flag.
Role = Literal["question", "paging", "terminal", "habit"]


class Flag(NamedTuple):
    name: str  # the long name, without dashes
    short: str
    help: str  # empty for a flag that means what it does to rg, and is listed by its name alone
    kind: Kind = "switch"
    value: str = ""  # what help calls the value
    role: Role = "question"
    repeat: bool = False
    required: bool = False
    choices: tuple[str, ...] = ()
    minimum: int = 0
    aliases: tuple[str, ...] = ()
    field: str = ""  # of the Request, as in "query.case"; without one, the verb reads the flag by its name
    sets: object = True  # what a switch sets its field to
    prefix: str = ""  # put before each value, where two flags fill one list
    rg: bool = False  # rg has the same flag, and the rg commands in an answer need it

    @property
    def takes_value(self) -> bool:
        return self.kind not in ("switch", "count")

    @property
    def spellings(self) -> tuple[str, ...]:
        """The shortest first."""
        long = (f"--{self.name}", *self.aliases)
        return (f"-{self.short}", *long) if self.short else long
