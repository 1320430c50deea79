"""TypeScript."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rf.symbols.grammar import Named, Node, Prepared, children, keywords
from rf.symbols.languages import javascript
from rf.symbols.parser import parsed_by

_BEFORE_GENERIC_CALL = r"(?P<gap>(?<=[\w\])}>])(?<!=>)(?:\s|//[^\n]*|/\*.*?\*/)++(?<=[ \t]))(?=<\s*(?:const )?[A-Z])"


class TypeScript(javascript.JavaScript):
    name = "typescript"
    nodes = {
        "function": javascript.JavaScript.nodes["function"]
        + " function_signature method_signature abstract_method_signature",
        "class": "class_declaration abstract_class_declaration class",
        "type": "interface_declaration type_alias_declaration enum_declaration",
        "constant": "enum_body",
        "variable": "variable_declarator public_field_definition assignment_expression pair",
        "module": "internal_module module",
        "holder": "export_statement>object",
        "field": "property_signature",
    }

    def prepare(self, text: str) -> Prepared:
        if re.search(r"\n[ \t]+<\s*(?:const )?[A-Z]", text):
            # Where members have no semicolons, the parser takes `<T>(a: T): T` to go on with the line above.
            text = re.sub(f"{_BEFORE_GENERIC_CALL}|{self.layout.texts}", _with_semicolon, text, flags=re.DOTALL)
        return Prepared(text)

    def read(self, node: Node, kind: str) -> Iterator[Named]:
        if kind == "constant":
            for member in children(node, "property_identifier", "enum_assignment"):
                yield Named(member.field("name") or member, kind, node=member)
        else:
            yield from super().read(node, kind)
        if node.kind() == "method_definition" and (name := node.field("name")) and name.text() == "constructor":
            yield from _parameter_properties(node)


def _parameter_properties(constructor: Node) -> Iterator[Named]:
    for parameter in children(constructor.field("parameters"), "required_parameter", "optional_parameter"):
        if keywords(parameter, "accessibility_modifier", "readonly") and (name := parameter.field("pattern")):
            yield Named(name, "attribute", node=parameter)


def _with_semicolon(found: re.Match[str]) -> str:
    return found[0][:-1] + ";" if "\n" in (found["gap"] or "") else found[0]


LANGUAGE = replace(javascript.LANGUAGE, name="typescript", extractor=parsed_by(TypeScript()))
