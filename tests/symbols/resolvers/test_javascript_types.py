"""Members in JavaScript and TypeScript. The marks are explained in annotated.py."""

import pytest
from annotated import callees, check_uses

THINGS = """
    export class Door { «target»close() {} ; again() { return this } ; static make() { return new Door() } }
    export class File { close() {} }
"""


def using_a_door(tree, code, name="use.ts"):
    code = code.replace("§", "«certain»close")
    check_uses(tree, {"things.ts": THINGS, name: 'import { Door, File } from "./things"\n' + code})


@pytest.mark.parametrize(
    "code",
    [
        "function f(a: Door | undefined, b: File) { a?.§(); b.close() }",
        "Door.make().again().§()",
        "class A { constructor(private a: Door) {} ; get b() { return this.a } ; f() { this.b.§() } }",
        "function f({ a: [b] }: { a: Door[] }) { b.§() }",
        "function f(all: Map<string, Door[]>) { for (const [, some] of all) some.forEach((a) => a.§()) }",
        "async function f(a: () => Promise<Door>) { (await a()).§(); a().then((b) => b.§()) }",
        "function first<T>(all: T[]): T {}\nfirst([new Door()]).§(); first([new File()]).close()",
        "class Box<T> { item: T }\nclass Doors extends Box<Door> {}\nnew Doors().item.§()",
        "function f<T extends Door>(a: T, b: Partial<Door>, c: Record<string, Door>) { a.§(); b.§(); c.x.§() }",
        "type A = { door: Door } & { b: 1 }\nfunction f(a: A['door']) { a.§() }",
        "function f(a: ReturnType<typeof Door.make>) { a.§() }",
        "interface On<T> { a: T }\nfunction on<T>(f: (a: T) => void): On<T> {}\nconst b: On<Door> = on((a) => a.§())",
        "function get(): Door\nfunction get(a: 1): File\nfunction get(a?) {}\nget().§(); get(1).close()",
        "const on: { use(door: Door): void } = { use(a) { a.§() } }",
        "function f(a: Door | File) { if (a instanceof File) return a.close(); a.§() }",
        "declare function is(a): a is Door\nfunction f(a: unknown) { is(a) && a.§() }",
        "function f(a: { is: 'a', it: Door } | { is: 'b', it: File }) { a.is === 'a' ? a.it.§() : a.it.close() }",
        "function f(a: Omit<File, '«possible»close'> & Door) { a.§() }",
        "function f(a: Pick<File, 'a'> & Pick<Door, '«possible»close'>) { a.§() }",
        "const { § } = new Door()",
        "interface Get {\n  <\n    T\n  >(a: T): File\n\n  <\n    T\n  >(): Door\n}\ndeclare const get: Get\nget().§()",
        "function on(...a: [1, (b: File) => 1])\nfunction on(...a: [1, 2, (b: Door) => 1])\non(1, 2, (b) => b.§())",
        "function on(a: () => 1, b: (c: File) => 1)\nfunction on(a: string, b: (c: Door) => 1)\non('', (c) => c.§())",
    ],
)
def test_a_receiver_gets_its_type_in(tree, code):
    using_a_door(tree, code)


def test_what_cannot_be_told_is_possible_and_a_librarys_member_is_dropped(tree):
    using_a_door(tree, """
import fs from "node:fs"
import { wrap, Wrapped } from "node:util"
function f(a: any, b: Door | File, c: Wrapped<Door>) {
    a.«possible»close(); b.«possible»close(); c.«possible»close(); wrap(new Door()).«possible»close(); fs.close()
}""")  # fmt: skip


def test_reacts_hooks_and_props_carry_types(tree):
    using_a_door(tree, """
import { useRef, useState } from "react"
function A(props: { onOpen: (door: Door) => void }) {
    const [a] = useState<Door>()
    a.§(); useRef(new Door()).current.§()
    return <A onOpen={(b) => b.§()} />
}""", "use.tsx")  # fmt: skip


def test_jsdoc_gives_types_to_javascript(tree):
    using_a_door(tree, """
/** @typedef {import("./things").Door} Gate */
/**
 * @param {Gate[]} a
 * @param {File} b
 * @returns {?Door}
 */
function f(a, b) { a[0].§(); b.close(); f().§() }
class A { constructor() { /** @type {Door} */ this.a = load() } ; f() { this.a.§() } }
let c = new Door(); c = load(); c.«possible»close()
""", "use.js")  # fmt: skip


def test_a_call_through_a_base_or_an_interface_is_possible(tree):
    check_uses(tree, {"a.ts": """
        interface Closer { close(): void }
        interface Lock { close(): void; turn(): void }
        export class Base { close() {} }
        class Other extends Base {}
        class Door extends Base { «target»close() { super.close() } }
        class Gate extends Door { «certain override»close() { super.«certain call»close() } }
        function f(a: Base, b: Closer, c: Lock, d: Other) {
            a.«possible via Base.close»close(); b.«possible via Closer.close»close(); c.close(); d.close()
        }
    """})  # fmt: skip


def test_classes_and_objects_implement_an_interface(tree):
    check_uses(tree, {"a.ts": """
        export interface Sink { «target»put(): void; size: number }
        class Disk implements Sink { «certain override»put() {} }
        class Alike { «possible override»put() {} ; size = 1 }
        class Unlike { put() {} }
        function make(): Sink { return { «certain override»put: () => {}, size: 1 } }
        make().«certain call»put()
    """})  # fmt: skip


def test_a_field_is_written_by_keys_and_attributes(tree):
    check_uses(tree, {"a.tsx": """
        export type Props = { «target»title: string }
        type Other = { title: string }
        function A({ «certain read»title }: Props) { return <a title={title} /> }
        const a = <A «certain write»title="" />, b: Props = { «certain write»title: "" }, c: Other = { title: "" }
    """})  # fmt: skip


def test_prototypes_make_classes(tree):
    check_uses(tree, {"a.js": """
        function Door() { this.«certain call»close() }
        Door.prototype.«target»close = function () {}
        Door.prototype.slam = function () { const self = this; later(function () { self.«certain»close() }) }
        function File() {}
        File.prototype = { close() {}, end() { this.close() } }
        new Door().«certain»close(); new File().close()
    """})  # fmt: skip


def test_a_function_that_is_put_on_an_object_may_be_used_through_it(tree):
    check_uses(tree, {
        "api.ts": "function «target»save() {}\nexport const api = { «certain read»save }",
        "a.ts": 'import { api } from "./api"\napi.«possible via api.save»save()',
    })  # fmt: skip


def test_a_constructor_is_used_by_new(tree):
    check_uses(tree, {"a.ts": """
        export class Door { «target»constructor() {} }
        class File { constructor() {} }
        let a: Door = new «certain call»Door(), b = new File()
    """})  # fmt: skip


def test_calls_go_to_constructors_overloads_components_and_implementations(tree):
    assert callees(tree, {"paint.ts": "export default function () {}", "a.tsx": """
        import paint from "./paint"
        interface Sink { put(): void }
        class Disk implements Sink {
            constructor() {}
            put(): void {
            }
        }
        function read(): void
        function read(a?) {}
        const Row = memo(() => <a />)
        const hooks = { pull: save }
        function save() {}
        function «target»run(sink: Sink) {
            new Disk(); read.call(null); sink.put(); hooks.pull(); paint(); console.log(<Row />)
        }
    """}) == ["Disk.constructor", "read", "Disk.put?", "save?", "default", "Row"]  # fmt: skip


def test_a_private_name_belongs_to_its_class(tree):
    check_uses(tree, {"a.js": """
        class A { «target»#run() {} ; f() { this.«certain call in A.f»#run() } }
        class B extends A { #run() {} ; f() { this.#run() } }
    """})  # fmt: skip


def test_a_value_that_starts_as_a_primitive_may_become_anything(tree):
    code = """
const state = { door: false }
state.door.«possible»close(); "a b".split(" ").map(load)[0].«possible»close()
"""
    using_a_door(tree, code, "a.js")


def test_a_constructor_calls_its_bases_and_its_own_methods(tree):
    assert callees(tree, {"a.ts": """
        class Base { constructor() {} ; open() {} }
        export class Door extends Base { «target»constructor() { super(); this.open(); [1].map(String) } }
    """}) == ["Base.constructor", "Base.open"]  # fmt: skip
