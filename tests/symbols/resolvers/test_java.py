from annotated import callees, check_uses

DOOR = """
    package home;
    public class Door {
        public void «target»close() {}
        public Door next() { return this; }
    }
"""


def uses_of_close(tree, members):
    use = f"package app;\nimport home.Door;\nimport java.util.*;\nclass Use {{\n{members}\n}}\n"
    return check_uses(tree, {"src/home/Door.java": DOOR, "src/app/Use.java": use})


def test_a_method_is_told_from_its_namesakes_by_the_receiver(tree):
    uses_of_close(tree, """
        Door front;
        void close() {}
        void leave(Door door, java.io.Reader reader, Object any, org.other.Thing thing) throws Exception {
            door.«certain call in Use.leave»close();
            this.front.next().«certain»close();
            ((Door) any).«certain»close();
            if (any instanceof Door found) found.«certain»close();
            thing.part().«possible»close();
            reader.close(); close(); door.close(1);  // close it
        }
    """)  # fmt: skip


def test_types_are_followed_through_collections_streams_and_lambdas(tree):
    uses_of_close(tree, """
        <T> T same(T value) { return value; }
        void leave(List<Door> doors, Map<String, Door> byName, Door[] all) {
            doors.get(0).«certain»close();
            for (var entry : byName.entrySet()) entry.getValue().«certain»close();
            doors.stream().map(Door::next).filter(d -> d != null).forEach(d -> d.«certain»close());
            doors.forEach(Door::«certain call»close);
            same(all[0]).«certain»close();
        }
    """)  # fmt: skip


def test_types_are_followed_through_diamonds_returns_of_lambdas_and_enums(tree):
    uses_of_close(tree, """
        static class Box<T> { Box(T item) {} T get() { return null; } }
        enum Side { FRONT; Door door; }
        void leave(Optional<Door> door) {
            new Box<>(new Door()).get().«certain»close();
            door.map(d -> { return d.next(); }).get().«certain»close();
            Side.values()[0].door.«certain»close();
        }
    """)  # fmt: skip


def test_an_overload_is_picked_by_its_arguments_and_is_possible_where_they_are_unknown(tree):
    check_uses(tree, {"Log.java": """
        class Log {
            void «target»put(String text) {}
            void put(Object any) {}
            void put(long number) {}
            void put(String... texts) {}
            void use(org.other.Thing thing, Integer boxed) {
                «certain»put("a" + 1);
                «possible»put(thing.part());
                put(1); put(boxed); put(this); put("a", "b");
            }
        }
    """})  # fmt: skip


SINKS = """
    interface Sink<T> { void %sput(T item); }
    class Disk implements Sink<String> {
        public void %sput(String item) {}
        public void put(int other) {}
    }
    class Use {
        void go(Sink<String> sink, Disk disk) {
            sink.%sput("a");
            disk.%sput("a");
            new Sink<Use>() { public void %sput(Use item) {} };
        }
    }
"""


def test_implementations_are_overrides_of_an_interfaces_method(tree):
    check_uses(tree, {"A.java": SINKS % ("«target»", "«certain override»", "«certain call»", "", "«certain override»")})


def test_a_call_through_an_interface_may_reach_an_implementation(tree):
    check_uses(tree, {"A.java": SINKS % ("", "«target»", "«possible via Sink.put»", "«certain»", "")})


def test_a_call_through_a_librarys_interface_may_reach_an_implementation(tree):
    check_uses(tree, {"Job.java": """
        class Job implements Runnable {
            public void «target»run() {}
            void go(Runnable any, String text) { any.«possible via Runnable.run»run(); }
        }
    """})  # fmt: skip


def test_a_class_is_found_through_its_package_imports_and_qualified_names(tree):
    check_uses(tree, {
        "lib/src/main/java/a/Node.java": "package a; public class «target»Node { static class Part {} Node() {} }",
        "lib/src/main/java/b/Node.java": "package b; public class Node { Node next; }",
        "lib/src/test/java/a/Same.java": "package a; class Same extends «certain extends»Node {}",
        "app/c/One.java": "package c; import a.«certain import»Node; class One { { new «certain call»Node(); } }",
        "app/c/All.java": "package c; import a.*; class All { «certain type»Node.Part part; b.Node other; }",
        "app/c/Dom.java": "package c; import org.w3c.dom.Node; class Dom<T> { Node n; a.«certain»Node ours; }",
    })  # fmt: skip


def test_static_imports_and_outer_classes_give_bare_names(tree):
    check_uses(tree, {
        "a/Util.java": """
            package a;
            public class Util {
                public static int «target»twice(int n) { return n; }
                class Inner { int f() { return «certain»twice(1); } }
                class Hides { int twice(int n) { return twice(n); } }
            }
        """,
        "b/Use.java": "package b; import static a.Util.«certain import»twice; class Use { int n = «certain»twice(1); }",
    })  # fmt: skip


def test_a_field_is_told_from_a_local_that_hides_it(tree):
    check_uses(tree, {"A.java": """
        class A {
            int «target»size;
            A(int size) { this.«certain write»size = size; }
            int size() { return «certain read»size; }
        }
    """})  # fmt: skip


def test_a_constructor_is_called_by_new_this_and_super(tree):
    check_uses(tree, {"A.java": """
        class A {
            «target»A(int n) {}
            A() { «certain call»this(1); }
            static A make() { new A(); return new «certain call»A(2); }
        }
        class B extends A { B() { «certain»super(3); } B(int n) { super(); } }
    """})  # fmt: skip


def test_calls_lists_constructors_methods_and_implementations(tree):
    assert callees(tree, {"A.java": """
        interface Sink { void put(); }
        class Disk implements Sink {
            Disk(int size) {}
            public void put() {}
        }
        class A {
            void help() {}
            void «target»go(Sink sink) { new Disk(1); help(); sink.put(); "a".trim(); }
        }
    """}) == ["Disk.Disk", "A.help", "Disk.put?"]  # fmt: skip


def test_a_cycle_of_classes_ends(tree):
    check_uses(
        tree, {"A.java": "class A extends B { void «target»f() {} }\nclass B extends A { void g() { «certain»f(); } }"}
    )
