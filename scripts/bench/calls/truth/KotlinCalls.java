// Prints what Kotlin's front end resolves each written call to, as the `Truth` of truth.ts.
import java.io.File;
import java.nio.file.Path;
import java.util.*;
import org.jetbrains.kotlin.cli.common.CLIConfigurationKeys;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.com.intellij.openapi.util.Disposer;
import org.jetbrains.kotlin.com.intellij.psi.*;
import org.jetbrains.kotlin.com.intellij.psi.util.PsiTreeUtil;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.*;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;
import org.jetbrains.kotlin.types.error.ErrorUtils;

public class KotlinCalls {
  static Path root;

  static String pathOf(PsiElement element) {
    return root.relativize(Path.of(element.getContainingFile().getVirtualFile().getPath())).toString();
  }

  static int lineOf(PsiElement element) {
    return element.getContainingFile().getViewProvider().getDocument().getLineNumber(element.getTextOffset()) + 1;
  }

  static void addTargets(DeclarationDescriptor descriptor, List<String> targets) {
    if (descriptor instanceof CallableMemberDescriptor member && !member.getKind().isReal()) {
      for (var overridden : member.getOverriddenDescriptors()) addTargets(overridden.getOriginal(), targets);
    } else if (DescriptorToSourceUtils.getSourceFromDescriptor(descriptor) instanceof KtDeclaration source) {
      targets.add("\"" + pathOf(source) + ":" + lineOf(source) + "\"");
    }
    if (descriptor instanceof ConstructorDescriptor constructor) addTargets(constructor.getConstructedClass(), targets);
  }

  static String describe(KtElement call, PsiElement name, BindingContext context) {
    ResolvedCall<?> resolved = CallUtilKt.getResolvedCall(call, context);
    List<String> targets = new ArrayList<>();
    String undecided = null;
    if (resolved == null || !resolved.getStatus().isSuccess() || ErrorUtils.isError(resolved.getResultingDescriptor())) undecided = "untyped";
    else if (resolved instanceof VariableAsFunctionResolvedCall) undecided = "variable";
    // A data class's `copy` and the constructor of a `fun interface` are written nowhere.
    else if (resolved.getResultingDescriptor() instanceof CallableMemberDescriptor member && member.getKind() == CallableMemberDescriptor.Kind.SYNTHESIZED && !(member instanceof ConstructorDescriptor)) undecided = "variable";
    else addTargets(resolved.getResultingDescriptor().getOriginal(), targets);
    if (undecided == null && targets.isEmpty()) return null;
    return String.format("{\"path\":\"%s\",\"line\":%d,\"name\":\"%s\",\"targets\":%s%s}", pathOf(name), lineOf(name), name.getText(), targets, undecided == null ? "" : ",\"undecided\":\"" + undecided + "\"");
  }

  static PsiElement nameOf(KtElement call) {
    if (call instanceof KtBinaryExpression infix) return infix.getOperationReference();
    if (call instanceof KtAnnotationEntry || !(call instanceof KtCallElement element)) return null;
    if (call.getParent().getParent() instanceof KtEnumEntry entry) return entry.getNameIdentifier();
    PsiElement callee = element.getCalleeExpression();
    return callee instanceof KtConstructorCalleeExpression type ? type.getConstructorReferenceExpression() : callee;
  }

  public static void main(String[] args) {
    root = Path.of(args[0]).toAbsolutePath();
    var configuration = new CompilerConfiguration();
    configuration.put(CLIConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
    configuration.put(CommonConfigurationKeys.MODULE_NAME, "corpus");
    configuration.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
    ContentRootsKt.addKotlinSourceRoot(configuration, root.toString());
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator))
      if (!jar.contains("compiler")) JvmContentRootsKt.addJvmClasspathRoot(configuration, new File(jar));
    var environment = KotlinCoreEnvironment.createForProduction(Disposer.newDisposable(), configuration, EnvironmentConfigFiles.JVM_CONFIG_FILES);
    var files = environment.getSourceFiles();
    var context = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(environment.getProject(), files, new NoScopeRecordCliBindingTrace(environment.getProject()), configuration, environment::createPackagePartProvider).getBindingContext();
    List<String> calls = new ArrayList<>();
    for (KtFile file : files) {
      for (KtElement call : PsiTreeUtil.findChildrenOfType(file, KtElement.class)) {
        PsiElement name = nameOf(call);
        String described = name != null && name.getText().matches("\\w+") ? describe(call, name, context) : null;
        if (described != null) calls.add(described);
      }
    }
    System.out.printf("{\"files\":%s,\"calls\":%s}", files.stream().map(file -> "\"" + pathOf(file) + "\"").toList(), calls);
    System.exit(0);
  }
}
