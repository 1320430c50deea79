from annotated import callees, check_uses

DOOR = """
    pub struct Door;
    impl Door {
        pub fn new() -> Self { Door }
        pub fn open() -> std::io::Result<Door> { Ok(Door) }
        pub fn «target»close(&self) {}
    }
    pub struct File;
    impl File { pub fn close(&self) {} }
"""


def uses_of_close(tree, text):
    head = "mod things;\nuse things::{Door, File};\nuse std::sync::{Arc, Mutex};\n"
    return check_uses(tree, {"src/things.rs": DOOR, "src/lib.rs": head + text})


def test_a_method_is_told_from_its_namesakes_by_the_receiver(tree):
    uses_of_close(tree, """
        fn leave(door: &Door, file: File, socket: std::net::TcpStream) {
            door.«certain call in leave»close();
            Door::«certain call»close(&Door::new());
            Door::open()?.«certain»close();
            other::make().«possible»close();
            file.close(); socket.close();  // close it
            let door = file;
            door.close();
        }
    """)  # fmt: skip


def test_types_are_followed_through_wrappers_patterns_and_closures(tree):
    uses_of_close(tree, """
        struct Frame(Door);
        impl std::ops::Deref for Frame { type Target = Door; fn deref(&self) -> &Door { &self.0 } }
        enum Way { Through { door: Box<Door> }, Around }
        async fn later() -> Door { Door }
        async fn leave(shared: Arc<Mutex<Door>>, all: &[Door], frame: Frame, way: Option<Way>) {
            shared.lock().unwrap().«certain»close();
            all.iter().enumerate().for_each(|(_, each)| each.«certain»close());
            for each in all { each.«certain»close(); }
            frame.«certain»close();
            if let Some(Way::Through { door }) = way { door.«certain»close(); }
            later().await.«certain»close();
        }
    """)  # fmt: skip


def test_types_are_followed_through_collecting_indexing_and_slices(tree):
    uses_of_close(tree, """
        struct Hall;
        impl std::ops::Index<usize> for Hall { type Output = Door; }
        fn leave(all: &[Door], hall: Hall) {
            let some: Vec<_> = all.iter().collect();
            some[0].«certain»close();
            all.iter().collect::<Vec<_>>()[0].«certain»close();
            hall[0].«certain»close();
            if let [first, ..] = all { first.«certain»close(); }
        }
    """)  # fmt: skip


def test_types_are_followed_through_what_is_called(tree):
    uses_of_close(tree, """
        trait Maker { type Made; fn make(&self) -> Self::Made; }
        impl Maker for File { type Made = Door; fn make(&self) -> Self::Made { Door } }
        fn same<T>(value: T) -> T { value }
        fn all() -> impl Iterator<Item = Door> { todo!() }
        fn leave(file: File) {
            let make = || Door::new();
            make().«certain»close();
            file.make().«certain»close();
            same(Door::default()).«certain»close();
            same(file).close();
            for door in all() { door.«certain»close(); }
            let Ok(door) = Door::try_from(1) else { return };
            door.«certain»close();
        }
    """)  # fmt: skip


def test_a_use_in_a_macros_own_syntax_is_not_lost(tree):
    uses_of_close(tree, 'fn leave(door: Door) { json!({"shut": door.«possible»close()}); }')


def test_a_macro_may_make_a_method_of_a_name_that_means_nothing_else(tree):
    uses_of_close(tree, """
        fn check_all() { check!(«possible»close); check!(«possible»close requires open); }
        fn print(close: bool) { println!("{}", close); }
    """)  # fmt: skip


def test_the_arguments_of_macros_are_code(tree):
    uses_of_close(tree, """
        macro_rules! shut { ($any:expr) => { $any.«possible»close(); Door::new().«certain»close() }; }
        fn leave(door: Door, file: File) {
            assert_eq!(vec![door.«certain call in leave»close()], file.close(), "close {}", 1);
        }
    """)  # fmt: skip


def test_a_function_is_followed_through_modules_aliases_and_a_workspace(tree):
    check_uses(tree, {
        "Cargo.toml": '[workspace]\nmembers = ["art", "app"]\n',
        "art/Cargo.toml": '[package]\nname = "fine-art"\n',
        "art/src/lib.rs": "mod tools;\npub use tools::pen::{self, «certain import»draw as «certain»paint};\n",
        "art/src/tools/mod.rs": "pub mod pen;\nfn draw() { draw(); self::pen::«certain»draw(); }\n",
        "art/src/tools/pen.rs": "pub fn «target»draw() {}\nmod tests { use super::*; fn t() { «certain»draw(); } }\n",
        "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nart = { path = "../art", package = "fine-art" }\n',
        "app/src/main.rs": "fn main() { art::«certain call»paint(); art::pen::«certain»draw(); other::draw(); }\n",
    })  # fmt: skip


SINKS = """
    trait Sink { fn %sput(&self); }
    struct Disk;
    impl Sink for Disk { fn %sput(&self) {} }
    fn go<S>(one: S, any: Box<dyn Sink>, disk: Disk) where S: Sink { one.%sput(); any.%sput(); disk.%sput(); }
"""


def test_a_bound_may_stand_in_parentheses(tree):
    check_uses(tree, {"lib.rs": """
        trait Sink { fn «target»put(&self); }
        fn go(sink: &(impl Sink + ?Sized)) { sink.«certain»put(); }
    """})  # fmt: skip


def test_a_type_is_found_before_its_arguments_in_a_path(tree):
    check_uses(tree, {"lib.rs": """
        mod wire { pub struct «target»Packet<T> { bytes: T } }
        fn go() { wire::«certain»Packet::<&[u8]>::print(); }
    """})  # fmt: skip


def test_a_traits_method_has_implementations(tree):
    check_uses(tree, {"lib.rs": SINKS % ("«target»", "«certain override»", "«certain»", "«certain»", "")})


def test_a_call_through_a_trait_may_reach_an_implementation(tree):
    through = "«possible via Sink.put»"
    check_uses(tree, {"lib.rs": SINKS % ("", "«target»", through, through, "«certain»")})


def test_a_field_is_used_in_literals_and_patterns(tree):
    check_uses(tree, {"lib.rs": """
        struct A { «target»size: u8 }
        struct B { size: u8 }
        fn f(a: A, b: B) -> A {
            let A { «certain»size } = a;
            B { size: a.«certain read»size + b.size };
            A { «certain write»size }
        }
    """})  # fmt: skip


def test_a_macro_is_used_in_the_rest_of_its_crate(tree):
    check_uses(tree, {
        "src/lib.rs": "#[macro_use]\nmod macros;\nmod a;\n",
        "src/macros.rs": "macro_rules! «target»gated { ($($item:item)*) => { $($item)* } }\n",
        "src/a.rs": "«certain call»gated! {\n    fn gated() {}\n}\nfn f() { «certain»gated!(); gated(); }\n",
    })  # fmt: skip


def test_calls_lists_functions_methods_and_implementations(tree):
    assert callees(tree, {"lib.rs": """
        trait Sink { fn put(&self); }
        struct Disk;
        impl Disk { fn new() -> Disk { Disk } }
        impl Sink for Disk { fn put(&self) {} }
        fn help() -> u8 { 1 }
        fn «target»go(sink: &dyn Sink) { Disk::new(); println!("{}", help()); sink.put(); Some(1).unwrap(); }
    """}) == ["Disk.new", "help", "Disk.put?"]  # fmt: skip


def test_a_cycle_of_globs_ends(tree):
    check_uses(tree, {"lib.rs": """
        mod a { pub use super::b::*; pub fn «target»f() {} }
        mod b { pub use super::a::*; fn g() { «certain»f(); missing::f(); } }
    """})  # fmt: skip
