// Prints what clang makes of the names in a project, for each command of a compilation database.
// Usage: clang-references <build folder> <project folder>. Each row is: sort, file, line, column, symbol, name.
#include <clang-c/CXCompilationDatabase.h>
#include <clang-c/Index.h>
#include <stdio.h>
#include <string.h>

static const char *project;

static int print_place(const char *sort, CXSourceLocation location) {
  CXFile file;
  unsigned line, column;
  clang_getFileLocation(location, &file, &line, &column, NULL);
  if (!file) return 0;
  CXString name = clang_File_tryGetRealPathName(file);
  int is_inside = strncmp(clang_getCString(name), project, strlen(project)) == 0;
  if (is_inside) printf("%s\t%s\t%u\t%u\t", sort, clang_getCString(name), line, column - 1);
  clang_disposeString(name);
  return is_inside;
}

static void print_symbol(const char *sort, CXCursor at, CXCursor symbol) {
  if (!print_place(sort, clang_getCursorLocation(at))) return;
  for (CXCursor generic; !clang_Cursor_isNull(generic = clang_getSpecializedCursorTemplate(symbol));) symbol = generic;
  CXString usr = clang_getCursorUSR(symbol), name = clang_getCursorSpelling(symbol);
  printf("%s\t%s\n", clang_getCString(usr), clang_getCString(name));
  clang_disposeString(usr);
  clang_disposeString(name);
}

static void print_uncompiled(CXSourceRange range) {
  unsigned last;
  clang_getFileLocation(clang_getRangeEnd(range), NULL, &last, NULL, NULL);
  if (print_place("uncompiled", clang_getRangeStart(range))) printf("%u\t\n", last);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData unused) {
  if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) && parent.kind == CXCursor_TranslationUnit)
    return CXChildVisit_Continue;
  switch (cursor.kind) {
  case CXCursor_MacroDefinition:
    print_uncompiled(clang_getCursorExtent(cursor));
    print_symbol("definition", cursor, cursor);
    break;
  case CXCursor_FunctionDecl:
  case CXCursor_CXXMethod:
  case CXCursor_Constructor:
  case CXCursor_Destructor:
  case CXCursor_FunctionTemplate:
  case CXCursor_FieldDecl:
    print_symbol(clang_isCursorDefinition(cursor) ? "definition" : "declaration", cursor, cursor);
    break;
  case CXCursor_MacroExpansion:
    print_symbol("macro", cursor, clang_getCursorReferenced(cursor));
    break;
  case CXCursor_DeclRefExpr:
  case CXCursor_MemberRefExpr:
  case CXCursor_CallExpr: {
    CXCursor target = clang_getCursorReferenced(cursor);
    int is_variable = target.kind == CXCursor_VarDecl || target.kind == CXCursor_ParmDecl;
    if (cursor.kind != CXCursor_CallExpr) print_symbol(is_variable ? "variable" : "reference", cursor, target);
    else if (target.kind == CXCursor_Constructor) print_symbol("construction", cursor, target);
    break;
  }
  case CXCursor_MemberRef:
    print_symbol("variable", cursor, cursor);
    break;
  default:
    break;
  }
  return CXChildVisit_Recurse;
}

int main(int count, char **arguments) {
  project = arguments[2];
  CXIndex index = clang_createIndex(0, 1);
  CXCompileCommands commands =
      clang_CompilationDatabase_getAllCompileCommands(clang_CompilationDatabase_fromDirectory(arguments[1], NULL));
  for (unsigned at = 0; at < clang_CompileCommands_getSize(commands); at++) {
    CXCompileCommand command = clang_CompileCommands_getCommand(commands, at);
    unsigned size = clang_CompileCommand_getNumArgs(command);
    const char *words[size];
    for (unsigned word = 0; word < size; word++)
      words[word] = clang_getCString(clang_CompileCommand_getArg(command, word));
    CXTranslationUnit unit;
    unsigned options = CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing;
    if (clang_parseTranslationUnit2FullArgv(index, NULL, words, size, NULL, 0, options, &unit)) return 1;
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, NULL);
    CXSourceRangeList *skipped = clang_getAllSkippedRanges(unit);
    for (unsigned range = 0; range < skipped->count; range++) print_uncompiled(skipped->ranges[range]);
    clang_disposeTranslationUnit(unit);
  }
}
