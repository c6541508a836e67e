// The TypeScript compiler's view. Nothing is installed, so a workspace package stands for its `src` folder.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { pathIn, sourceFiles, type TrueCall, type Truth } from '../truth.js';

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
  traceResolution: false,
  allowJs: true,
  experimentalDecorators: true,
  types: ['node'],
  typeRoots: [dirname(dirname(createRequire(import.meta.url).resolve('@types/node/package.json')))],
};

function workspacePaths(folder: string): ts.MapLike<string[]> {
  const entries = sourceFiles(folder, /^package\.json$/).flatMap((path) => {
    const name = /"name":\s*"([^"]+)"/.exec(readFileSync(path, 'utf8'))?.[1];
    const roots = [join(dirname(path), 'src'), dirname(path)];
    return name
      ? [
          [name, roots],
          [`${name}/*`, roots.map((root) => `${root}/*`)],
        ]
      : [];
  });
  return Object.fromEntries(entries) as ts.MapLike<string[]>;
}

/** One program holds every file, and each file's imports follow its own nearest config. */
function programOf(folder: string, files: string[]): ts.Program {
  const host = ts.createCompilerHost(OPTIONS, true);
  const workspace = { ...OPTIONS, paths: workspacePaths(folder), pathsBasePath: folder };
  const configs = new Map<string | undefined, ts.CompilerOptions>([[undefined, OPTIONS]]);
  const optionsFor = (file: string): ts.CompilerOptions => {
    const path = ts.findConfigFile(dirname(file), ts.sys.fileExists);
    if (path && !configs.has(path)) {
      const reader = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic: () => undefined };
      configs.set(path, { ...ts.getParsedCommandLineOfConfigFile(path, {}, reader)?.options, ...OPTIONS });
    }
    return configs.get(path)!;
  };
  host.resolveModuleNameLiterals = (literals, file) =>
    literals.map(({ text }) => {
      const resolved = ts.resolveModuleName(text, file, optionsFor(file), host);
      return resolved.resolvedModule ? resolved : ts.resolveModuleName(text, file, workspace, host);
    });
  return ts.createProgram(files, OPTIONS, host);
}

function calleeOf(node: ts.Node): ts.Node | undefined {
  if (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isDecorator(node)) return node.expression;
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  return ts.isJsxOpeningLikeElement(node) && !/^[a-z][^.]*$/.test(node.tagName.getText()) ? node.tagName : undefined;
}

function nameOf(callee: ts.Node | undefined): ts.Node | undefined {
  if (!callee || ts.isIdentifier(callee) || callee.kind === ts.SyntaxKind.SuperKeyword) return callee;
  if (ts.isNonNullExpression(callee) || ts.isParenthesizedExpression(callee)) return nameOf(callee.expression);
  if (ts.isElementAccessExpression(callee) && ts.isStringLiteral(callee.argumentExpression))
    return callee.argumentExpression;
  return ts.isPropertyAccessExpression(callee) ? callee.name : undefined;
}

/** A parameter, or a variable in a block that holds no function or class literal. */
function isLocalVariable(declaration: ts.Declaration): boolean {
  const root = ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
  if (ts.isParameter(root)) return !ts.isParameterPropertyDeclaration(root, root.parent);
  if (!ts.isVariableDeclaration(root)) return false;
  const { initializer } = root;
  if (initializer && (ts.isFunctionLike(initializer) || ts.isClassExpression(initializer))) return false;
  const scope = root.parent.parent.parent;
  return !ts.isVariableStatement(root.parent.parent) || !(ts.isSourceFile(scope) || ts.isModuleBlock(scope));
}

/** `{ save }` and `export default save` pass a function on under its own name. */
function declarationsOf(checker: ts.TypeChecker, symbol: ts.Symbol | undefined): ts.Declaration[] {
  const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  return (target?.declarations ?? []).flatMap((declaration) => {
    if (!ts.isShorthandPropertyAssignment(declaration)) return [declaration];
    const values = declarationsOf(checker, checker.getShorthandAssignmentValueSymbol(declaration));
    return [declaration, ...values.filter((value) => !isLocalVariable(value))];
  });
}

function lineOf(node: ts.Node): number {
  return node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
}

export default function typescriptTruth(folder: string): Truth {
  const files = sourceFiles(folder, /\.[cm]?tsx?$/);
  const program = programOf(folder, files);
  const checker = program.getTypeChecker();
  const calls: TrueCall[] = [];

  function record(name: ts.Node, path: string): void {
    const declarations = declarationsOf(checker, checker.getSymbolAtLocation(name));
    const site = { path, line: lineOf(name), name: name.getText().replace(/['"]/g, '') };
    const isParameter =
      ts.isIdentifier(name) && !ts.isPropertyAccessExpression(name.parent) && declarations.some(ts.isParameter);
    const named = declarations.filter((each) => !ts.isIndexSignatureDeclaration(each));
    if (named.length === 0) return void calls.push({ ...site, targets: [], undecided: 'untyped' });
    if (isParameter || named.some(isLocalVariable))
      return void calls.push({ ...site, targets: [], undecided: 'variable' });
    // A corpus that adds to a library's interface, as to `Error`, does not define it.
    if (
      named.some((each) => program.isSourceFileDefaultLibrary(each.getSourceFile()) && ts.isVariableDeclaration(each))
    )
      return;
    const targets = named.flatMap((declaration) => {
      const owner = ts.isConstructorDeclaration(declaration) ? declaration.parent : declaration;
      const file = pathIn(folder, owner.getSourceFile().fileName);
      return file.startsWith('..') ? [] : [`${file}:${lineOf(ts.getNameOfDeclaration(owner) ?? owner)}`];
    });
    if (targets.length > 0) calls.push({ ...site, targets });
  }

  for (const file of files) {
    const visit = (node: ts.Node): void => {
      const name = nameOf(calleeOf(node));
      if (name) record(name, pathIn(folder, file));
      ts.forEachChild(node, visit);
    };
    visit(program.getSourceFile(file)!);
  }
  return { files: files.map((file) => pathIn(folder, file)), calls };
}
