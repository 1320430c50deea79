"""As much of the JDK as it takes to follow a project's own types through collections, streams and lambdas.

It is read like any other file. A type here names all of its supertypes that are also here, but only some methods.
"""

import re
from functools import cache

from rf.symbols.resolvers.java.declarations import named_in
from rf.symbols.resolvers.tree import File
from rf.symbols.resolvers.values import Definition, Foreign, Instance, Value, type_argument

PACKAGES = (
    *("java.lang", "java.util", "java.util.function", "java.util.stream", "java.util.concurrent"),
    *("java.util.concurrent.atomic", "java.lang.ref", "java.io", "java.nio.file", "java.util.regex"),
)
OBJECT_METHODS = frozenset("toString hashCode equals getClass clone finalize notify notifyAll wait".split())
CALLED_BY_THE_JDK = OBJECT_METHODS | {"main", "readObject", "writeObject", "readResolve", "writeReplace"}
# A bare call of one of these may go to a library's base class just as well as to the class around it.
COMMON_METHODS = frozenset(
    "add remove get put size clear close run read write flush iterator contains isEmpty next start getName".split()
)
LANG = frozenset(
    "Object String CharSequence StringBuilder StringBuffer Appendable Comparable Iterable Runnable AutoCloseable Class"
    " Enum Number Integer Long Short Byte Double Float Character Boolean Void Math System Thread ThreadLocal Throwable"
    " Exception RuntimeException Error Override Deprecated SuppressWarnings Cloneable IllegalArgumentException"
    " IllegalStateException UnsupportedOperationException NullPointerException AssertionError"
    " Record Runtime Process ProcessBuilder ClassLoader Package Module StackTraceElement StrictMath Readable"
    " FunctionalInterface SafeVarargs ThreadGroup InheritableThreadLocal SecurityManager".split()
)
BOXES = {"int": "Integer", "char": "Character"} | {
    name: name.title() for name in ("long", "short", "byte", "double", "float", "boolean")
}
UNBOXED = {box: name for name, box in BOXES.items()}
WIDENING = ("byte", "short", "char", "int", "long", "float", "double")

_SOURCE = b"""
class Object { String toString(); int hashCode(); boolean equals(Object o); Class<?> getClass(); }
interface Serializable {} interface Cloneable {} interface Comparable<T> { int compareTo(T o); }
interface CharSequence { int length(); char charAt(int i); } interface Appendable { Appendable append(Object o); }
class String implements CharSequence, Comparable<String>, Serializable {
  String trim(); String strip(); String substring(int... i); String toLowerCase(Object... l); String intern();
  String toUpperCase(Object... l); String replace(Object a, Object b); String replaceAll(String a, String b);
  String concat(String s); String repeat(int n); String[] split(Object... a); char[] toCharArray(); boolean isEmpty();
  byte[] getBytes(Object... a); int indexOf(Object... a); int lastIndexOf(Object... a); boolean contains(Object o);
  boolean startsWith(Object... a); boolean endsWith(String s); boolean equalsIgnoreCase(String s);
  String format(Object... a); String valueOf(Object... a); String join(Object... a); }
class StringBuilder implements CharSequence, Appendable, Comparable<StringBuilder>, Serializable {
  StringBuilder append(Object... a); StringBuilder insert(Object... a); String substring(int... i); }
class Number implements Serializable { int intValue(); long longValue(); double doubleValue(); float floatValue(); }
class Integer extends Number implements Comparable<Integer> { int parseInt(Object... a); Integer valueOf(Object o); }
class Long extends Number implements Comparable<Long> { long parseLong(Object... a); Long valueOf(Object o); }
class Double extends Number implements Comparable<Double> { double parseDouble(String s); Double valueOf(Object o); }
class Float extends Number implements Comparable<Float> {} class Short extends Number implements Comparable<Short> {}
class Byte extends Number implements Comparable<Byte> {}
class Boolean implements Comparable<Boolean>, Serializable {}
class Character implements Comparable<Character>, Serializable {}
class Enum<E> implements Comparable<E>, Serializable { String name(); int ordinal();
  E[] values(); E valueOf(String s); }
class Class<T> implements Type, Serializable {
  T cast(Object o); T newInstance(); String getName(); String getSimpleName(); T[] getEnumConstants(); }
class Throwable implements Serializable { String getMessage(); Throwable getCause(); }
class Exception extends Throwable {} class RuntimeException extends Exception {} class IOException extends Exception {}
interface AutoCloseable { void close(); } interface Closeable extends AutoCloseable {}
class Reader implements Closeable, Readable {} class StringReader extends Reader {}
class Writer implements Closeable, Appendable, Flushable {} class StringWriter extends Writer {}
class InputStream implements Closeable {} class ByteArrayInputStream extends InputStream {}
class OutputStream implements Closeable, Flushable {} class ByteArrayOutputStream extends OutputStream {}
class File implements Comparable<File>, Serializable { Path toPath(); String getName(); String getPath(); }
interface Path extends Comparable<Path>, Iterable<Path>, Watchable { File toFile(); Path resolve(Object o); }
class Pattern implements Serializable { Pattern compile(Object... a); Matcher matcher(Object o); }
class Matcher implements MatchResult { String group(Object... a); }
interface Runnable { void run(); } interface Callable<V> { V call(); } interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T t); } interface BiConsumer<T, U> { void accept(T t, U u); }
interface Predicate<T> { boolean test(T t); } interface BiPredicate<T, U> { boolean test(T t, U u); }
interface Function<T, R> { R apply(T t); } interface BiFunction<T, U, R> { R apply(T t, U u); }
interface UnaryOperator<T> extends Function<T, T> {} interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface Comparator<T> { int compare(T a, T b); static <U, K> Comparator<U> comparing(Function<U, K> f) {} }
interface Iterator<E> { E next(); boolean hasNext(); void forEachRemaining(Consumer<E> c); }
interface ListIterator<E> extends Iterator<E> { E previous(); } interface Enumeration<E> { E nextElement(); }
interface Iterable<E> { Iterator<E> iterator(); void forEach(Consumer<E> c); }
interface Collection<E> extends Iterable<E> { int size(); boolean isEmpty(); boolean contains(Object o);
  Stream<E> stream(); Stream<E> parallelStream(); boolean removeIf(Predicate<E> p); <T> T[] toArray(T[] a); }
interface List<E> extends Collection<E> { E get(int i); E set(int i, E e); E remove(int i); E getFirst(); E getLast();
  int indexOf(Object o); List<E> subList(int a, int b); ListIterator<E> listIterator(int... i);
  void sort(Comparator<E> c); <T> List<T> of(T... a); <T> List<T> copyOf(Collection<T> c); }
interface Set<E> extends Collection<E> { <T> Set<T> of(T... a); <T> Set<T> copyOf(Collection<T> c); }
interface SortedSet<E> extends Set<E> { E first(); E last(); } interface NavigableSet<E> extends SortedSet<E> {}
interface Queue<E> extends Collection<E> { E peek(); E poll(); E remove(); E element(); }
interface BlockingQueue<E> extends Queue<E> { E take(); }
interface Deque<E> extends Queue<E> { E pop(); E getFirst(); E getLast(); E peekFirst(); E peekLast(); E pollFirst();
  E pollLast(); E removeFirst(); E removeLast(); }
class AbstractCollection<E> implements Collection<E> {}
class AbstractList<E> extends AbstractCollection<E> implements List<E> {}
class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {}
class ArrayList<E> extends AbstractList<E> implements Cloneable, Serializable {}
class LinkedList<E> extends AbstractList<E> implements Deque<E>, Cloneable, Serializable {}
class Vector<E> extends AbstractList<E> implements Cloneable, Serializable { E elementAt(int i); }
class Stack<E> extends Vector<E> { E pop(); E peek(); }
class CopyOnWriteArrayList<E> implements List<E>, Cloneable, Serializable {}
class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Cloneable, Serializable {}
class PriorityQueue<E> extends AbstractCollection<E> implements Queue<E>, Serializable {}
class HashSet<E> extends AbstractSet<E> implements Cloneable, Serializable {}
class LinkedHashSet<E> extends HashSet<E> {}
class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Cloneable, Serializable {}
interface Map<K, V> { interface Entry<K, V> { K getKey(); V getValue(); } int size(); V get(Object k); V put(K k, V v);
  V remove(Object k); V getOrDefault(Object k, V v); V putIfAbsent(K k, V v); V computeIfAbsent(K k, Function<K, V> f);
  V compute(K k, BiFunction<K, V, V> f); Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
  void forEach(BiConsumer<K, V> c); boolean containsKey(Object k); }
interface SortedMap<K, V> extends Map<K, V> {} interface NavigableMap<K, V> extends SortedMap<K, V> {}
interface ConcurrentMap<K, V> extends Map<K, V> {} class AbstractMap<K, V> implements Map<K, V> {}
class HashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {}
class LinkedHashMap<K, V> extends HashMap<K, V> {} class WeakHashMap<K, V> extends AbstractMap<K, V> {}
class EnumMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {}
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V>, Cloneable, Serializable {}
class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {}
class Optional<T> { T get(); T orElse(T t); T orElseGet(Supplier<T> s); T orElseThrow(Object... a);
  void ifPresent(Consumer<T> c); Optional<T> filter(Predicate<T> p); <U> Optional<U> map(Function<T, U> f);
  <U> Optional<U> flatMap(Function<T, Optional<U>> f); <U> Optional<U> of(U u); <U> Optional<U> ofNullable(U u);
  Stream<T> stream(); void ifPresentOrElse(Consumer<T> c, Runnable r); }
interface Stream<T> extends AutoCloseable { Stream<T> filter(Predicate<T> p); <R> Stream<R> map(Function<T, R> f);
  <R> Stream<R> flatMap(Function<T, Stream<R>> f); Stream<T> sorted(); Stream<T> sorted(Comparator<T> c);
  Stream<T> distinct(); Stream<T> limit(long n); Stream<T> skip(long n); Stream<T> peek(Consumer<T> c);
  void forEach(Consumer<T> c); boolean anyMatch(Predicate<T> p); boolean allMatch(Predicate<T> p); List<T> toList();
  boolean noneMatch(Predicate<T> p); Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> c);
  Optional<T> max(Comparator<T> c); IntStream mapToInt(Function<T, ?> f); LongStream mapToLong(Function<T, ?> f);
  Iterator<T> iterator(); <U> Stream<U> of(U... a); }
interface Future<V> { V get(Object... a); }
class CompletableFuture<T> implements Future<T>, CompletionStage<T> { T join();
  <U> CompletableFuture<U> thenApply(Function<T, U> f); CompletableFuture<Void> thenAccept(Consumer<T> c); }
class ThreadLocal<T> { T get(); } class AtomicReference<V> implements Serializable { V get(); V getAndSet(V v); }
class WeakReference<T> extends Reference<T> { T get(); } class SoftReference<T> extends Reference<T> { T get(); }
class Objects { <T> T requireNonNull(T t, Object... a); <T> T requireNonNullElse(T t, T u); }
class Arrays { <T> List<T> asList(T... a); <T> Stream<T> stream(T[] a); <T> T[] copyOf(T[] a, int n); }
class Collections { <T> List<T> singletonList(T t); <T> List<T> unmodifiableList(List<T> l); <T> List<T> emptyList();
  <T> Set<T> singleton(T t); <T> Set<T> emptySet(); <K, V> Map<K, V> emptyMap(); }
"""
METHODS = COMMON_METHODS | frozenset(re.findall(r"(\w+)\(", _SOURCE.decode()))


@cache
def source() -> File:
    return File("/jdk.java", _SOURCE, "java", lambda _, text: text)


def type_named(package: str, word: str) -> Definition | None:
    return next(iter(named_in(source().root, word, "type", "interface")), None) if package in PACKAGES else None


def is_library(value: Value) -> bool:
    return isinstance(value, Foreign) or (isinstance(value, Definition) and value.file is source())


def name_of(value: Value) -> str:
    """The simple name of a value's type."""
    return value.type.name.rpartition(".")[2] if isinstance(value, Instance) else ""


def primitive(name: str) -> Instance:
    return Instance(Foreign(name))


def array_of(element: Value, dimensions: int = 1) -> Value:
    for _ in range(dimensions):
        element = Instance(Foreign("[]"), (element,))
    return element


def element_of(array: Value) -> Value:
    return type_argument(array, 0) if name_of(array) == "[]" else None
