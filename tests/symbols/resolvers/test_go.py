"""Uses and calls in Go. The marks are explained in annotated.py."""

import pytest
from annotated import callees, check_uses

MODULE = {"go.mod": "module example.com/shop\n"}
DOOR = """
    package parts
    type Door struct{}
    func (d *Door) «target»Close() error { return nil }
    func New() (*Door, error) { return nil, nil }
    type File struct{}
    func (f File) Close() error { return nil }
"""


def using_a_door(tree, code, imports=""):
    header = f'package use\nimport ("example.com/shop/parts"; {imports})\n'
    check_uses(tree, MODULE | {"parts/door.go": DOOR, "use/use.go": header + code})


def test_a_function_is_told_from_locals_and_from_other_packages_namesakes(tree):
    check_uses(tree, MODULE | {
        "v2/draw.go": "package paint\nfunc «target»Draw() {}",
        "v2/more.go": """
            package paint
            func all() { «certain call in all»Draw(); Draw := «certain read»Draw; Draw() }
            func own(Draw func()) { Draw() }
        """,
        "v2/draw_test.go": 'package paint_test\nimport . "example.com/shop/v2"\nvar _ = «certain read»Draw',
        "other/draw.go": "package other\nfunc Draw() { Draw() }",
        "main.go": """
            package main
            import ("example.com/shop/v2"; p "example.com/shop/other"; "image/draw")
            func main() { paint.«certain call»Draw(); p.Draw(); draw.Draw() }
        """,
    })  # fmt: skip


@pytest.mark.parametrize(
    "body",
    [
        "d, _ := parts.New(); d.§()",
        "var d parts.Door; defer d.§()",
        "(&parts.Door{}).§()",
        "new(parts.Door).§()",
        "new(parts.Door{}).§()",
        "(*parts.Door).§(nil)",
        "for _, d := range []*parts.Door{} { d.§() }",
        "for d := range make(chan parts.Door) { d.§() }",
        "if d, ok := make(map[int]*parts.Door)[1]; ok { d.§() }",
        "x.(*parts.Door).§()",
        "switch v := x.(type) { case *parts.Door: v.§(); case parts.File: v.Close() }",
        "f := func() *parts.Door { return nil }; f().§()",
        "for _, c := range []struct{ d parts.Door }{} { c.d.§() }",
        "d := parts.File{}; { d := parts.Door{}; d.§() }; d.Close()",
    ],
)
def test_a_receiver_gets_its_type_from(tree, body):
    using_a_door(tree, "func f(x any) { " + body.replace("§", "«certain call in f»Close") + " }")


def test_the_shallowest_embedded_method_wins_and_overrides_nothing(tree):
    using_a_door(tree, """
type Deep struct{ parts.File }
type House struct { Deep; *parts.Door }
type Own struct{ parts.Door }
func (Own) Close() error { return nil }
type Copy parts.Door
func (Copy) Close() error { return nil }
type Same = parts.Door
func f(h House, o Own, c Copy, s Same) {
    h.«certain»Close(); o.Close(); o.Door.«certain»Close(); c.Close(); s.«certain»Close()
}""")  # fmt: skip


def test_type_arguments_are_followed_whether_written_or_inferred(tree):
    using_a_door(tree, """
type Box[T any] struct{ item T }
func (b *Box[U]) Get() U { return b.item }
func First[T any](all []T) T { return all[0] }
func f(b Box[parts.Door], doors []parts.Door, files []parts.File, p atomic.Pointer[parts.Door]) {
    b.Get().«certain»Close()
    First(doors).«certain»Close()
    First[parts.Door](nil).«certain»Close()
    First(files).Close()
    p.Load().«certain»Close()
}""", '"sync/atomic"')  # fmt: skip


def test_a_librarys_value_is_not_ours_unless_it_may_hand_ours_back(tree):
    using_a_door(tree, """
func f(d *parts.Door, c io.Closer, r io.ReadCloser) {
    file, _ := os.Open("a"); file.Close()
    lib.Must(d).«possible»Close()
    c.«possible via io.Closer.Close»Close()
    r.Close()
}""", '"io"; "os"; "other.org/lib"')  # fmt: skip


def test_a_call_through_an_interface_is_possible_for_the_types_that_can_be_behind_it(tree):
    using_a_door(tree, """
type Closer interface{ Close() error }
type Quiet interface{ Close() bool }
type Lock interface { Closer; Turn() }
type Gate interface { Close() error; Swing() }
type Big struct{ parts.Door }
func (Big) Swing() {}
func f(c Closer, q Quiet, l Lock, g Gate) {
    c.«possible via Closer.Close»Close(); q.Close(); l.Close(); g.«possible via Gate.Close»Close()
}""")  # fmt: skip


def test_an_interfaces_method_lists_what_implements_it(tree):
    check_uses(tree, {"a.go": """
        package a
        type Sink interface { «target»Put(int); Flush() }
        type Disk struct{}
        func (Disk) «certain override»Put(n int) {}
        func (Disk) Flush() {}
        type Half struct{}
        func (Half) Put(int) {}
        type Text struct{}
        func (Text) Put(string) {}
        func (Text) Flush() {}
        func f[S Sink](s S, d Disk) { s.«certain call»Put(1); d.Put(1) }
    """})  # fmt: skip


def test_a_field_is_written_by_a_key_and_a_type_has_roles(tree):
    code = """
        package a
        type {T}Job struct{{ {F}Name string }}
        type Task struct{{ {E}Job }}
        type Other struct{{ Name string }}
        var all = map[string]*{U}Job{{"a": {{{W}Name: ""}}}}
        func f(t Task) {{ t.{W}Name = t.{R}Name; _ = Other{{Name: ""}} }}
    """
    none = dict.fromkeys("TFEUWR", "")
    check_uses(tree, {"a.go": code.format(**none | {"F": "«target»", "W": "«certain write»", "R": "«certain read»"})})
    check_uses(tree, {"a.go": code.format(**none | {"T": "«target»", "E": "«certain extends»", "U": "«certain type»"})})


@pytest.mark.parametrize(
    ("manifests", "folder"),
    [
        ({"app/go.mod": "module a.org/app\nreplace b.org/lib => ../lib\n"}, "lib"),
        (
            {"app/go.mod": "module a.org/app", "lib/go.mod": "module b.org/lib", "go.work": "use (\n./app\n./lib\n)"},
            "lib",
        ),
        ({}, "b.org/lib"),
    ],
    ids=["replace", "workspace", "no module"],
)
def test_an_import_of_another_module_is_followed(tree, manifests, folder):
    use = 'package app\nimport "b.org/lib"\nvar _ = lib.«certain call»Run()'
    check_uses(tree, manifests | {f"{folder}/lib.go": "package lib\nfunc «target»Run() int", "app/app.go": use})


def test_types_are_followed_through_vendor(tree):
    check_uses(tree, MODULE | {
        "vendor/b.org/lib/lib.go": "package lib\nfunc Must[T any](value T) T { return value }",
        "a.go": """
            package a
            import "b.org/lib"
            type Door struct{}
            func (d Door) «target»Close() { lib.Must(d).«certain»Close() }
        """,
    })  # fmt: skip


def test_variants_for_platforms_are_one_symbol(tree):
    check_uses(tree, {
        "a_linux.go": "package a\nfunc open() {}",
        "a_windows.go": "package a\nfunc «target»open() {}",
        "a.go": "package a\nfunc f() { «certain call»open() }",
        "generate.go": "//go:build ignore\n\npackage a\nfunc open() { open() }",
    })  # fmt: skip


def test_calls_go_through_interfaces_and_functions_in_fields(tree):
    assert callees(tree, {"a.go": """
        package a
        type Sink interface{ Put() }
        type Disk struct{ pull func() }
        func (Disk) Put() {}
        type Size int
        func read() {}
        func write() {}
        func First[T any](T) {}
        var disk = Disk{pull: read}
        func setUp() {
            disk.pull = write
        }
        func «target»run(s Sink) { First[int](len("")); _ = Size(1); s.Put(); disk.pull() }
    """}) == ["First", "Disk.Put?", "read?", "write?"]  # fmt: skip
