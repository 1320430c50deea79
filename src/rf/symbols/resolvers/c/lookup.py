"""Which declarations a name in C or C++ finds: through blocks, classes, namespaces and headers."""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator

from rf.symbols.resolvers.c import declarations
from rf.symbols.resolvers.c.declarations import CLASSES, MACROS, Declared, declared_by, is_source, last_name
from rf.symbols.resolvers.c.includes import Includes, is_public
from rf.symbols.resolvers.c.layout import layout_of, token_after, token_before
from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.project import Project
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.tree import File, Node, table
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Kind, Module, TypeVariable, Value

Scope = tuple[str, ...]  # the names of namespaces and classes
TAG_KEYWORDS = ("struct", "union", "enum", "class")
_BLOCKS = MACROS | {
    *("compound_statement", "for_statement", "for_range_loop", "if_statement", "while_statement", "switch_statement"),
    *("catch_clause", "lambda_expression", "function_definition", "declaration_list", "field_declaration_list"),
}
_KINDS: dict[str, Kind] = {"tag": "type", "alias": "type", "macro": "macro", "local": "local", "namespace": "module"}
_USED_NAMESPACE = re.compile(r"using\s+namespace\s+(?:::)?([\w:]+)")


class Lookup(Resolver, ABC):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.includes = Includes(project)
        # The file whose names are being resolved. It may complete a type that a header only announces.
        self.unit = ""

    def forget(self) -> None:
        super().forget()
        self.unit = ""

    @abstractmethod
    def type_named(self, name: Node) -> Value:
        """With aliases followed: an Instance, a TypeVariable, or the Module of a namespace."""

    # Declarations as symbols

    @guarded
    def definition(self, declared: Declared) -> Definition:
        name, node = declared.name, declared.node
        if declared.what == "local":
            return Definition((name.file.path, name.start), name.text, "local", name, node)
        is_member = declarations.class_around(declared) is not None or self.class_of(declared) is not None
        kind: Kind = _KINDS.get(declared.what) or ("field" if is_member else "variable")
        if declared.what == "function":
            kind = "method" if is_member and node.field("type") else "function"
        has_no_body = declared.what == "function" and node.kind != "function_definition"
        identity = self._identity(self.first_declaration(declared))
        return Definition(
            identity,
            _outline_name(declared),
            kind,
            name,
            node,
            has_no_body or declared.has("extern") and kind == "variable",
        )

    def _identity(self, declared: Declared) -> Hashable:
        file, word = declared.name.file, declared.name.text
        if declarations.is_in_body(declared.node):
            return file.path, declared.name.start
        class_, scope = declarations.class_around(declared), self.scope_of(declared)
        siblings = [
            each for each in declarations.declarations_in(file, word) if declarations.class_around(each) == class_
        ]
        siblings = [each for each in siblings if each.what != "tag" and self.scope_of(each) == scope]
        key = "::".join((*scope, word))
        if declared.what == "tag" or declared.name.parent_kind == "destructor_name":
            key += " " + declared.what
        elif (
            layout_of(file).is_cpp and len({declarations.signature_of(each) for each in siblings if each.function}) > 1
        ):
            key += str(declarations.signature_of(declared))
        return "c" if self._is_shared(declared, siblings) else file.path, key

    def _is_shared(self, declared: Declared, siblings: list[Declared]) -> bool:
        """Whether its name means the same in every file of the project."""
        file = declared.name.file
        if declared.what == "namespace" or (is_public(file.path, self.project.roots) and not is_source(file.path)):
            return True
        if (
            declarations.class_around(declared)
            or declared.what == "tag"
            or declarations.is_in_anonymous_namespace(declared.node)
        ):
            return False
        linked = [each for each in siblings if each.what in ("function", "variable") and not _is_made_by_macro(each)]
        # In a header, a stub or a macro may stand in for a function that a build leaves out.
        return bool(linked) and (all if is_source(file.path) else any)(not each.is_static for each in linked)

    @guarded
    def first_declaration(self, declared: Declared) -> Declared:
        """In C++, the one in the class or in a header, which has `virtual` and the defaults."""
        file = declared.name.file
        if (
            declared.what not in ("function", "variable")
            or not layout_of(file).is_cpp
            or declarations.class_around(declared)
        ):
            return declared
        if class_ := self.class_of(declared):
            others = declarations.members_in(class_.node, declared.name.text)
        elif (
            is_source(file.path)
            and not declared.is_static
            and not declarations.is_in_anonymous_namespace(declared.node)
        ):
            found = self.in_files(file, declared.name.text, False) or []
            others = [each for each in found if each.name.file is not file and not declarations.class_around(each)]
            others = [each for each in others if self.scope_of(each) == self.scope_of(declared)]
        else:
            return declared
        signature = declarations.signature_of(declared)
        others = [
            each
            for each in others
            if each.what == declared.what
            and each.name.parent_kind.startswith("destr") == declared.name.parent_kind.startswith("destr")
        ]
        same = [each for each in others if declarations.signature_of(each) == signature]
        alike = [each for each in others if len(declarations.signature_of(each)) == len(signature)]
        return (
            same[0]
            if same
            else alike[0]
            if len(alike) == 1 and alike[0].node.kind != "function_definition"
            else declared
        )

    @guarded
    def class_of(self, declared: Declared) -> Definition | None:
        """The class that it is a member of, also when it is defined outside it."""
        if node := declarations.class_around(declared):
            return self.class_definition(node)
        qualifiers = declarations.qualifiers(declared.written) if declared.what != "using" else []
        found = self.type_named(qualifiers[-1]) if qualifiers else None
        return found.type if isinstance(found, Instance) and isinstance(found.type, Definition) else None

    def class_definition(self, node: Node) -> Definition:
        name = declarations.name_of_class(node)
        declared = declared_by(name) if name else None
        if declared and declared.what == "tag" and (found := self.definition(declared)):
            return found
        return Definition((node.file.path, node.start), name.text if name else "", "type", node.all_children[0], node)

    def scope_of(self, declared: Declared) -> Scope:
        if declared.what == "macro":
            return ()
        written = declarations.qualifiers(declared.written) if declared.what != "using" else []
        class_ = declarations.class_around(declared)
        outer = self.scope_in(class_) if class_ else declarations.namespaces_around(declared.node)
        if declared.what == "namespace":
            own = declared.node.field("name")
            return (*outer, *re.findall(r"\w+", own.text[: declared.name.start - own.start] if own else ""))
        return (*outer, *(each.text for each in written))

    def scope_in(self, class_: Node) -> Scope:
        name = declarations.name_of_class(class_)
        declared = declared_by(name) if name else None
        if declared is None or declared.what not in ("tag", "alias", "variable"):
            return (*declarations.namespaces_around(class_), f"{name.text if name else ''}@{class_.start}")
        return (*self.scope_of(declared), declared.name.text)

    def owner(self, member: Definition) -> Definition | None:
        declared = declared_by(member.name_node)
        return self.class_of(declared) if declared else None

    # Finding them

    def files_declaring(self, file: File, word: str, is_tag: bool, with_public: bool) -> Iterator[File]:
        for path in self.includes.seen_from(file.path, with_public):
            found = self.project.file(path) if self.includes.may_declare(path, word, is_tag) else None
            if found and found.grammar in ("c", "cpp"):
                yield found

    @guarded
    def in_files(self, file: File, word: str, is_tag: bool) -> list[Declared] | None:
        """All that the file and its headers declare by that name, in any scope."""
        files = self.files_declaring(file, word, is_tag, with_public=True)
        return [each for header in files for each in declarations.declarations_in(header, word)]

    @guarded
    def in_c_file(self, file: File, word: str, is_tag: bool, with_public: bool) -> list[Declared] | None:
        """C has one scope, so the nearest file that has the name will do."""
        for header in self.files_declaring(file, word, is_tag, with_public):
            found = declarations.declarations_in(header, word)
            if found := [
                each for each in found if (each.what == "tag") == is_tag and not declarations.class_around(each)
            ]:
                return found
        return []

    def in_scope(self, file: File, scope: Scope, word: str, is_tag: bool) -> list[Declared]:
        for viewer in filter(None, (file, self.project.file(self.unit) if self.unit else None)):
            found = [each for each in self.in_files(viewer, word, is_tag) or () if self.scope_of(each) == scope]
            if found := _preferred(found, is_tag):
                return found
        return []

    def in_class(self, class_: Definition, word: str, is_tag: bool = False) -> list[Declared]:
        """Or in the nearest of its bases that has the name."""
        if found := self._in_class_alone(class_, word, is_tag):
            return found
        for ancestor in self.lineage(class_)[1:]:
            if ancestor and isinstance(ancestor.type, Definition):
                if found := self._in_class_alone(ancestor.type, word, is_tag):
                    return found
        return []

    def _in_class_alone(self, class_: Definition, word: str, is_tag: bool) -> list[Declared]:
        if word == class_.word and layout_of(class_.file).is_cpp:
            return list(filter(None, [declared_by(class_.name_node)]))
        found = _preferred(declarations.members_in(class_.node, word), is_tag)
        if not found and re.search(rf"(?:class|struct) {re.escape(word)};", class_.node.text):
            return self.in_scope(class_.file, self.scope_in(class_.node), word, True)
        return found

    def within(self, outer: Value, name: Node, is_tag: bool) -> list[Declared]:
        if isinstance(outer, Module):
            return self.in_scope(name.file, tuple(filter(None, outer.inner.split("::"))), name.text, is_tag)
        if isinstance(outer, Instance) and isinstance(outer.type, Definition):
            return self.in_class(outer.type, name.text, is_tag)
        return []

    def qualifier_of(self, name: Node) -> Value:
        """What stands before its `::`."""
        inner = name
        for outer in name.ancestors():
            if outer.kind == "qualified_identifier" and outer.field("name") == inner:
                scope = outer.field("scope")
                found = last_name(scope)
                return Module("") if scope is None else self.type_named(found) if found else None
            if outer.kind == "nested_namespace_specifier" and inner.previous and inner.previous.previous:
                return self.type_named(last_name(inner.previous.previous) or inner)
            if outer.kind not in declarations.NAME_WRAPPERS and outer.kind not in ("dependent_name", "destructor_name"):
                break
            inner = outer
        return None

    @guarded
    def find(self, name: Node, with_public: bool) -> list[Declared] | None:
        """For a name that follows no dot and no arrow. In C, public headers are read only where they are needed."""
        before, file = token_before(name), name.file
        if before == "::" and layout_of(file).is_cpp:
            found = self.within(self.qualifier_of(name), name, before in TAG_KEYWORDS)
        elif local := _local(name, before in TAG_KEYWORDS):
            found = [local]
        elif layout_of(file).is_cpp:
            found = self._unqualified(name, before in TAG_KEYWORDS)
        else:
            found = self.in_c_file(file, name.text, before in TAG_KEYWORDS, with_public) or []
            if not found and self.unit not in ("", file.path) and (unit := self.project.file(self.unit)):
                found = self.in_c_file(unit, name.text, before in TAG_KEYWORDS, with_public) or []
        return [each for one in found for each in (self.find(one.name, True) or [] if one.what == "using" else [one])]

    def _unqualified(self, name: Node, is_tag: bool) -> list[Declared]:
        is_qualifier = token_after(name) == "::"
        classes = self.classes_around(name)
        for class_ in classes:
            found = self.in_class(class_, name.text, is_tag)
            if found and not (is_qualifier and found[0].what in ("function", "variable")):
                return found
        outermost = declared_by(classes[-1].name_node) if classes else None
        spaces = max(declarations.namespaces_around(name), self._namespaces_of(name, outermost), key=len)
        scopes = [spaces[:length] for length in range(len(spaces), -1, -1)]
        for scope in [*scopes, *(outer + used for used in _used_namespaces(name.file) for outer in scopes)]:
            if found := self.in_scope(name.file, scope, name.text, is_tag):
                return found
        return []

    def _namespaces_of(self, name: Node, outermost_class: Declared | None) -> Scope:
        """A function that is defined as `a::f` sees the names of `a`."""
        function = name.around(("function_definition",))
        own = declarations.declarator_name(function.field("declarator")) if function else None
        declared = outermost_class or (declared_by(own) if own and own.start < name.start else None)
        return self.scope_of(declared) if declared else ()

    def classes_around(self, name: Node) -> list[Definition]:
        """Those whose members it sees, from the innermost."""
        found: list[Definition] = []
        for node in name.ancestors():
            if node.kind == "field_declaration_list" and node.parent and node.parent.kind in CLASSES:
                found += self._with_outer_classes(self.class_definition(node.parent))
            elif node.kind in ("function_definition", "declaration"):
                own = declarations.declarator_name(node.field("declarator"))
                declared = declared_by(own) if own and own.start < name.start else None
                if declared and declared.written != own and (class_ := self.class_of(declared)):
                    found += self._with_outer_classes(class_)
        return list(dict.fromkeys(found))

    def _with_outer_classes(self, class_: Definition) -> list[Definition]:
        found = [class_]
        while (outer := self.owner(found[-1])) and outer not in found:
            found.append(outer)
        return found

    def outside(self, name: Node) -> Value:
        """What a name is that no declaration was found for, if that is sure."""
        if token_before(name) == "::":
            outer = self.qualifier_of(name)
            outer = outer.type if isinstance(outer, Instance) else outer
            return Foreign(f"{outer.name}::{name.text}") if isinstance(outer, Foreign) else None
        return Foreign("std") if name.text == "std" else None


def type_variable(name: Node) -> TypeVariable | None:
    if not layout_of(name.file).is_cpp or token_before(name) == "::":
        return None
    templates = (each for each in name.ancestors() if each.kind == "template_declaration")
    return (
        TypeVariable(name.text)
        if any(name.text in declarations.template_parameters(each) for each in templates)
        else None
    )


def _local(name: Node, is_tag: bool) -> Declared | None:
    """A body is a piece of its own, so the parameters are in another."""
    pieces = [
        each for each in name.ancestors() if each.kind in _BLOCKS - {"declaration_list", "field_declaration_list"}
    ]
    tops = [
        each
        for each in pieces
        if each.kind in MACROS or each.kind == "function_definition" or each.parent_kind == "translation_unit"
    ]
    for top in tops:
        for declared in reversed(declarations.locals_in(top, name.text)):
            is_wanted = declared.what == "tag" if is_tag else declared.what != "tag" or layout_of(name.file).is_cpp
            block = declared.node if declared.node.kind == "for_range_loop" else declared.node.around(_BLOCKS)
            if is_wanted and declared.name.start < name.start and block and block.holds(name) and _is_own(declared):
                return declared
    return None


def _is_own(declared: Declared) -> bool:
    """Not the parameter of a parameter that points to a function."""
    return declared.node.kind not in declarations.PARAMETERS or not declared.node.around(declarations.PARAMETERS)


def _preferred(found: list[Declared], is_tag: bool) -> list[Declared]:
    """A function or a variable hides a class of its name."""
    tags = [each for each in found if each.what == "tag"]
    return tags if is_tag else [each for each in found if each.what != "tag"] or tags


@table
def _used_namespaces(file: File) -> list[Scope]:
    return [tuple(each.split("::")) for each in _USED_NAMESPACE.findall(layout_of(file).clean)]


def _is_made_by_macro(declared: Declared) -> bool:
    """As by SYSCALL_DEFINE1(close, ...), whose function has another name."""
    start = declared.node.start
    return declared.what == "function" and declared.node.text[0] != declared.name.file.text[start]


def _outline_name(declared: Declared) -> str:
    names = [each.text for each in declarations.qualifiers(declared.written)]
    class_ = declarations.class_around(declared)
    for node in declared.node.ancestors():
        if node.kind == "namespace_definition":
            names[:0] = re.findall(r"\w+", node.field_text("name"))
        elif node.kind in declarations.TAGS and (class_ or declared.what == "enumerator"):
            name = declarations.name_of_class(node)
            names[:0] = [each.text for each in (*declarations.qualifiers(node.field("name") or node), name) if each]
    return ".".join([*names, "~" * (declared.name.parent_kind == "destructor_name") + declared.name.text])
