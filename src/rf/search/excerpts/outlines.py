"""The second pass of `def` and `outline`: a file's symbols, and not its matches."""

from rf.core.limits import DOC_LINES
from rf.core.lines import Entry, Excerpt
from rf.core.request import Request
from rf.core.task import Task
from rf.search import texts
from rf.search.excerpts.abridged import outline_of_class, with_short_comments
from rf.search.excerpts.excerpts import Excerpts, Order
from rf.search.excerpts.labels import Labeller, MaskedCode
from rf.search.excerpts.masking import Masks
from rf.symbols.symbol import Symbol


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
        outlined = False
        for symbol in symbols[: order.bodies]:
            body = self._body(file, symbol)
            outlined = outlined or body[-1].text is None
            entries += body
        entries += [Entry(symbol.line, symbol=file.shown(symbol)) for symbol in symbols[order.bodies :]]
        kept = entries[order.skip : order.skip + order.keep]
        lines = len(symbols) if name else 1
        context.found.append((order, Excerpt(lines, len(entries), kept, unparsed=file.code.skipped, outlined=outlined)))

    def _body(self, file: MaskedCode, symbol: Symbol) -> list[Entry]:
        shown, has_long_doc = file.shown(symbol), symbol.name_line - symbol.line > DOC_LINES
        if not self.request.run.abridged:
            return list(
                file.body(shown, symbol.name_line if has_long_doc and not self.request.paging.everything else 0)
            )
        return outline_of_class(file, shown) or with_short_comments(file, list(file.body(shown)))
