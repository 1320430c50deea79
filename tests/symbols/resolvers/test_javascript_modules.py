"""Imports and exports in JavaScript and TypeScript. The marks are explained in annotated.py."""

import pytest
from annotated import check_uses

DRAW = "export function «target»draw() {}"


def test_aliases_are_followed_through_re_exports(tree):
    check_uses(tree, {
        "lib/draw.ts": DRAW,
        "lib/index.ts": 'export { «certain import»draw as «certain import»paint } from "./draw.js"',
        "all.ts": 'export * from "./lib"; export * as art from "./lib/draw"',
        "a.ts": """
            import { «certain import»paint as «certain import»p, art } from "./all"
            function go() { «certain call in go»p(); art.«certain call»draw(); [1].map(p => p) }
        """,
        "b.ts": "export function draw() { draw() }",
    })  # fmt: skip


def test_a_default_export_is_found_under_any_name(tree):
    check_uses(tree, {
        "button/index.tsx": "function «target»Button() {}\nexport default «certain import»Button",
        "button/inner/up.tsx": 'import «certain import»Up from ".."\nconst a = <«certain call»Up />',
        "all.ts": 'export { «certain import»default as «certain import»Knob } from "./button"',
        "a.tsx": """
            import { «certain import»Knob } from "./all"
            import Button from "node:library"
            const Late = lazy(() => «possible via default»import("./button"))
            const a = <Button><«certain call»Knob /></Button>
        """,
    })  # fmt: skip


def test_dynamic_imports_are_followed(tree):
    check_uses(tree, {"draw.ts": DRAW, "a.ts": """
        const { «certain import»draw } = await import("./draw")
        «certain call»draw();
        (await import("./draw")).«certain call»draw()
        import("./draw").then((module) => module.«certain call»draw())
    """})  # fmt: skip


@pytest.mark.parametrize(
    "export",
    [
        "function «target»draw() {}\nmodule.exports = { «certain import»draw }",
        "exports.«target»draw = function () {}",
        "module.exports = { «target»draw() {} }",
        "function «target»draw() {}\nmodule.exports.«certain»draw = «certain import»draw",
    ],
)
def test_commonjs_exports_are_followed(tree, export):
    check_uses(tree, {"lib.js": export, "a.js": """
        const { «certain import»draw: «certain import»paint } = require("./lib")
        const lib = require("./lib"), other = require("fs")
        «certain call»paint(); lib.«certain call»draw(); other.draw()
    """})  # fmt: skip


def test_a_whole_commonjs_module_may_be_one_function(tree):
    check_uses(tree, {
        "make.js": "module.exports = function «target»build() {}",
        "a.js": """
            const «certain import»create = require("./make")
            «certain call»create(); «certain call»require("./make")()
        """,
        "b.mjs": 'import «certain import»made from "./make.js"',
    })  # fmt: skip


@pytest.mark.parametrize(
    ("manifests", "specifier"),
    [
        (
            {
                "app/tsconfig.json": '\ufeff{ // ours\r\n "extends": ["../base"], }',
                "base.json": '{"compilerOptions": {/* "x" */ "paths": {"@/*": ["./gone/*", "./lib/src/*"],}}}',
            },
            "@/draw",
        ),
        ({"jsconfig.json": '{"compilerOptions": {"baseUrl": "lib"}}'}, "src/draw"),
        (
            {
                "tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}',
                "tsconfig.app.json": '{"compilerOptions": {"paths": {"~": ["./lib/src/draw.ts"]}}}',
            },
            "~",
        ),
        ({"package.json": '{"imports": {"#*": "./lib/src/*.js"}}'}, "#draw"),
        (
            {
                "package.json": '{"workspaces": ["*"]}',
                "app/package.json": '{"dependencies": {"@shop/art": "*"}}',
                "lib/package.json": '{"name": "@shop/art", "exports": {"./pen": {"import": "./dist/draw.js"}}}',
            },
            "@shop/art/pen",
        ),
    ],
    ids=["paths", "baseUrl", "references", "imports", "workspace"],
)
def test_a_specifier_is_resolved_by(tree, manifests, specifier):
    use = f'import {{ «certain import»draw }} from "{specifier}"'
    check_uses(tree, manifests | {"lib/src/draw.ts": DRAW, "app/a.ts": use})


def test_only_a_known_library_rules_an_import_out(tree):
    check_uses(tree, {
        "package.json": '{"dependencies": {"canvas": "1"}}',
        "tsconfig.json": '{"extends": "./tsconfig.json", "compilerOptions": {"paths": 3}}',
        "draw.ts": DRAW,
        "a.ts": 'import { draw } from "canvas"; draw()',
        "b.ts": 'import { «possible»draw } from "@/bundler-alias"; «possible»draw()',
    })  # fmt: skip


def test_a_cycle_of_re_exports_ends(tree):
    check_uses(tree, {
        "draw.ts": DRAW,
        "a.ts": 'export * from "./b"',
        "b.ts": 'export * from "./a"; import { «possible»draw } from "./a"',
    })  # fmt: skip


def test_a_scripts_functions_are_global(tree):
    check_uses(tree, {
        "a.js": "function «target»draw() {}",
        "b.js": "«certain call»draw(); function f() { if (a) { var draw } draw() }",
    })  # fmt: skip


def test_a_components_script_is_resolved_and_its_template_is_possible(tree):
    check_uses(tree, {"draw.ts": DRAW, "A.vue": """
        <template><a @click="«possible»draw()" /></template>
        <script setup lang="ts">
        import { «certain import»draw } from "./draw"
        </script>
    """})  # fmt: skip


def test_a_type_and_a_value_of_one_name_are_told_apart_and_namespaces_are_entered(tree):
    check_uses(tree, {"a.ts": """
        export namespace art { export interface «target»Pen {} }
        import Quill = art.«certain import»Pen
        class Nib implements art.«certain extends»Pen {}
        function f<Pen>(a: Pen, b: art.«certain type»Pen) {}
    """.replace("Quill", "«certain import»Quill")})  # fmt: skip


def test_a_declaration_file_may_stand_for_the_javascript_that_it_describes(tree):
    check_uses(tree, {
        "lib/pen.js": "exports.make = () => ({ «target»draw() {} })",
        "index.d.ts": "export interface Pen { draw(): void }",
        "a.ts": 'import { Pen } from "./index.js"\nfunction f(pen: Pen) { pen.«possible via Pen.draw»draw() }',
    })  # fmt: skip


def test_a_default_export_that_wraps_a_function_may_use_it(tree):
    check_uses(tree, {
        "row.jsx": "const «target»Row = () => <a />\nexport default connect(state)(«certain read»Row)",
        "a.jsx": 'import «possible via default»Line from "./row"\nconst a = <«possible call via default»Line />',
    })  # fmt: skip


def test_what_is_added_to_a_library_may_be_used_through_it(tree):
    use = 'import { Server } from "node:http"\nfunction f(a: Server) { a.«possible»drain() }'
    check_uses(tree, {"a.ts": use, "b.ts": 'declare module "node:http" { interface Server { «target»drain() } }'})
    check_uses(tree, {"a.ts": use, "b.ts": "Server.prototype.«target»drain = function () {}"})


def test_a_name_that_is_taken_from_a_loaded_module_is_its_export(tree):
    check_uses(tree, {
        "a.ts": "export function «target»draw() {}",
        "b.ts": "const load = () => import('./a')\nconst { «certain»draw } = await load()\n«certain call»draw()",
    })  # fmt: skip


def test_an_object_has_the_exports_of_each_module_that_is_spread_into_it(tree):
    check_uses(tree, {
        "a.ts": "export function «target»draw() {}",
        "b.ts": "export const other = 1",
        "c.ts": "import * as a from './a'\nimport * as b from './b'\nconst z = { ...a, ...b }\nz.«certain»draw()",
    })  # fmt: skip


def test_a_cast_may_name_a_type_through_two_namespaces(tree):
    check_uses(tree, {
        "a.ts": "export interface «target»Door {}",
        "b.ts": "export * as core from './a'",
        "c.ts": "import * as z from './b'\nf() as z.core.«certain»Door;\nf() satisfies z.core.«certain»Door;",
    })  # fmt: skip


def test_typings_that_declare_their_own_package_are_what_it_exports(tree):
    check_uses(tree, {
        "package.json": '{"name": "@shop/term", "types": "typings/term.d.ts"}',
        "typings/term.d.ts": 'declare module "@shop/term" {\n  export interface «target»Line {}\n}',
        "src/a.ts": """
            import { «certain import»Line as «certain import»Api } from "@shop/term"
            let a: «certain type»Api
        """,
        "src/b.ts": "export interface Line {}\nlet b: Line",
    })  # fmt: skip
