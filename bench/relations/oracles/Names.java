import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

/** Reads file names, and prints [what, file, line, word, symbol] for each definition and each use in them. */
public class Names extends TreePathScanner<Void, Void> {
    static final PrintStream OUT = new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
    static final Map<Element, Integer> SYMBOLS = new HashMap<>();

    final Trees trees;
    final CompilationUnitTree unit;
    final String file;
    final String text;

    Names(Trees trees, CompilationUnitTree unit) throws IOException {
        this.trees = trees;
        this.unit = unit;
        file = Path.of("").toAbsolutePath().relativize(Path.of(unit.getSourceFile().toUri())).toString();
        text = unit.getSourceFile().getCharContent(true).toString();
    }

    public static void main(String[] arguments) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        List<String> files = new BufferedReader(new InputStreamReader(System.in)).lines().toList();
        List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
        JavacTask task = (JavacTask)
                compiler.getTask(null, manager, problem -> {}, options, null, manager.getJavaFileObjectsFromStrings(files));
        Iterable<? extends CompilationUnitTree> units = task.parse();
        task.analyze();
        for (CompilationUnitTree unit : units) {
            new Names(Trees.instance(task), unit).scan(unit, null);
        }
        OUT.flush();
    }

    long start(Tree tree) {
        return trees.getSourcePositions().getStartPosition(unit, tree);
    }

    long end(Tree tree) {
        return tree == null ? -1 : trees.getSourcePositions().getEndPosition(unit, tree);
    }

    void print(String what, long offset, Object word, Element element) {
        int symbol = SYMBOLS.computeIfAbsent(element, key -> SYMBOLS.size());
        OUT.printf("[\"%s\", \"%s\", %d, \"%s\", %d]%n", what, file, unit.getLineMap().getLineNumber(offset), word, symbol);
    }

    void define(String kind, Tree tree, Tree before, Name word) {
        Element element = trees.getElement(getCurrentPath());
        Matcher name = Pattern.compile("\\b" + Pattern.quote(word.toString()) + "\\b").matcher(text);
        if (element != null && end(tree) >= 0 && !word.isEmpty() && name.find((int) Math.max(start(tree), end(before)))) {
            print(kind, name.start(), word, element);
        }
    }

    void use(Tree tree, Name word) {
        int offset = (int) end(tree) - word.length();
        if (!text.startsWith(word.toString(), offset)) {
            return; // the compiler made it up
        }
        Element element = trees.getElement(getCurrentPath());
        boolean isResolved = element != null && element.asType().getKind() != TypeKind.ERROR;
        print(isResolved && !hasUnresolvedArgument() ? "use" : "unresolved", offset, word, element);
    }

    /** Then javac takes any of the overloads. */
    boolean hasUnresolvedArgument() {
        TreePath parent = getCurrentPath().getParentPath();
        if (!(parent.getLeaf() instanceof MethodInvocationTree call) || call.getMethodSelect() != getCurrentPath().getLeaf()) {
            return false;
        }
        return call.getArguments().stream()
                .map(argument -> trees.getTypeMirror(new TreePath(parent, argument)))
                .anyMatch(type -> type != null && type.getKind() == TypeKind.ERROR);
    }

    @Override
    public Void visitClass(ClassTree tree, Void nothing) {
        define("function", tree, tree.getModifiers(), tree.getSimpleName());
        return super.visitClass(tree, nothing);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void nothing) {
        if (tree.getReturnType() != null) {
            define("method", tree, tree.getReturnType(), tree.getName());
        }
        return super.visitMethod(tree, nothing);
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Void nothing) {
        use(tree, tree.getName());
        return super.visitIdentifier(tree, nothing);
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree tree, Void nothing) {
        use(tree, tree.getIdentifier());
        return super.visitMemberSelect(tree, nothing);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void nothing) {
        use(tree, tree.getName());
        return super.visitMemberReference(tree, nothing);
    }
}
