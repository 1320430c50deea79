"""Which type a name in Java stands for: through scopes, imports and packages."""

import posixpath
import re
from abc import ABC

from rf.symbols.resolvers.guard import guarded
from rf.symbols.resolvers.java import declarations, library
from rf.symbols.resolvers.java.declarations import BODIES, FUNCTIONS, TYPES, members_named, named_in, package_of
from rf.symbols.resolvers.project import nearest
from rf.symbols.resolvers.resolver import Resolver
from rf.symbols.resolvers.tree import File, Node
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Module, TypeVariable, Value, type_definition

PRIMITIVES = frozenset(("integral_type", "floating_point_type", "boolean_type", "void_type"))
_JDK = ("java.", "javax.", "jdk.", "sun.", "com.sun.")
SUPERTYPES = ("superclass", "super_interfaces", "extends_interfaces")


class Types(Resolver, ABC):
    """A package is a Module whose `inner` is its name, and whose `path` is the file that names it."""

    def owner(self, member: Definition) -> Definition | None:
        return declarations.owner_of(member)

    def type_parameters(self, type_: Definition) -> list[str]:
        return list(declarations.type_parameters_of(type_.node))

    def bases(self, type_: Definition) -> list[Value]:
        holder = type_.node.parent
        if type_.node.kind == "class_body" and holder:
            if holder.kind == "enum_constant":
                return [Instance(each) for each in declarations.types_around(holder)[:1]]
            return [self.written_type(holder.field("type"))]
        found: list[Value] = []
        for clause in type_.node.children:
            if clause.kind in SUPERTYPES:
                found += map(self.written_type, (clause.child("type_list") or clause).children)
        if type_.node.kind == "enum_declaration":
            found.append(self.lang(type_.file, "Enum", Instance(type_)))
        return found

    def ancestors(self, type_: Definition) -> list[Definition]:
        """Itself first."""
        return list(filter(None, map(type_definition, self.lineage(type_))))

    def has_unseen_base(self, type_: Definition) -> bool:
        """Whether it may inherit members that no file tells of."""
        return any(each is None or library.is_library(each.type) for each in self.lineage(type_))

    def lang(self, file: File, word: str, *arguments: Value) -> Value:
        """A value of a type in java.lang, which is the project's own only in the JDK."""
        return instance_of(self.in_package(file, "java.lang", word) or Foreign(f"java.lang.{word}"), *arguments)

    @guarded
    def written_type(self, node: Node | None) -> Value:
        """The type of the values that are declared with it."""
        if node is None:
            return None
        if node.kind in PRIMITIVES:
            return library.primitive(node.text)
        if node.kind == "array_type":
            return library.array_of(self.written_type(node.field("element")), node.field_text("dimensions").count("["))
        if node.kind == "generic_type" and node.first:
            return instance_of(self.named_type(node.first), *map(self.written_type, node.children[-1].children))
        if node.kind in ("wildcard", "annotated_type"):
            return self.written_type(node.children[-1]) if node.children else None
        return instance_of(self.named_type(node))

    @guarded
    def named_type(self, node: Node) -> Value:
        """A type, a type variable or a package, for a simple or a qualified name."""
        if node.kind in ("identifier", "type_identifier"):
            found = self.type_in_scope(node, node.text)
            is_qualifier = node.parent_kind.startswith("scoped_") and node.text[:1].islower()
            return Module(node.file.path, node.text) if is_qualifier and isinstance(found, Foreign) else found
        if node.kind == "generic_type" and node.first:
            return self.named_type(node.first)
        if node.kind in ("scoped_identifier", "scoped_type_identifier") and node.first:
            return self.type_within(self.named_type(node.first), node.children[-1].text)
        return None

    def type_within(self, outer: Value, word: str) -> Value:
        if isinstance(outer, Module):
            file = self.project.file(outer.path)
            if word[:1].islower():
                return Module(outer.path, f"{outer.inner}.{word}")
            return self._type_of_package(file, outer.inner, word) if file else None
        if isinstance(outer, Definition):
            found = self._member_type(outer, word)
            return found or (Foreign(f"{outer.name}.{word}") if library.is_library(outer) else None)
        return Foreign(f"{outer.name}.{word}") if isinstance(outer, Foreign) else None

    @guarded
    def qualified(self, file: File, name: str) -> Value:
        first, *rest = name.split(".")
        found: Value = Module(file.path, first)
        if first[:1].isupper():
            found = self.in_package(file, "", first) or found
        for word in rest:
            found = self.type_within(found, word)
        if isinstance(found, Module) and rest:  # a class whose name is in lower case
            return self._in_source_roots(file, *found.inner.rsplit(".", 1)) or found
        return found

    def _member_type(self, type_: Definition, word: str) -> Definition | None:
        # Its own come first, since its bases may be named through them.
        if own := members_named(type_, word, "type", "interface"):
            return own[0]
        inherited = (each for base in self.ancestors(type_) for each in members_named(base, word, "type", "interface"))
        return next((each for each in inherited if not declarations.has_modifier(each, "private")), None)

    def type_in_scope(self, place: Node, word: str) -> Value:
        for scope in place.ancestors():
            if scope.kind in TYPES or scope.kind in FUNCTIONS:
                if parameter := declarations.type_parameters_of(scope).get(word):
                    bound = parameter.child("type_bound")
                    return TypeVariable(word, self.written_type(bound.first) if bound else None)
            elif scope.kind in BODIES:
                if (type_ := declarations.type_with(scope)) and (found := self._member_type(type_, word)):
                    return found
            elif scope.kind in ("block", "constructor_body", "program"):
                for local in named_in(scope, word, "type", "interface"):
                    return local
        return self._type_of_file(place.file, word)

    @guarded
    def _type_of_file(self, file: File, word: str) -> Value:
        if file is library.source():
            return Foreign(f"java.{word}")
        imports, package = declarations.imports_of(file), package_of(file)
        if word in imports.single:
            return self.qualified(file, imports.single[word])
        for holder in imports.static.get(word, ()):
            if found := self.type_within(self.qualified(file, holder), word):
                return found
        if found := self._in_source_roots(file, package, word):
            return found
        if word[:1].islower():
            return Foreign(word)
        for name in imports.on_demand + imports.static_on_demand:
            outer = self.qualified(file, name)
            if isinstance(outer, Definition) and (found := self._member_type(outer, word)):
                return found
            if isinstance(outer, Module) and (found := self.in_package(file, name, word)):
                return found
        if word in library.LANG:
            return self.in_package(file, "java.lang", word) or Foreign(f"java.lang.{word}")
        found = self._beside(file, word) or self.in_package(file, package, word)
        if found := found or self.in_package(file, "java.lang", word):
            return found
        # Or else it is of this package, and generated or in another language. It may extend any of the project's.
        is_imported = bool(imports.on_demand or imports.static_on_demand) or word.endswith(("Exception", "Error"))
        return Foreign(word) if is_imported and not self._files_of(package, word) else None

    def _type_of_package(self, file: File, package: str, word: str) -> Value:
        own = package_of(file)
        if found := self.in_package(file, package, word):
            return found
        if package == own and (found := self._beside(file, word)):
            return found
        if package.startswith("java."):
            return Foreign(f"{package}.{word}")
        # Several modules may have it, with none the nearest.
        may_be_ours = package.split(".")[:3] == own.split(".")[:3] or self._files_of(package, word)
        return None if may_be_ours else Foreign(f"{package}.{word}")

    @guarded
    def in_package(self, file: File, package: str, word: str) -> Definition | None:
        if package.startswith("java.") and not package_of(file).startswith(_JDK):
            return library.type_named(package, word)
        if found := self._in_source_roots(file, package, word):
            return found
        others = {each.path: each for each in self._files_of(package, word)}
        path = nearest(list(others), file.path)
        return _top_level(others[path], word) if path else library.type_named(package, word)

    def _files_of(self, package: str, word: str) -> list[File]:
        files = map(self.project.file, self.project.files_named(f"{word}.java"))
        return [each for each in files if each and package_of(each) == package]

    def _in_source_roots(self, file: File, package: str, word: str) -> Definition | None:
        """Where it mostly is, which spares a walk of the project."""
        root = file.folder.removesuffix("/" + package_of(file).replace(".", "/"))
        folders = [file.folder, file.folder.replace("/src/test/", "/src/main/")] if package == package_of(file) else []
        folders += [f"{each}/{package.replace('.', '/')}" for each in (root, root.replace("/src/test/", "/src/main/"))]
        for folder in dict.fromkeys(folders):
            other = self.project.file(posixpath.normpath(f"{folder}/{word}.java"))
            if other and package_of(other) == package and (found := _top_level(other, word)):
                return found
        return None

    def _beside(self, file: File, word: str) -> Definition | None:
        """A type that isn't public may lie in any file of its package."""
        declares = re.compile(rf"(?:class|interface|enum|record)\s+{re.escape(word)}\b".encode()).search
        for folder in dict.fromkeys((file.folder, file.folder.replace("/src/test/", "/src/main/"))):
            for other in self.project.files_in_with(folder, word, ".java"):
                is_candidate = declares(other.data) and package_of(other) == package_of(file)
                if is_candidate and (found := _top_level(other, word)):
                    return found
        return None


def _top_level(file: File, word: str) -> Definition | None:
    return next(iter(named_in(file.root, word, "type", "interface")), None)


def instance_of(type_: Value, *arguments: Value) -> Value:
    if isinstance(type_, Definition | Foreign):
        return Instance(type_, arguments)
    return type_ if isinstance(type_, TypeVariable | Instance) else None
