"""As much of Rust's standard library as it takes to follow a project's own types through it.

It is read like any other file. References are left out, a slice is a Vec, and every iterator is an Iter.
"""

import re
from functools import cache

from rf.symbols.resolvers.rust import items
from rf.symbols.resolvers.tree import File
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Value

CRATES = frozenset(("std", "core", "alloc"))
PRELUDE = frozenset(
    "Option Some None Result Ok Err Vec String Box Iterator IntoIterator DoubleEndedIterator ExactSizeIterator Extend"
    " FromIterator Default Clone Copy Send Sync Sized Unpin Drop drop Fn FnMut FnOnce AsRef AsMut From Into TryFrom"
    " TryInto ToString ToOwned Eq PartialEq Ord PartialOrd Debug Hash Future u8 u16 u32 u64 u128 usize i8 i16 i32 i64"
    " i128 isize f32 f64 bool char str".split()
)
MACROS = frozenset(
    "assert assert_eq assert_ne debug_assert debug_assert_eq format print println eprint eprintln write writeln vec"
    " panic todo unreachable unimplemented matches cfg concat stringify env format_args dbg include_str".split()
)
# Of traits that are derived, or that every type has.
COMMON_METHODS = frozenset("clone into try_into to_string to_owned eq ne cmp partial_cmp hash fmt default".split())
_SAME_AS = {
    **dict.fromkeys(("VecDeque", "HashSet", "BTreeSet", "BinaryHeap", "LinkedList"), "Vec"),
    **dict.fromkeys(("Iterator", "IntoIterator", "DoubleEndedIterator", "ExactSizeIterator"), "Iter"),
    **dict.fromkeys(("IntoIter", "IterMut", "Peekable", "Drain"), "Iter"),
    **dict.fromkeys(("MutexGuard", "RwLockReadGuard", "RwLockWriteGuard", "Ref", "RefMut", "ManuallyDrop"), "Guard"),
    **dict.fromkeys(("LazyLock", "LazyCell", "Cow"), "Guard"),
} | {"Rc": "Arc", "BTreeMap": "HashMap", "RwLock": "Mutex", "OnceCell": "OnceLock", "str": "String"}
POINTERS = frozenset(("Box", "Arc", "Pin", "Guard"))

_SOURCE = b"""
enum Option<T> { Some(T), None } enum Result<T, E> { Ok(T), Err(E) } enum Poll<T> { Ready(T), Pending }
struct Vec<T>; struct Iter<T>; struct HashMap<K, V>; struct Entry<V>; struct String; struct Future<T>;
struct Box<T>; struct Arc<T>; struct Weak<T>; struct Pin<T>; struct Guard<T>; struct NonNull<T>; struct Pointer<T>;
struct Mutex<T>; struct RefCell<T>; struct Cell<T>; struct UnsafeCell<T>; struct OnceLock<T>;
fn replace<T>(a: T, b: T) -> T; fn take<T>(a: T) -> T; fn min<T>(a: T, b: T) -> T; fn max<T>(a: T, b: T) -> T;
impl<T> Option<T> { fn unwrap(self) -> T; fn expect(self) -> T; fn unwrap_or(self) -> T; fn unwrap_or_else(self) -> T;
  fn unwrap_or_default(self) -> T; fn as_ref(self) -> Self; fn as_mut(self) -> Self; fn as_deref(self) -> Self;
  fn as_deref_mut(self) -> Self; fn as_pin_mut(self) -> Self; fn take(self) -> Self; fn replace(self) -> Self;
  fn cloned(self) -> Self; fn copied(self) -> Self; fn or(self) -> Self; fn or_else(self) -> Self;
  fn filter(self, f: fn(T)) -> Self; fn map<U>(self, f: fn(T) -> U) -> Option<U>;
  fn and_then<U>(self, f: fn(T) -> U) -> U; fn map_or<U>(self, u: U, f: fn(T) -> U) -> U;
  fn map_or_else<U>(self, d: _, f: fn(T) -> U) -> U; fn is_some_and(self, f: fn(T)) -> bool;
  fn ok_or<E>(self, e: E) -> Result<T, E>; fn ok_or_else(self) -> Result<T, _>; fn get_or_insert_with(self) -> T;
  fn get_or_insert(self) -> T; fn insert(self) -> T; fn iter(self) -> Iter<T>; fn into_iter(self) -> Iter<T>;
  fn is_some(self) -> bool; fn is_none(self) -> bool; }
impl<T, E> Result<T, E> { fn unwrap(self) -> T; fn expect(self) -> T; fn unwrap_or(self) -> T;
  fn unwrap_err(self) -> E; fn unwrap_or_else(self, f: fn(E)) -> T; fn unwrap_or_default(self) -> T;
  fn ok(self) -> Option<T>; fn err(self) -> Option<E>; fn as_ref(self) -> Self; fn as_mut(self) -> Self;
  fn expect_err(self) -> E; fn map<U>(self, f: fn(T) -> U) -> Result<U, E>;
  fn map_err<U>(self, f: fn(E) -> U) -> Result<T, U>; fn and_then<U>(self, f: fn(T) -> U) -> U;
  fn map_or<U>(self, u: U, f: fn(T) -> U) -> U; fn or_else(self, f: fn(E)) -> Result<T, _>;
  fn context(self) -> Result<T, _>; fn with_context(self) -> Result<T, _>; }
impl<T> Poll<T> { fn map<U>(self, f: fn(T) -> U) -> Poll<U>; }
impl<T> Vec<T> { fn new() -> Self; fn with_capacity() -> Self; fn iter(self) -> Iter<T>; fn iter_mut(self) -> Iter<T>;
  fn into_iter(self) -> Iter<T>; fn drain(self) -> Iter<T>; fn get(self) -> Option<T>; fn get_mut(self) -> Option<T>;
  fn first(self) -> Option<T>; fn last(self) -> Option<T>; fn last_mut(self) -> Option<T>; fn pop(self) -> Option<T>;
  fn pop_front(self) -> Option<T>; fn pop_back(self) -> Option<T>; fn front(self) -> Option<T>;
  fn back(self) -> Option<T>; fn swap_remove(self) -> T; fn as_slice(self) -> Self; fn to_vec(self) -> Self;
  fn into_boxed_slice(self) -> Self; fn retain(self, f: fn(T)); fn sort_by(self, f: fn(T, T));
  fn sort_by_key(self, f: fn(T)); fn chunks(self) -> Iter<Self>; fn windows(self) -> Iter<Self>; fn len(self) -> usize;
  fn is_empty(self) -> bool; fn push(self); fn first_mut(self) -> Option<T>; fn as_mut_slice(self) -> Self; }
impl<T> Iter<T> { fn next(self) -> Option<T>; fn peek(self) -> Option<T>; fn last(self) -> Option<T>;
  fn nth(self) -> Option<T>; fn find(self, f: fn(T)) -> Option<T>; fn rev(self) -> Self; fn skip(self) -> Self;
  fn take(self) -> Self; fn cloned(self) -> Self; fn copied(self) -> Self; fn peekable(self) -> Self;
  fn chain(self) -> Self; fn by_ref(self) -> Self; fn into_iter(self) -> Self; fn filter(self, f: fn(T)) -> Self;
  fn take_while(self, f: fn(T)) -> Self; fn skip_while(self, f: fn(T)) -> Self; fn enumerate(self) -> Iter<(usize, T)>;
  fn zip<U>(self, o: Iter<U>) -> Iter<(T, U)>; fn map<U>(self, f: fn(T) -> U) -> Iter<U>;
  fn filter_map<U>(self, f: fn(T) -> Option<U>) -> Iter<U>; fn flat_map<U>(self, f: fn(T) -> Iter<U>) -> Iter<U>;
  fn find_map<U>(self, f: fn(T) -> U) -> U; fn for_each(self, f: fn(T)); fn any(self, f: fn(T)) -> bool;
  fn all(self, f: fn(T)) -> bool; fn position(self, f: fn(T)) -> Option<usize>;
  fn fold<U>(self, u: U, f: fn(U, T)) -> U; fn max_by_key(self, f: fn(T)) -> Option<T>; fn collect<C>(self) -> C;
  fn min_by_key(self, f: fn(T)) -> Option<T>; fn count(self) -> usize; }
impl<K, V> HashMap<K, V> { fn new() -> Self; fn get(self) -> Option<V>; fn get_mut(self) -> Option<V>;
  fn remove(self) -> Option<V>; fn insert(self) -> Option<V>; fn entry(self) -> Entry<V>; fn keys(self) -> Iter<K>;
  fn values(self) -> Iter<V>; fn values_mut(self) -> Iter<V>; fn into_values(self) -> Iter<V>;
  fn iter(self) -> Iter<(K, V)>; fn iter_mut(self) -> Iter<(K, V)>; fn into_iter(self) -> Iter<(K, V)>;
  fn drain(self) -> Iter<(K, V)>; }
impl<V> Entry<V> { fn or_insert(self) -> V; fn or_insert_with(self) -> V; fn or_default(self) -> V; }
impl String { fn new() -> Self; fn from() -> Self; fn as_str(self) -> Self; fn trim(self) -> Self;
  fn len(self) -> usize; fn as_bytes(self) -> Vec<u8>; fn into_bytes(self) -> Vec<u8>; fn lines(self) -> Iter<Self>;
  fn split(self) -> Iter<Self>; fn chars(self) -> Iter<char>; fn parse<T>(self) -> Result<T, _>;
  fn is_empty(self) -> bool; }
impl<T> Box<T> { fn new(t: T) -> Self; fn pin(t: T) -> Pin<T>; fn as_ref(self) -> T; fn as_mut(self) -> T;
  fn leak(b: Self) -> T; }
impl<T> Arc<T> { fn new(t: T) -> Self; fn clone(self) -> Self; fn downgrade(a: Self) -> Weak<T>; fn as_ref(self) -> T;
  fn get_mut(a: Self) -> Option<T>; fn make_mut(a: Self) -> T; }
impl<T> Weak<T> { fn upgrade(self) -> Option<Arc<T>>; }
impl<T> Pin<T> { fn new(t: T) -> Self; fn new_unchecked(t: T) -> Self; fn as_mut(self) -> Self;
  fn as_ref(self) -> Self; fn get_mut(self) -> T; fn get_ref(self) -> T; fn get_unchecked_mut(self) -> T; fn set(self);
  }
impl<T> NonNull<T> { fn as_ref(self) -> T; fn as_mut(self) -> T; fn as_ptr(self) -> Pointer<T>; fn from(t: T) -> Self;
  }
impl<T> Mutex<T> { fn new(t: T) -> Self; fn lock(self) -> Result<Guard<T>, _>;
  fn try_lock(self) -> Result<Guard<T>, _>; fn read(self) -> Result<Guard<T>, _>;
  fn write(self) -> Result<Guard<T>, _>; fn into_inner(self) -> Result<T, _>; }
impl<T> RefCell<T> { fn new(t: T) -> Self; fn borrow(self) -> Guard<T>; fn borrow_mut(self) -> Guard<T>;
  fn get_mut(self) -> T; fn into_inner(self) -> T; }
impl<T> Cell<T> { fn new(t: T) -> Self; fn get(self) -> T; fn take(self) -> T; fn replace(self) -> T; }
impl<T> UnsafeCell<T> { fn new(t: T) -> Self; fn get(self) -> Pointer<T>; fn get_mut(self) -> T; }
impl<T> OnceLock<T> { fn get(self) -> Option<T>; fn get_or_init(self) -> T; }
"""
METHODS = COMMON_METHODS | frozenset(re.findall(r"fn (\w+)", _SOURCE.decode()))


@cache
def source() -> File:
    return File("/std.rs", _SOURCE, "rust", lambda _, text: text)


def named(word: str) -> Definition | None:
    owner = {"Some": "Option", "None": "Option", "Ok": "Result", "Err": "Result"}.get(word)
    enum = named(owner) if owner else None
    names = items.scope_of(enum.node.field("body") if enum else source().root).names.get(_SAME_AS.get(word, word))
    return items.definition_at(names[0]) if names else None


def in_module(path: str, word: str) -> Definition | None:
    is_known = word[0].isupper() or path.endswith(("::mem", "::cmp"))
    return named(word) if is_known and path.partition(":")[0] in CRATES else None


def instance(word: str, *arguments: Value) -> Instance:
    return Instance(named(word) or Foreign(word), arguments)


def is_library(value: Value) -> bool:
    return isinstance(value, Foreign) or (isinstance(value, Definition) and value.file is source())


def as_foreign(value: Value) -> Value:
    return Foreign(f"std::{value.name}") if isinstance(value, Definition) and is_library(value) else value


def name_of(value: Value) -> str:
    """Of a library's type. "()" is a tuple, "fn" has its parameters and then its result, and "+" has bounds."""
    return value.type.name.rpartition(":")[2] if isinstance(value, Instance) and is_library(value.type) else ""
