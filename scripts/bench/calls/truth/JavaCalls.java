// Prints, as JSON, what javac resolves each written call to. Reads the paths of the sources from standard input.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

public class JavaCalls {
  static Trees trees;
  static Path root;
  static final Map<Element, String> places = new HashMap<>();
  static final List<String> calls = new ArrayList<>();

  public static void main(String[] args) throws IOException {
    root = Path.of(args[0]).toAbsolutePath();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    List<String> paths = new BufferedReader(new InputStreamReader(System.in)).lines().toList();
    List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    JavacTask task =
        (JavacTask) compiler.getTask(null, manager, problem -> {}, options, null, manager.getJavaFileObjectsFromStrings(paths));
    trees = Trees.instance(task);
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    List<String> files = new ArrayList<>();
    for (CompilationUnitTree unit : units) new Declarations(unit).scan(unit, null);
    for (CompilationUnitTree unit : units) {
      Calls scanner = new Calls(unit);
      scanner.scan(unit, null);
      files.add('"' + scanner.path + '"');
    }
    System.out.println("{\"files\":" + files + ",\"calls\":" + calls + "}");
  }

  static class Scanner extends TreePathScanner<Void, Void> {
    final CompilationUnitTree unit;
    final String path, text;

    Scanner(CompilationUnitTree unit) throws IOException {
      this.unit = unit;
      path = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
      text = unit.getSourceFile().getCharContent(true).toString();
    }

    int start(Tree tree) {
      return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    /** Negative for what the compiler has made up. */
    int end(Tree tree) {
      return tree == null ? -1 : (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    long line(int position) {
      return unit.getLineMap().getLineNumber(position);
    }

    Element element(Tree tree) {
      return trees.getElement(new TreePath(getCurrentPath(), tree));
    }
  }

  static class Declarations extends Scanner {
    Declarations(CompilationUnitTree unit) throws IOException {
      super(unit);
    }

    void note(Tree tree, ModifiersTree modifiers, String name) {
      if (end(tree) < 0 || name.isEmpty()) return;
      Matcher written = Pattern.compile("(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])").matcher(text);
      if (written.find(Math.max(start(tree), end(modifiers)))) {
        places.put(trees.getElement(getCurrentPath()), path + ":" + line(written.start()));
      }
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
      note(tree, tree.getModifiers(), tree.getSimpleName().toString());
      return super.visitClass(tree, unused);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
      Tree parent = getCurrentPath().getParentPath().getLeaf();
      Name name = tree.getReturnType() == null ? ((ClassTree) parent).getSimpleName() : tree.getName();
      note(tree, tree.getModifiers(), name.toString());
      return super.visitMethod(tree, unused);
    }

    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
      Tree parent = getCurrentPath().getParentPath().getLeaf();
      if (parent.getKind() == Tree.Kind.RECORD) note(tree, tree.getModifiers(), tree.getName().toString());
      return super.visitVariable(tree, unused);
    }
  }

  static class Calls extends Scanner {
    Calls(CompilationUnitTree unit) throws IOException {
      super(unit);
    }

    /** An implicit constructor stands for its class, and a record's implicit accessor for its component. */
    static String placeOf(Element target) {
      if (places.containsKey(target)) return places.get(target);
      Element holder = target.getEnclosingElement();
      if (target.getKind() == ElementKind.CONSTRUCTOR) return places.get(holder);
      if (target.getKind() == ElementKind.METHOD && holder.getKind() == ElementKind.RECORD) {
        for (Element field : holder.getEnclosedElements()) {
          if (field.getKind() == ElementKind.FIELD && field.getSimpleName().equals(target.getSimpleName())) return places.get(field);
        }
      }
      return null;
    }

    void add(int position, String name, Element target, List<? extends ExpressionTree> arguments) {
      boolean isTyped = target != null && target.asType().getKind() != TypeKind.ERROR;
      String place = isTyped ? placeOf(target) : null;
      if (isTyped && place == null) return;
      // An argument of a missing type fits every overload, so javac's choice says nothing.
      if (isTyped && hasOverloads(target) && arguments.stream().anyMatch(this::isUntyped)) isTyped = false;
      String verdict = isTyped ? "[\"" + place + "\"]" : "[],\"undecided\":\"untyped\"";
      calls.add("{\"path\":\"%s\",\"line\":%d,\"name\":\"%s\",\"targets\":%s}".formatted(path, line(position), name, verdict));
    }

    boolean isUntyped(Tree argument) {
      TypeMirror type = trees.getTypeMirror(new TreePath(getCurrentPath(), argument));
      return type == null || type.getKind() == TypeKind.ERROR;
    }

    static boolean hasOverloads(Element target) {
      return target.getEnclosingElement().getEnclosedElements().stream()
          .anyMatch(each -> each != target && each.getKind() == target.getKind() && each.getSimpleName().equals(target.getSimpleName()));
    }

    static String lastName(Tree tree) {
      return tree instanceof MemberSelectTree select ? select.getIdentifier().toString() : tree.toString();
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
      Tree callee = tree.getMethodSelect();
      if (end(callee) > 0) add(end(callee) - 1, lastName(callee), element(callee), tree.getArguments());
      return super.visitMethodInvocation(tree, unused);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Void unused) {
      Tree type = tree.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : tree.getIdentifier();
      Element target = tree.getClassBody() == null ? trees.getElement(getCurrentPath()) : superConstructor(tree, type);
      Tree parent = getCurrentPath().getParentPath().getLeaf();
      if (end(type) > 0) add(end(type) - 1, lastName(type), target, tree.getArguments());
      else if (parent instanceof VariableTree constant && !tree.getArguments().isEmpty()) {
        String name = constant.getName().toString();
        add(text.lastIndexOf(name, text.lastIndexOf('(', start(tree.getArguments().get(0)))), name, target, tree.getArguments());
      }
      return super.visitNewClass(tree, unused);
    }

    /** What an anonymous class's made-up constructor calls; for an interface, the interface. */
    Element superConstructor(NewClassTree tree, Tree type) {
      Element named = element(type);
      if (named != null && named.getKind().isInterface()) return named;
      for (Tree member : tree.getClassBody().getMembers()) {
        if (member instanceof MethodTree method && method.getReturnType() == null
            && method.getBody().getStatements().get(0) instanceof ExpressionStatementTree first
            && first.getExpression() instanceof MethodInvocationTree call) return element(call.getMethodSelect());
      }
      return null;
    }
  }
}
