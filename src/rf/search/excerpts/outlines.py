"""The second pass of `def` and `outline`: a file's symbols, and not its matches."""

from rf.core.limits import DOC_LINES
from rf.core.lines import Entry, Excerpt
from rf.core.request import Request
from rf.core.task import Task
from rf.search import texts
from rf.search.excerpts.excerpts import Excerpts, Order
from rf.search.excerpts.labels import Labeller
from rf.search.excerpts.masking import Masks


class Outliner:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.masks = Masks(request)

    def step(self, task: Task, context: Excerpts) -> None:
        order: Order = task.work
        context.effort += texts.PARSE_EFFORT
        labeller, name = Labeller(self.request, self.masks), self.request.query.defined_name
        file = labeller.file(order.hit)
        if file is None:
            context.found.append((order, Excerpt(0 if name else 1, 0, [], unparsed="too large, or unreadable")))
            return
        symbols = labeller.codebase.definitions(order.hit, name) if name else file.code.outline()
        entries: list[Entry] = []
        for index, symbol in enumerate(symbols):
            shown = file.shown(symbol)
            if index >= order.bodies:
                entries.append(Entry(shown.line, symbol=shown))
            elif symbol.name_line - symbol.line > DOC_LINES and not self.request.paging.everything:
                entries += file.body(shown, symbol.name_line)
            else:
                entries += file.body(shown)
        kept = entries[order.skip : order.skip + order.keep]
        excerpt = Excerpt(len(symbols) if name else 1, len(entries), kept, unparsed=file.code.skipped)
        context.found.append((order, excerpt))
