from annotated import callees, check_uses

DOOR = """
    class Door:
        def «target»close(self): ...

    class File:
        def close(self): ...
"""


def uses_of_close(tree, text):
    return check_uses(tree, {"things.py": DOOR, "use.py": "from things import Door, File\n" + _dedented(text)})


def _dedented(text):
    return "\n".join(line.removeprefix(" " * 8) for line in text.splitlines()) + "\n"


def test_a_method_is_told_from_its_namesakes_by_the_receiver(tree):
    uses = uses_of_close(tree, """
        import os
        def leave(door: Door, other):
            door.«certain call in leave»close()
            File().close()  # close it
            other.«possible call»close()
            os.close(1), open("x").close()
            print("do close it", "things.Door.«possible»close")
    """)  # fmt: skip
    assert uses.left_out == {"other": 4, "comment": 1, "string": 1}


def test_types_pass_through_fields_results_and_containers(tree):
    uses_of_close(tree, """
        from typing import Optional
        class House:
            back: "Optional[Door]" = None
            def __init__(self, doors: dict[str, Door]):
                self.front = Door()
                self.doors = doors
            @property
            def main(self) -> Door | None: ...
            async def find(self): return self.front
            async def lock(self):
                self.front.«certain»close(), self.back.«certain»close(), self.main.«certain»close()
                (await self.find()).«certain»close()
                for name, door in self.doors.items():
                    door.«certain»close()
                [each.«certain»close() for each in sorted(self.doors.values())]
    """)  # fmt: skip


def test_a_variable_has_the_type_that_reaches_the_use(tree):
    uses_of_close(tree, """
        def go(thing, flag):
            x = File()
            x.close()
            x = Door()
            x.«certain»close()
            if isinstance(thing, File):
                thing.close()
            thing.«possible»close()
            assert isinstance(thing, Door)
            thing.«certain»close()
    """)  # fmt: skip


def test_generics_are_filled_in_and_an_open_type_variable_stays_possible(tree):
    uses_of_close(tree, """
        from typing import Any, Generic, TypeVar
        T = TypeVar("T")
        class Box(Generic[T]):
            def get(self) -> T: ...
        class Doors(Box[Door]): ...
        def build(kind: type[T]) -> T: ...
        def go(doors: Doors, files: Box[File], anything: T, loose: Any):
            doors.get().«certain»close(), files.get().close(), build(Door).«certain»close()
            anything.«possible»close(), loose.«possible»close()
    """)  # fmt: skip


def test_a_call_through_a_base_class_or_a_protocol_is_possible(tree):
    check_uses(tree, {"a.py": """
        from typing import Protocol
        class Closes(Protocol):
            def close(self): ...
        class Base:
            def close(self): ...
        class Door(Base):
            def «target»close(self):
                super().close()
        class Gate(Door):
            def «certain override»close(self):
                super().«certain»close()
        class Window(Base): ...
        def go(base: Base, closes: Closes, window: Window, gate: Gate):
            base.«possible via Base.close»close(), closes.«possible via Closes.close»close()
            window.close(), gate.close(), Base().close()
    """})  # fmt: skip


def test_a_function_is_followed_through_aliases_stars_and_packages(tree):
    check_uses(tree, {
        "src/lib/__init__.py": 'from .draw import «certain import»draw as «certain import»paint\n',
        "src/lib/draw.py": 'def «target»draw(): ...\n__all__ = ["«certain import»draw"]\n',
        "tests/a.py": "import lib\nfrom lib import «certain»paint as «certain»p\n«certain»p(), lib.«certain»paint\n",
        "tests/b.py": "from lib.draw import *\n«certain call»draw()\ndef go(draw): draw(draw=1)\n",
        "tests/c.py": "from turtle import draw\nfrom elsewhere import paint\ndraw(), paint()\n",
    })  # fmt: skip


def test_a_class_has_each_role(tree):
    check_uses(tree, {"a.py": """
        class «target»Door: ...
        class Gate(«certain extends»Door):
            def Door(self, a: "list[«certain type»Door]") -> «certain type»Door:
                return «certain call»Door() or isinstance(a, «certain read»Door)
    """})  # fmt: skip


def test_a_field_is_defined_where_it_is_first_set(tree):
    check_uses(tree, {"a.py": """
        class Door:
            def __init__(self, width):
                self.«target»width = width
        class Gate(Door):
            def widen(self):
                self.«certain write»width = self.«certain read»width + 1
    """})  # fmt: skip


def test_a_constructor_is_used_where_its_class_is_called(tree):
    check_uses(tree, {"a.py": """
        class Door:
            def «target»__init__(self): ...
        def go(door: Door):
            «certain call»Door()
    """})  # fmt: skip


def test_cycles_of_imports_classes_and_assignments_end(tree):
    check_uses(tree, {
        "things.py": DOOR,
        "a.py": """
            from b import B, x
            class A(B): ...
            y = z
            z = y
            A().«possible»close(), x.«possible»close(), y.«possible»close()
        """,
        "b.py": "from a import A, x\nclass B(A): ...\n",
    })  # fmt: skip


def test_code_with_a_syntax_error_gives_its_lines_as_possible(tree):
    uses_of_close(tree, """
        def fine(door: Door):
            door.«certain»close()
        def broken(file: File:
            file.«possible»close(
    """)  # fmt: skip


def test_names_outside_ascii_keep_their_places(tree):
    check_uses(tree, {"a.py": """
        def «target»größe(): "ñ"
        def grüße(): ...
        grüße("é", «certain call»größe())
    """})  # fmt: skip


def test_callees_are_in_order_with_each_override_and_stored_function(tree):
    found = callees(tree, {"a.py": """
        class Base:
            def __init__(self):
                self.hook = helper
            def put(self): ...
        class Disk(Base):
            def put(self): ...
        def helper(): ...
        def «target»go(base: Base, other):
            print(helper())
            Disk().put()
            base.put()
            base.hook()
            other.put()
    """})  # fmt: skip
    assert found == [
        *("helper", "Base.__init__", "Disk.put"),
        *("Base.put", "Disk.put?", "helper?", "Base.put?", "Disk.put?"),
    ]


def test_a_descriptor_and_an_overload_give_their_types(tree):
    uses_of_close(tree, """
        from typing import Any, Callable, Generic, TypeVar, overload
        T = TypeVar("T")
        class Late(Generic[T]):
            def __get__(self, instance, owner) -> "Late[T] | T": ...
        class House:
            door = Late[Door]()
        @overload
        def build(kind: Callable[..., T]) -> T: ...
        def build(kind: Any) -> Any: ...
        House().door.«certain»close(), build(Door).«certain»close(), build(File).close()
    """)  # fmt: skip


def test_a_librarys_object_may_hold_the_projects_own(tree):
    check_uses(tree, {
        "settings.py": "«target»DEBUG = True\n",
        "a.py": "import logging\nfrom django.conf import settings\nsettings.«possible»DEBUG, logging.DEBUG\n",
    })  # fmt: skip


def test_a_field_that_a_subclass_sets_anew_is_still_the_same_attribute(tree):
    check_uses(tree, {"a.py": """
        class Base:
            «target»kind = None
        class Door(Base):
            «certain override»kind = "door"
        Door().«possible via Door.kind»kind
    """})  # fmt: skip


def test_a_fixture_is_used_by_the_parameters_that_ask_for_it(tree):
    check_uses(tree, {
        "conftest.py": "import pytest\n@pytest.fixture\ndef «target»door(): ...\n",
        "test_a.py": "def test_it(«certain»door):\n    assert door\ndef helper(door): ...\n",
        "test_b.py": "import pytest\n@pytest.fixture\ndef door(«certain»door): ...\ndef test_it(door): ...\n",
    })  # fmt: skip


def test_a_member_of_an_enum_is_an_instance_of_it(tree):
    check_uses(tree, {"a.py": """
        from enum import Enum, auto
        class Case(Enum):
            UPPER = "upper"
            OTHER = auto()
            _prefix = "case"
            def «target»title(self): ...
        Case.UPPER.«certain»title(), Case.OTHER.«certain»title(), Case._prefix.title()
        for each in Case:
            each.«certain»title()
    """})  # fmt: skip


def test_a_generic_class_takes_its_arguments_from_its_constructor(tree):
    uses_of_close(tree, """
        import io
        from typing import Generic, TypeVar
        T = TypeVar("T", bound=io.IOBase)
        class holding(Generic[T]):
            def __init__(self, thing: T): ...
            def __enter__(self) -> T: ...
        with holding(Door()) as door, holding(thing=File()) as file:
            door.«certain»close(), file.close()
    """)  # fmt: skip


def test_a_failed_isinstance_test_takes_its_type_out_of_a_union(tree):
    uses_of_close(tree, """
        def go(thing: Door | File | str):
            if isinstance(thing, str):
                pass
            elif isinstance(thing, Door):
                thing.«certain»close()
            else:
                thing.close()
            thing.«certain»close()
            if isinstance(thing, Door):
                return
            thing.close()
    """)  # fmt: skip
