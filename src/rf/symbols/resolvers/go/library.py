"""What the language and its standard library provide."""

from rf.symbols.resolvers.values import Foreign, Instance, Value

BUILTINS = frozenset(
    """any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint
    uint8 uint16 uint32 uint64 uintptr true false iota nil append cap clear close complex copy delete imag len make max
    min new panic print println real recover""".split()
)
# Their functions may return what they were given. Those of the other standard packages return the library's own types.
GENERIC_PACKAGES = frozenset(("cmp", "iter", "maps", "slices", "sync", "unique", "weak"))
# Those that return the type of their first argument.
LIKE_FIRST_ARGUMENT = frozenset(
    """append min max cmp.Or maps.Clone slices.Clip slices.Clone slices.Compact slices.CompactFunc slices.Concat
    slices.Delete slices.DeleteFunc slices.Grow slices.Insert slices.Replace""".split()
)
_CONNECTION = "Read Write Close LocalAddr RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline"
_FILE_INFO = "Name Size Mode ModTime IsDir Sys"
# The methods of the interfaces that projects most often implement.
INTERFACES = {
    "error": "Error",
    "container/heap.Interface": "Len Less Swap Push Pop",
    "context.Context": "Deadline Done Err Value",
    "database/sql.Scanner": "Scan",
    "database/sql/driver.Valuer": "Value",
    "encoding.BinaryMarshaler": "MarshalBinary",
    "encoding.BinaryUnmarshaler": "UnmarshalBinary",
    "encoding.TextMarshaler": "MarshalText",
    "encoding.TextUnmarshaler": "UnmarshalText",
    "encoding/json.Marshaler": "MarshalJSON",
    "encoding/json.Unmarshaler": "UnmarshalJSON",
    "flag.Value": "String Set",
    "fmt.Stringer": "String",
    "hash.Hash": "Write Sum Reset Size BlockSize",
    "io.ByteReader": "ReadByte",
    "io.Closer": "Close",
    "io.ReadCloser": "Read Close",
    "io.ReadSeekCloser": "Read Seek Close",
    "io.ReadSeeker": "Read Seek",
    "io.ReadWriteCloser": "Read Write Close",
    "io.ReadWriter": "Read Write",
    "io.Reader": "Read",
    "io.ReaderAt": "ReadAt",
    "io.ReaderFrom": "ReadFrom",
    "io.Seeker": "Seek",
    "io.StringWriter": "WriteString",
    "io.WriteCloser": "Write Close",
    "io.Writer": "Write",
    "io.WriterAt": "WriteAt",
    "io.WriterTo": "WriteTo",
    "io/fs.DirEntry": "Name IsDir Type Info",
    "io/fs.FS": "Open",
    "io/fs.File": "Stat Read Close",
    "io/fs.FileInfo": _FILE_INFO,
    "log/slog.Handler": "Enabled Handle WithAttrs WithGroup",
    "net.Addr": "Network String",
    "net.Conn": _CONNECTION,
    "net.Listener": "Accept Close Addr",
    "net/http.Flusher": "Flush",
    "net/http.Handler": "ServeHTTP",
    "net/http.Hijacker": "Hijack",
    "net/http.ResponseWriter": "Header Write WriteHeader",
    "net/http.RoundTripper": "RoundTrip",
    "os.FileInfo": _FILE_INFO,
    "sort.Interface": "Len Less Swap",
    "sync.Locker": "Lock Unlock",
}
METHODS = frozenset(word for words in INTERFACES.values() for word in words.split())


def composite(form: str, *parts: Value) -> Instance:
    """A "slice" or a "chan" of an element, a "map" of a key and a value, a "tuple", or a "func" of two tuples."""
    return Instance(Foreign(form), parts)


def form_of(value: Value) -> str:
    """That of a composite, or the name of a library's type."""
    return value.type.name if isinstance(value, Instance) and isinstance(value.type, Foreign) else ""


def part(value: Value, index: int) -> Value:
    return value.arguments[index] if isinstance(value, Instance) and index < len(value.arguments) else None


def is_all_foreign(value: Value) -> bool:
    """Whether it surely involves none of the project's types."""
    return isinstance(value, Instance) and bool(form_of(value)) and all(map(is_all_foreign, value.arguments))


# Some type that is not the project's.
OPAQUE = composite("library")
