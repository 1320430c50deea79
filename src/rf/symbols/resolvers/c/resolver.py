"""What each occurrence of a name in C or C++ is: a definition, or a use with its meaning and its role."""

from collections.abc import Iterator

from rf.symbols.languages import c_header
from rf.symbols.resolvers import texts
from rf.symbols.resolvers.c import declarations, library
from rf.symbols.resolvers.c.declarations import MACROS, TAGS, Declared, declared_by, is_source, last_name, whole_name
from rf.symbols.resolvers.c.expressions import Expressions, call_of, construction_of, is_selected
from rf.symbols.resolvers.c.layout import NAMES, layout_of, macro_body, token_after, token_before
from rf.symbols.resolvers.c.lookup import TAG_KEYWORDS, type_variable
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Linked, Module, Value, either
from rf.symbols.resolvers.verdict import OTHER, Lead, Role, Verdict

_NAME_KINDS = "identifier, field_identifier, type_identifier"


class C(Expressions):
    name_kinds = NAMES
    string_kinds = frozenset(("string_content", "string_literal"))
    function_kinds = frozenset(("function_definition",))
    call_kinds = "call_expression"

    def prepare(self, file: File, text: str) -> str:
        if file.path.endswith(".h") and c_header.is_cpp(file.data):
            file.grammar = "cpp"
        return text

    def node_at(self, file: File, offset: int) -> Node:
        return layout_of(file).node_at(offset)

    def is_damaged(self, name: Node) -> bool:
        """Errors are usual without a preprocessor, and the tokens around a name tell what it is."""
        return False

    def definition_at(self, name: Node) -> Definition | None:
        declared = declared_by(name) if name.kind in NAMES else None
        return self.definition(declared) if declared and declared.what != "using" else None

    def defined_by(self, node: Node) -> Definition | None:
        if node.kind in MACROS or (node.kind in TAGS and node.field("body")):
            name = last_name(node.field("name"))
        elif node.kind in ("function_definition", "init_declarator", "type_definition"):
            name = declarations.declarator_name(node.field("declarator"))
        else:
            return None
        found = self.definition_at(name) if name else None
        return found if found and found.kind != "local" else None

    def meaning(self, name: Node) -> Value:
        """Where an object is made, the name of its class means the constructor."""
        meant = self._named(name)
        arguments = construction_of(name) if isinstance(meant, Definition) and meant.is_type else None
        made = self.type_named(name) if arguments is not None else None
        if isinstance(made, Instance) and isinstance(made.type, Definition):
            members = declarations.members_in(made.type.node, made.type.word)
            constructors = [each for each in members if each.function and each.name.parent_kind != "destructor_name"]
            fitting = [each for each in constructors if declarations.takes(each, len(arguments or ()))]
            return self._one_of(self.choose(fitting, arguments)) or meant
        return meant

    def _named(self, name: Node) -> Value:
        self.unit = name.file.path
        if name.parent_kind in declarations.TYPE_PARAMETERS or (not is_selected(name) and type_variable(name)):
            return Foreign()
        if token_before(name) == "goto" or name.parent_kind == "labeled_statement":
            return Foreign()
        if found := self.declarations_of(name, False):
            return self._one_of(found)
        if is_selected(name):
            owner = library.name_of(self.selected_from(name))
            return Foreign(f"std::{owner}::{name.text}") if owner else None
        if token_before(name) == "::" and self.qualifier_of(name) != Module(""):
            return self.outside(name)
        return Linked(("c", f"{name.text} tag" if token_before(name) in TAG_KEYWORDS else name.text))

    def _one_of(self, found: list[Declared]) -> Value:
        """Of the declarations of one symbol, one with a body is the most use."""
        definitions = sorted(filter(None, map(self.definition, found)), key=lambda each: each.is_declaration)
        return either(definitions, undecided=True)

    def receiver(self, name: Node) -> Value:
        if is_selected(name):
            return self.selected_from(name)
        outer = self.qualifier_of(name) if token_before(name) == "::" else None
        if isinstance(outer, Instance):
            return Instance(outer.type, exact=call_of(name) is not None)
        return next(map(Instance, self.classes_around(name)), None)

    def judge(self, node: Node, start: int, end: int, target: Definition | None) -> Verdict:
        if (
            node.kind in NAMES
            and node.end - node.start != end - start
            or node.text == ""
            or "##" in layout_of(node.file).clean[start - 2 : start]
        ):
            return Verdict("possible", texts.role_by_text(node.file.data, start, end))  # a macro pastes it
        return super().judge(node, start, end, target)

    def judge_name(self, name: Node, target: Definition) -> Verdict:
        if self.definition_at(name):
            return super().judge_name(name, target)
        if not self.can_mean(name, target):
            return OTHER
        meant = self._named(name)
        if isinstance(meant, Linked) and meant.identity != target.identity:
            return self._judge_unseen(name, target)
        if target.is_type and isinstance(meant, Definition):
            return Verdict("certain", self.role(name)) if meant == target else OTHER
        return super().judge_name(name, target)

    def _judge_unseen(self, name: Node, target: Definition) -> Verdict:
        """For a name that none of the headers that were found declares."""
        file, possible = name.file, Verdict("possible", self.role(name))
        is_in_macro = name.around(MACROS) is not None
        if target.kind == "local":
            return OTHER
        if self.owner(target):
            # A name that a macro is given may be a member's, as in offsetof.
            is_argument = token_before(name) in ("(", ",") and token_after(name) in (")", ",", ".", "[")
            is_inherited = layout_of(file).is_cpp and (
                is_in_macro or any(map(self.has_unknown_base, self.classes_around(name))) or name.around(("ERROR",))
            )
            return possible if is_inherited or (is_argument and target.kind == "field") else OTHER
        is_included = file.path in self.includes.seen_from(target.file.path, False)
        if (
            is_source(target.file.path)
            and target.identity != ("c", target.word)
            and target.file.path in str(target.identity)
        ):
            return possible if is_included or (is_in_macro and not is_source(file.path)) else OTHER
        if self._has_rival(name, target):
            return possible if is_included or not is_source(file.path) or layout_of(file).is_cpp else OTHER
        # A header may count on what was included before it, and a class may be announced before it is defined.
        return possible if is_source(file.path) and not target.is_type else Verdict("certain", self.role(name))

    def _has_rival(self, name: Node, target: Definition) -> bool:
        """Whether another header declares something by this name."""
        is_tag = token_before(name) in TAG_KEYWORDS
        headers = [
            path for path in self.project.files_with(target.word) if path.endswith((".h", ".hpp", ".hh", ".hxx"))
        ]
        files = (self.project.file(path) for path in headers if self.includes.may_declare(path, target.word, is_tag))
        found = (each for file in files if file for each in declarations.declarations_in(file, target.word))
        rivals = (each for each in found if (each.what == "tag" or not is_tag) and not declarations.class_around(each))
        return any(
            self.definition(each) != target
            for each in rivals
            if each.what != "using" and not each.written.kind.startswith("qual")
        )

    def can_mean(self, name: Node, target: Definition) -> bool:
        if is_selected(name):
            return target.is_member
        if token_before(name) in TAG_KEYWORDS:
            return target.node.kind in TAGS or target.kind == "macro"
        return target.node.kind not in TAGS or layout_of(name.file).is_cpp

    def role(self, name: Node) -> Role:
        whole = whole_name(name)
        if whole.parent_kind == "using_declaration" or (
            token_before(name) in TAG_KEYWORDS and token_after(name) == ";"
        ):
            return "import"
        if whole.parent_kind == "base_class_clause":
            return "extends"
        if _is_called(name) or (whole.parent_kind == "new_expression"):
            return "write" if whole.parent_kind == "field_initializer" and not name.text[0].isupper() else "call"
        if _assignment_to(name) or _selection(name).parent_kind == "update_expression":
            return "write"
        is_type = name.kind in ("type_identifier", "namespace_identifier", "primitive_type")
        return "type" if is_type or token_before(name) in TAG_KEYWORDS else "read"

    def called_name(self, call: Node) -> Node | None:
        return last_name(call.field("function"))

    def _names_in(self, function: Definition) -> list[Node]:
        """Those of its body, and of a constructor's initializers."""
        node = function.node
        if node.kind in MACROS:
            text = node.field("value")
            parts = [macro_body(text) if text else None]
        else:
            body = node.field("body")
            parts = [
                node.child("field_initializer_list"),
                body and (layout_of(node.file).body_around(body.start) or body),
            ]
        return [name for part in parts if part for name in part.find(_NAME_KINDS) if node.holds(name)]

    def calls_in(self, function: Definition) -> Iterator[Node]:
        for name in self._names_in(function):
            if _is_called(name) and not declared_by(name):
                yield name
            elif construction_of(name) is not None:
                meant = self.meaning(name)
                if meant and not isinstance(meant, Linked) and not (isinstance(meant, Definition) and meant.is_type):
                    yield name

    def passed_in(self, function: Definition) -> Iterator[Node]:
        for name in self._names_in(function):
            whole = whole_name(name)
            argument = whole.parent if whole.parent and whole.parent_kind == "pointer_expression" else whole
            if argument.parent_kind == "argument_list":
                yield name

    def stored_value(self, name: Node) -> Node | None:
        holder = _assignment_to(name)
        value = holder and (holder.field("right") or holder.field("value"))
        while value and value.kind in ("pointer_expression", "cast_expression", "parenthesized_expression"):
            value = value.children[-1]
        return last_name(value) if value and value.kind in ("identifier", "qualified_identifier") else None

    def providing(self, word: str) -> str:
        head = rf"^(?:[\w#][^=;]*[\s*&:~(])?{word}\)?\s*\((?:[^;]*$|.*\{{)"
        in_class = rf"^ +(?:[\w:<>,*&]+ +)*[*&~]*{word}\s*\((?:[^;]*$|.*\{{)"
        stored = rf"{word}\s*=\s*(?:\([^()]*\)\s*)?&?[A-Za-z_][\w:]*\s*(?:[,;}}]|/[*/]|$)"
        return rf"{head}|{in_class}|#\s*define\s+{word}(?:\W|$)|{stored}"

    def leads(self, target: Definition) -> list[Lead]:
        return [Lead(target.word, target.file.path if target.kind == "local" else None)]


def _is_called(name: Node) -> bool:
    return token_after(name) == "(" or call_of(name) is not None


def _selection(name: Node) -> Node:
    return name.parent if name.parent and name.is_field("field", "field_expression") else whole_name(name)


def _assignment_to(name: Node) -> Node | None:
    whole = _selection(name)
    if whole.is_field("left", "assignment_expression") or whole.is_field("declarator", "init_declarator"):
        return whole.parent
    designator = name.parent if name.parent_kind == "field_designator" else None
    return designator.parent if designator and token_after(name) == "=" else None
