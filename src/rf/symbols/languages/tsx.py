"""TypeScript with JSX."""

from dataclasses import replace

from rf.symbols.grammar import Prepared
from rf.symbols.languages import typescript
from rf.symbols.parser import parsed_by


class Tsx(typescript.TypeScript):
    name = "tsx"

    def prepare(self, text: str) -> Prepared:
        return Prepared(text)  # a line that starts with `<T` is an element here


LANGUAGE = replace(typescript.LANGUAGE, name="tsx", extractor=parsed_by(Tsx()), extensions="tsx")
