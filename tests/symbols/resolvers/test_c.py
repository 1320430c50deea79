import pytest
from annotated import callees, check_uses
from support import call


def test_a_function_is_used_wherever_no_static_one_or_local_hides_it(tree):
    check_uses(tree, {
        "io.h": "API int __must_check flush(int fd);\n#define FLUSH_ALL() \\\n  «certain call in FLUSH_ALL»flush(-1)\n",
        "io.c": '#include "io.h"\nint «target»flush(int fd)\n{\n\treturn 0;\n}\nEXPORT_SYMBOL(«certain read»flush);\n',
        "use.c": """
            #include "io.h"
            struct ops { int (*flush)(int); } ops = { .flush = «certain read»flush };
            void sync(struct list *all)
            {
                list_for_each(each, all)
                    «certain call in sync»flush(1);  /* flush it */
                ops.flush(2);
            }
            int hidden(int flush) { return flush; }
        """,
        "own.c": "static int flush(int fd) { return 1; }\nint go(void) { return flush(0); }\n",
    })  # fmt: skip


def test_a_static_function_is_used_in_its_file_and_where_that_is_included(tree):
    check_uses(tree, {
        "a.c": "static void step(void);\nvoid go(void) { «certain»step(); }\nstatic void «target»step(void) {}\n",
        "a_test.c": '#include "a.c"\nvoid test(void) { «certain»step(); }\n',
        "b.c": "void other(void) { step(); }\n",
    })  # fmt: skip


def test_a_static_function_may_be_used_by_a_file_that_is_compiled_with_it(tree):
    check_uses(tree, {
        "all.c": '#include "a.c"\n#include "b.c"\n',
        "a.c": "static void «target»step(void) {}\n",
        "b.c": "void go(void) { «possible»step(); }\n",
        "c.c": "void other(void) { step(); }\n",
    })  # fmt: skip


def test_an_opaque_struct_is_used_by_those_that_see_its_announcement(tree):
    check_uses(tree, {
        "parser.h": "struct parser;\n",
        "parser.c": '#include "parser.h"\nstruct «target»parser { int n; };\n',
        "use.c": '#include "parser.h"\nstruct «certain»parser *one;\n',
        "far.c": "struct «possible»parser *other;\n",
    })  # fmt: skip


def test_a_type_in_capitals_is_no_attribute(tree):
    check_uses(tree, {"a.h": """
        typedef void *«target»scanner;
        YY_BUFFER scan (const char *text, «certain»scanner from);
        MY_API «certain»scanner (*hook) (void);
    """})  # fmt: skip


def test_what_a_header_defines_is_used_by_those_that_include_it(tree):
    check_uses(tree, {
        "one/regs.h": "#define «target»CONTROL 1\n",
        "one/all.h": '#include "regs.h"\n',
        "one/a.c": '#include "all.h"\n#if «certain»CONTROL\nint a = «certain»CONTROL;\n#endif\n',
        "two/regs.h": "#define CONTROL 2\n",
        "two/b.c": '#include "regs.h"\nint b = CONTROL;\n',
    })  # fmt: skip


def test_a_tag_is_told_from_a_variable_of_its_name(tree):
    check_uses(tree, {
        "include/page.h": "struct «target»page { int n; };\n",
        "a.c": """
            #include <page.h>
            int f(struct «certain type»page *page) { return page->n + sizeof(struct «certain»page); }
        """,
    })  # fmt: skip


def test_a_field_is_told_by_the_type_of_what_holds_it(tree):
    check_uses(tree, {
        "include/fs.h": """
            struct ops { union { int «target»size; long wide; }; };
            typedef struct { struct ops *ops; int size; } file_t;
            file_t *current(void);
        """,
        "a.c": """
            #include <fs.h>
            static struct ops all[] = { { .«certain write»size = 1 } };
            int f(file_t *file, void *any, int *new)
            {
                file->size = current()->ops->«certain read»size;
                container_of(any, struct ops, wide)->«certain write»size++;
                return ((struct ops *)any)->«certain»size + UNKNOWN(any)->«possible»size;
            }
        """,
    })  # fmt: skip


def test_calls_goes_through_prototypes_macros_and_function_pointers(tree):
    assert callees(tree, {
        "ops.h": """
            struct ops { int (*pull)(void); };
            struct other { int (*pull)(void); };
            #define LOG() 1
            void noise(void);
        """,
        "core.c": """
            #include "ops.h"
            int «target»enter(struct ops *o)
            {
                LOG();
                noise();
                puts("");
                return o->pull();
            }
        """,
        "disk.c": """
            #include "ops.h"
            void noise(void) {}
            static int disk_pull(void) { return 0; }
            static int net_pull(void) { return 0; }
            struct ops disk = { .pull = disk_pull };
            struct other net = { .pull = net_pull };
        """,
    }) == ["LOG", "noise", "disk_pull?"]  # fmt: skip


def test_calls_takes_a_macro_from_the_nearest_include_folder(tree):
    assert callees(tree, {
        "include/os/hint.h": "#define likely(x) (x)\n",
        "tools/include/os/hint.h": "#define likely(x) (x)\n",
        "fs/a.c": "#include <os/hint.h>\nint «target»go(int n) { return likely(n); }\n",
    }) == ["likely"]  # fmt: skip


DOOR = """
    namespace home {
    class API_EXPORT Door {
     public:
      void Close();
      Door* Next();
    };
    struct File { void Close(); };
    }
"""


def test_a_method_is_found_through_pointers_containers_and_auto(tree):
    check_uses(tree, {
        "door.h": DOOR,
        "door.cc": """
            #include "door.h"
            using namespace home;
            void Door::«target»Close() {}
            Door* Door::Next() { «certain call in Door.Next»Close(); return this; }
        """,
        "use.cc": """
            #include "door.h"
            template <class T> struct Holder { T* operator->(); T& get(); };
            template <class T> void any(T t) { t.«possible»Close(); }
            void leave(std::unique_ptr<home::Door> door, std::map<int, home::Door*>& all,
                       Holder<home::Door> held, home::File file) {
              door->Next()->«certain»Close();
              for (auto& each : all) each.second->«certain»Close();
              auto made = std::make_shared<home::Door>();
              made->«certain»Close();
              held->«certain»Close();
              held.get().«certain»Close();
              auto pointer = &home::Door::«certain read»Close;
              file.Close();
            }
        """,
    })  # fmt: skip


def test_a_method_is_found_through_loops_bindings_and_objects_that_are_called(tree):
    check_uses(tree, {"a.cc": """
        struct Door { void «target»Close(); };
        struct Hall { const Door* begin() const; Door& operator()(int); Door& operator[](int); };
        void leave(Hall hall, std::map<int, Door> all, std::function<Door()> make) {
          for (const auto& door : hall) door.«certain»Close();
          for (auto& [number, door] : all) door.«certain»Close();
          hall(1).«certain»Close();
          hall[1].«certain»Close();
          make().«certain»Close();
        }
    """})  # fmt: skip


def test_the_standard_library_is_known_where_a_project_adds_to_it(tree):
    check_uses(tree, {"a.cc": """
        struct Door { void «target»Close(); };
        namespace std { template <> struct hash<Door> {}; }
        void leave(std::vector<Door>::iterator door) { door->«certain»Close(); }
    """})  # fmt: skip


SINKS = """
    struct Sink { virtual void %sPut(int n) = 0; };
    struct Disk : Sink {
      void %sPut(int n) override {}
      void Put(const char* text, int n) {}
    };
    void go(Sink& sink, Disk* disk) { sink.%sPut(1); disk->%sPut(1); disk->Put("a", 1); }
"""


def test_a_virtual_method_has_overrides(tree):
    check_uses(tree, {"a.cc": SINKS % ("«target»", "«certain override»", "«certain call»", "")})


def test_a_virtual_call_may_reach_an_override(tree):
    check_uses(tree, {"a.cc": SINKS % ("", "«target»", "«possible via Sink.Put»", "«certain»")})


def test_namespaces_keep_namesakes_apart(tree):
    check_uses(tree, {
        "a.h": "namespace a { class «target»Writer {}; }\nnamespace b { class Writer {}; }\n",
        "use.cc": """
            #include "a.h"
            namespace a { namespace inner { «certain type»Writer one; } }
            namespace b { Writer two; class Mine : public a::«certain extends»Writer {}; }
            namespace c { using a::«certain import»Writer; «certain»Writer three; }
        """,
    })  # fmt: skip


def test_a_class_that_a_header_only_announces_is_completed_by_its_user(tree):
    check_uses(tree, {
        "db.h": "class Cache;\nclass Db { public: Cache* cache; };\n",
        "cache.h": "class Cache { public: void «target»Drop() {} };\n",
        "use.cc": '#include "db.h"\n#include "cache.h"\nvoid f(Db db) { db.cache->«certain»Drop(); }\n',
    })  # fmt: skip


def test_an_announcement_with_an_export_macro_is_no_variable(tree):
    check_uses(tree, {
        "cache.h": "class LIB_EXPORT Cache;\nclass LIB_EXPORT Cache { public: void «target»Drop() {} };\n",
        "use.cc": '#include "cache.h"\nvoid f(Cache* cache) { cache->«certain»Drop(); }\n',
    })  # fmt: skip


def test_a_nested_class_is_told_from_a_namesake_that_another_class_announces(tree):
    check_uses(tree, {
        "table.h": "class Table {\n  struct Rep;\n  «certain»Rep* rep;\n};\n",
        "builder.h": "class Builder {\n  struct Rep;\n  Rep* rep;\n};\n",
        "table.cc": '#include "table.h"\n#include "builder.h"\nstruct Table::«target»Rep {};\n',
    })  # fmt: skip


def test_a_class_is_used_where_it_is_only_announced(tree):
    check_uses(tree, {
        "node.h": "namespace a { class «target»Node {}; }\nnamespace b { class Node {}; }\n",
        "emit.h": "namespace a { class Node; }\nnamespace b { class Node; }\n",
        "emit.cc": """
            #include "emit.h"
            namespace a { void emit(«certain»Node& node) {} }
            namespace b { void emit(Node& node, a::«certain»Node& other) {} }
        """,
    })  # fmt: skip


def test_the_name_of_a_test_hides_nothing(tree):
    check_uses(tree, {"a.cc": "struct «target»Blob {};\nTEST(Load, Blob) { «certain in Load.Blob»Blob(); }\n"})


def test_a_mock_is_an_override(tree):
    check_uses(tree, {"a.cc": """
        struct Sink { virtual void «target»Put(int n) = 0; };
        struct Old : Sink { MOCK_METHOD1(«certain override»Put, void(int)); };
        struct New : Sink { MOCK_METHOD(void, «certain override»Put, (int), (override)); };
    """})  # fmt: skip


def test_a_member_of_a_specialisation_may_be_meant_wherever_the_templates_is(tree):
    check_uses(tree, {"a.cc": """
        template <class T> struct Codec { static void read() {} };
        template <> struct Codec<int> { static void «target»read() {} };
        void f() { Codec<int>::«possible»read(); }
    """})  # fmt: skip


def test_a_conversion_operator_sees_its_class(tree):
    check_uses(tree, {"a.cc": """
        struct File { bool «target»empty() const; operator bool() const; };
        File::operator bool() const { return «certain»empty(); }
    """})  # fmt: skip


def test_a_number_picks_an_overload_by_its_form(tree):
    check_uses(tree, {"a.cc": """
        void «target»put(float number) {}
        void put(double number) {}
        void f() { «certain»put(1.5f); «certain»put(1e3F); put(1e3); put(.5); «possible»put(0x1f); }
    """})  # fmt: skip


def test_a_header_among_cpp_files_is_cpp(tree):
    check_uses(tree, {
        "sink.h": "struct Sink { virtual void «target»put() = 0; };\n",
        "disk.cpp": '#include "sink.h"\nstruct Disk : Sink { void «certain override»put() override {} };\n',
    })  # fmt: skip


def test_a_header_with_no_sign_of_cpp_may_still_name_a_class(tree):
    check_uses(tree, {
        "state.h": "struct «target»State { public: int n; };\n",
        "browse.h": "struct State;\nvoid browse(«certain»State* state);\n",
        "browse.cc": "",
        "lone.h": '#include "state.h"\nvoid dump(«certain»State* state);\n',
        "getopt.c": "",
    })  # fmt: skip


def test_a_comment_makes_no_header_cpp(tree):
    check_uses(tree, {
        "page.h": "struct page {\n\t/* public: */\n\tint «target»private;\n};\n",
        "a.c": '#include "page.h"\nint f(struct page *page) { return page->«certain»private; }\n',
    })  # fmt: skip


def test_a_variable_hides_no_namespace(tree):
    check_uses(tree, {"a.cc": """
        namespace log { class «target»Reader {}; }
        void f(int log) { log::«certain»Reader reader; }
    """})  # fmt: skip


def test_an_overload_is_picked_by_its_arguments_and_is_possible_where_they_are_unknown(tree):
    check_uses(tree, {"a.cc": """
        struct Key {};
        void «target»put(Key* key) {}
        void put(const char* text) {}
        void put(int one, int two) {}
        void f(Key key) { «certain»put(&key); «possible»put(unknown()); put("a"); put(1, 2); }
    """})  # fmt: skip


def test_calls_lists_constructors_bodies_and_overrides(tree):
    assert callees(tree, {
        "a.h": "class Sink {\n public:\n  Sink(int n);\n  virtual void Put();\n};\n",
        "a.cc": """
            #include "a.h"
            Sink::Sink(int n) {}
            void Sink::Put() {}
            struct Disk : Sink {
              void Put() override {}
            };
            void «target»go(Sink* any) { Sink made(1); any->Put(); }
        """,
    }) == ["Sink.Sink", "Sink.Put", "Disk.Put?"]  # fmt: skip


def test_a_cycle_of_headers_and_typedefs_ends(tree):
    check_uses(tree, {
        "a.h": '#include "b.h"\ntypedef B A;\nstruct s { int «target»n; };\n',
        "b.h": '#include "a.h"\ntypedef A B;\n',
        "a.c": '#include "a.h"\nint f(A *a) { return a->«possible»n; }\n',
    })  # fmt: skip


def test_a_macro_may_mean_a_struct_or_the_function_of_its_name(tree):
    text = """
        struct {}item {{
            TAILQ_ENTRY(«possible»item) entry;
        }};
        void printflike(1, 2) item(const char *, ...);
        TAILQ_HEAD(items, «possible»item);
        void
        {}item(const char *format, ...) {{}}
    """
    check_uses(tree, {"a.c": text.format("«target»", "")})
    check_uses(tree, {"a.c": text.format("", "«target»")})


CPP_DOOR = """
    namespace house {
    class HOUSE_API HOUSE_ALIGNED(8) Door {
     public:
      void «target»close() {}
    };
    class File { public: void close() {} };
    }
"""


def test_a_function_before_a_stray_semicolon_still_has_its_parameters(tree):
    check_uses(tree, {"door.hpp": CPP_DOOR, "a.cc": """
        #include "door.hpp"
        void leave(house::Door& door, house::File& file) {
          door.«certain call in leave»close();
          file.close();
        }
        REGISTER(leave);
    """})  # fmt: skip


def test_a_brace_that_only_the_else_branch_opens_is_kept(tree):
    check_uses(tree, {"door.hpp": CPP_DOOR, "a.cc": """
        #include "door.hpp"
        namespace house {
        void guarded() {
        #ifdef NO_EXCEPTIONS
        #else
          try {
        #endif
        #ifndef NO_EXCEPTIONS
          } catch (...) {}
        #endif
        }
        void leave(Door& door) { door.«certain call in house.leave»close(); }
        }
    """})  # fmt: skip


def test_a_template_parameter_as_a_trailing_result_is_no_other_type(tree):
    check_uses(tree, {"a.cc": """
        struct «target»T {};
        template <typename T> auto first(T a) -> T { return a; }
        auto make() -> «certain type»T { return {}; }
    """})  # fmt: skip


@pytest.mark.parametrize("macro", ["HOUSE_FINAL", "CXX11_FINAL"])
def test_a_macro_in_place_of_final_is_not_the_name_of_its_class(tree, macro):
    check_uses(tree, {"door.hpp": CPP_DOOR, "gate.hpp": f"""
        #include "door.hpp"
        struct Gate {macro} : public house::Door {{}};
    """, "a.cc": """
        #include "gate.hpp"
        void leave(Gate& gate) { gate.«certain»close(); }
    """})  # fmt: skip
    assert call("def", "Gate")["data"][0]["symbols"][0]["name"] == "Gate"


def test_overloads_in_two_headers_of_one_namespace_are_two_functions(tree):
    check_uses(tree, {
        "ui.hpp": "namespace ui { bool pressed(int key); }",
        "inner.hpp": "namespace ui { bool pressed(int key, int owner); }",
        "ui.cc": """
            #include "ui.hpp"
            #include "inner.hpp"
            bool ui::«target»pressed(int key) { return pressed(key, 0); }
            bool ui::pressed(int key, int owner) { return true; }
            bool both() { return ui::«certain»pressed(1) && ui::pressed(1, 2); }
        """,
    })  # fmt: skip
