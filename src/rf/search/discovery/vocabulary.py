"""What is known of English words, and of how programmers shorten them."""

STOP_WORDS = frozenset(
    "a about above after again against all also am an and any are aren as at be because been before being below"
    " between both but by can cannot could couldn did didn do does doesn doing don down during each eg etc few for"
    " from further had has hasn have haven having he her here him his how i ie if in instead into is isn it its itself"
    " just ll me might more most must my no nor not now of off on once only or other our out over own please re same"
    " she should shouldn so some such than that the their them then there these they this those through to too under"
    " until up us ve very via was wasn we were weren what when where whether which while who whom why will with within"
    " without won would wouldn you your".split()
)

# They tell what is to be done to the code, or that code is sought, more often than which code.
WEAK_WORDS = frozenset(
    "add allow avoid better bug bugfix change chore clean cleanup code correct correctly ensure feat feature find fix"
    " function get handle happen implement improve introduce issue logic longer make method minor missing move need"
    " new perf prevent properly refactor remove rename replace simplify support typo unused update use work".split()
)

# The words of a group stand for each other.
ABBREVIATIONS = tuple(
    tuple(group.split())
    for group in (
        "address addr, allocate alloc, application app, argument arg, asynchronous async, attribute attr,"
        " authentication authorization auth, boolean bool, buffer buf, calculate calc, callback cb, certificate cert,"
        " character char, column col, command cmd, compare cmp, configuration config conf cfg, connection conn,"
        " context ctx, control ctrl, database db, definition def, delete del, dependency dep, destination dest dst,"
        " device dev, dictionary dict, directory folder dir, document doc, element elem, environment env, error err,"
        " exception exc, execute exec, expression expr, extension ext, format fmt, header hdr, identifier id,"
        " image img, index idx, information info, initialize initialise init, integer int, interrupt irq,"
        " iterator iter, language lang, length len, library lib, manager mgr, maximum max, memory mem, message msg,"
        " minimum min, number num, object obj, option opt, package pkg, packet pkt, parameter param,"
        " password passwd pwd, pointer ptr, position pos, previous prev, property prop, receive recv, reference ref,"
        " regex regexp, repository repo, request req, response resp, schedule sched, source src, specification spec,"
        " statement stmt, statistics stats, string str, synchronize synchronous sync, temporary temp tmp,"
        " transaction txn, utility util, variable var"
    ).split(",")
)
