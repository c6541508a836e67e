// Prints what Roslyn resolves each written call to, as the `Truth` of truth.ts.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: ["NET", "NETCOREAPP"]);
var trees = Console.In.ReadToEnd().Split('\n').Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), options, Path.GetRelativePath(args[0], file))).ToList();
var usings = CSharpSyntaxTree.ParseText(string.Concat(new[] { "", ".IO", ".Linq", ".Collections.Generic", ".Threading", ".Threading.Tasks" }.Select(name => $"global using System{name};")), options);
var framework = Directory.GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location), "*.dll").Select(file => MetadataReference.CreateFromFile(file));
var compilation = CSharpCompilation.Create("corpus", [.. trees, usings], framework);
var calls = new List<object>();

static int LineOf(Location location) => location.GetLineSpan().StartLinePosition.Line + 1;
static SyntaxToken? NameOf(SyntaxNode node) => node switch
{
    SimpleNameSyntax name => name.Identifier,
    MemberAccessExpressionSyntax access => NameOf(access.Name),
    MemberBindingExpressionSyntax binding => NameOf(binding.Name),
    QualifiedNameSyntax qualified => NameOf(qualified.Right),
    _ => null,
};

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        var written = node switch
        {
            InvocationExpressionSyntax call => NameOf(call.Expression),
            ObjectCreationExpressionSyntax creation => NameOf(creation.Type),
            ImplicitObjectCreationExpressionSyntax creation => creation.NewKeyword,
            ConstructorInitializerSyntax initializer => initializer.ThisOrBaseKeyword,
            PrimaryConstructorBaseTypeSyntax baseType => NameOf(baseType.Type),
            _ => null,
        };
        if (written is not { } token) continue;
        var method = model.GetSymbolInfo(node).Symbol as IMethodSymbol;
        var undecided = method is null ? "untyped" : method.MethodKind == MethodKind.DelegateInvoke ? "variable" : null;
        ISymbol[] declared = undecided is not null ? [] : method.MethodKind == MethodKind.Constructor ? [method, method.ContainingType] : [method.ReducedFrom ?? method];
        var targets = declared.SelectMany(symbol => symbol.Locations).Where(place => place.IsInSource).Select(place => $"{place.SourceTree.FilePath}:{LineOf(place)}").ToList();
        if (undecided is not null || targets.Count > 0) calls.Add(new { path = tree.FilePath, line = LineOf(token.GetLocation()), name = token.Text, targets, undecided });
    }
    // What the preprocessor leaves out is not judged.
    foreach (var skipped in tree.GetRoot().DescendantTrivia().Where(trivia => trivia.IsKind(SyntaxKind.DisabledTextTrivia)))
        foreach (var token in SyntaxFactory.ParseTokens(skipped.ToString(), initialTokenPosition: skipped.SpanStart))
            calls.Add(new { path = tree.FilePath, line = tree.GetLineSpan(token.Span).StartLinePosition.Line + 1, name = token.Text, targets = Array.Empty<string>(), undecided = "variable" });
}
Console.Write(JsonSerializer.Serialize(new { files = trees.Select(tree => tree.FilePath), calls }));
