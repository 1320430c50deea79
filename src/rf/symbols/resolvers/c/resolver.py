"""What each occurrence of a name in C or C++ is: a definition, or a use with its meaning and its role."""

from collections.abc import Iterator

from rf.symbols.languages import c_header
from rf.symbols.resolvers import texts
from rf.symbols.resolvers.c import declarations, library, places, scopes
from rf.symbols.resolvers.c.declarations import MACROS, TAGS, Declared, declared_by, is_source, last_name
from rf.symbols.resolvers.c.layout import NAMES, is_tag_name, layout_of, token_before, without_texts
from rf.symbols.resolvers.c.lookup import GLOBAL
from rf.symbols.resolvers.c.places import is_selected, pasting_macro
from rf.symbols.resolvers.c.symbols import is_shared, linked
from rf.symbols.resolvers.c.unseen import Unseen
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Linked, Value, either, type_definition
from rf.symbols.resolvers.verdict import DEFINITION, OTHER, Role, Verdict


class C(Unseen):
    name_kinds = NAMES
    string_kinds = frozenset(("string_content", "string_literal"))
    function_kinds = frozenset(("function_definition",))
    call_kinds = "call_expression"
    library_methods = library.METHODS

    def prepare(self, file: File, text: str) -> str:
        if file.path.endswith(".h") and (_looks_like_cpp(text) or self.includes.is_among_cpp(file.path)):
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
        arguments = places.construction_of(name) if isinstance(meant, Definition) and meant.is_type else None
        if arguments is None or not (class_ := type_definition(self.type_named(name))):
            return meant
        members = declarations.members_in(class_.node, class_.word)
        constructors = [each for each in members if each.function and not each.is_destructor]
        fitting = [each for each in constructors if declarations.takes(each, len(arguments))]
        return self._one_of(self.choose(fitting, arguments)) or meant

    def _named(self, name: Node) -> Value:
        self.unit = name.file.path
        if scopes.is_template_parameter(name):
            return Foreign()
        if found := self.declarations_of(name, False):
            return self._one_of(found)
        if is_selected(name):
            owner = library.name_of(self.selected_from(name))
            return Foreign(f"std::{owner}::{name.text}") if owner else None
        if token_before(name) == "::" and self.qualifier_of(name) != GLOBAL:
            return self.outside(name)
        return linked(name.text, is_tag_name(name))

    def _one_of(self, found: list[Declared]) -> Value:
        """Of the declarations of one symbol, the one with a body stands for it."""
        definitions = sorted(filter(None, map(self.definition, found)), key=lambda each: each.is_declaration)
        return either(definitions, undecided=True)

    def receiver(self, name: Node) -> Value:
        if is_selected(name):
            return self.selected_from(name)
        outer = self.qualifier_of(name) if token_before(name) == "::" else None
        if isinstance(outer, Instance):
            return Instance(outer.type, exact=places.is_called(name))
        return next(map(Instance, self.classes_around(name)), None)

    def judge(self, node: Node, start: int, end: int, target: Definition | None) -> Verdict:
        if node.kind in NAMES and "##" in node.file.text[node.start : node.end]:  # a macro makes a name of it
            return Verdict("possible", texts.role_by_text(node.file.data, start, end))
        return OTHER if node.kind == "statement_identifier" else super().judge(node, start, end, target)

    def judge_name(self, name: Node, target: Definition) -> Verdict:
        if self.definition_at(name):
            return super().judge_name(name, target)
        if not self.can_mean(name, target):
            return OTHER
        verdict = self._judge_use(name, target)
        if places.is_announcement(name):
            return DEFINITION if verdict.standing == "certain" else OTHER
        return verdict

    def _judge_use(self, name: Node, target: Definition) -> Verdict:
        meant = self._named(name)
        if self._may_be_tag_or_function(name, meant, target):
            return Verdict("possible", self.role(name))
        if isinstance(meant, Linked | None) and (standing := self.by_announcement(name, target)):
            return Verdict(standing, self.role(name))
        if isinstance(meant, Linked) and meant.identity != target.identity:
            return Verdict(self.by_visibility(name, target), self.role(name))
        if isinstance(meant, Definition) and (_is_alternative(meant, target) or _is_specialised(target, meant)):
            return Verdict("possible", self.role(name))
        if isinstance(meant, Definition) and target.is_type:
            return Verdict("certain", self.role(name)) if meant == target else OTHER
        return super().judge_name(name, target)

    def _may_be_tag_or_function(self, name: Node, meant: Value, target: Definition) -> bool:
        """As in `TAILQ_ENTRY(item)`, where the macro adds the `struct`, and a function is called `item` too."""
        if not (isinstance(meant, Definition) and meant.kind == "function" and places.is_macro_argument(name)):
            return False
        tags = [self.definition(each) for each in self.tags_called(name)]
        return bool(tags) and target in (meant, *tags)

    def can_mean(self, name: Node, target: Definition) -> bool:
        if is_selected(name):
            return target.is_member
        if is_tag_name(name):
            return target.node.kind in TAGS or target.kind == "macro"
        # A header may be C++ with no sign of it.
        may_be_cpp = layout_of(name.file).is_cpp or (not is_source(name.file.path) and layout_of(target.file).is_cpp)
        return target.node.kind not in TAGS or may_be_cpp or places.is_argument(name)

    def role(self, name: Node) -> Role:
        return places.role_of(name)

    def called_name(self, call: Node) -> Node | None:
        return last_name(call.field("function"))

    def calls_in(self, function: Definition) -> Iterator[Node]:
        for name in places.names_in(function.node):
            if places.is_called(name):
                if not declared_by(name):
                    yield name
            elif places.construction_of(name) is not None and self.meaning(name) != self._named(name):
                yield name

    def passed_in(self, function: Definition) -> Iterator[Node]:
        return (name for name in places.names_in(function.node) if places.is_argument(name) and not is_selected(name))

    def stored_value(self, name: Node) -> Node | None:
        holder = places.assignment_to(name)
        value = holder and (holder.field("right") or holder.field("value"))
        while value and value.kind in ("pointer_expression", "cast_expression", "parenthesized_expression"):
            value = value.children[-1]
        return last_name(value) if value and value.kind in ("identifier", "qualified_identifier") else None

    def may_reach(self, name: Node, body: Definition) -> bool:
        return super().may_reach(name, body) and not self.includes.is_shadowed(body.file.path, name.file.path)

    def unseen_caller(self, target: Definition) -> str:
        is_constructor = target.kind == "function" and self.owner(target) is not None
        is_for_loops = target.kind == "method" and target.word in ("begin", "end")
        if is_constructor or is_for_loops or target.name_node.kind == "operator_name":
            return "C++ calls it without its name"
        declared = declared_by(target.name_node)
        if declared and declared.is_made_by_macro:
            return "its macro may give it another name"
        if macro := pasting_macro(target.file, target.word):
            return f"{macro} may paste its name together"
        return super().unseen_caller(target)

    def providing(self, word: str) -> str:
        body_may_follow = r"\s*\((?:[^;]*$|.*\{)"
        function = rf"^(?:\w[^=;]*[\s*&:~(])?{word}\)?{body_may_follow}"
        method = rf"^ +(?:[\w:<>,*&]+ +)*[*&~]*{word}{body_may_follow}"
        macro = rf"#\s*define\s+{word}(?:\W|$)"
        stored = rf"{word}\s*=\s*(?:\([^()]*\)\s*)?&?[A-Za-z_][\w:]*\s*(?:[,;}}]|/[*/]|$)"
        return "|".join((function, method, macro, stored))


def _looks_like_cpp(text: str) -> bool:
    """C may have such words in its comments, as in `/* public: */`."""
    text = "\n" + text
    return c_header.is_cpp(text.encode()) and c_header.is_cpp(without_texts(text).encode())


def _is_specialised(member: Definition, primary: Definition) -> bool:
    """Whether it is the same member of `template <> struct A<B>`. Templates' arguments aren't compared."""
    class_ = member.node.around(TAGS)
    written = class_.field("name") if class_ else None
    return written is not None and written.text.endswith(">") and member.name == primary.name and member != primary


def _is_alternative(meant: Definition, target: Definition) -> bool:
    """Whether the build decides between the two: a macro and a function, or the bodies of two programs."""
    if not is_shared(target) or target.kind != "function":
        return False
    if meant != target:
        return meant.kind == "macro"
    has_bodies = not meant.is_declaration and not target.is_declaration
    return has_bodies and meant.file.path != target.file.path and is_source(meant.file.path)
