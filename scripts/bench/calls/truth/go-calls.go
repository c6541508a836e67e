// Prints every call that go/types resolves to a definition in a folder, as built for linux/amd64.
// Dependencies are not downloaded, so a call on one of their types counts as a call into a library.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type call struct {
	Path      string   `json:"path"`
	Line      int      `json:"line"`
	Name      string   `json:"name"`
	Targets   []string `json:"targets"`
	Undecided string   `json:"undecided,omitempty"`
}

type loader struct {
	root     string
	fileSet  *token.FileSet
	context  build.Context
	modules  map[string]string // import path prefix to folder
	packages map[string]*types.Package
	Files    []string `json:"files"`
	Calls    []call   `json:"calls"`
}

func (l *loader) folderOf(path string) string {
	best, folder := -1, filepath.Join(l.context.GOROOT, "src", path)
	for prefix, base := range l.modules {
		rest, found := strings.CutPrefix(path+"/", prefix)
		for _, each := range []string{filepath.Join(base, "vendor", path), filepath.Join(base, rest)} {
			if _, err := os.Stat(each); err == nil && len(prefix) > best && (found || strings.Contains(each, "/vendor/")) {
				best, folder = len(prefix), each
			}
		}
	}
	return folder
}

func (l *loader) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	folder := l.folderOf(path)
	if _, seen := l.packages[folder]; !seen {
		l.packages[folder] = nil
		if found, err := l.context.ImportDir(folder, 0); err == nil {
			l.packages[folder] = l.check(path, folder, append(found.GoFiles, found.CgoFiles...), false)
		}
	}
	if l.packages[folder] == nil {
		return nil, fmt.Errorf("no package %s", path)
	}
	return l.packages[folder], nil
}

func (l *loader) check(path, folder string, names []string, records bool) *types.Package {
	var files []*ast.File
	for _, name := range names {
		if file, err := parser.ParseFile(l.fileSet, filepath.Join(folder, name), nil, parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: l, IgnoreFuncBodies: !records, FakeImportC: true, Error: func(error) {}}
	checked, _ := config.Check(path, l.fileSet, files, info)
	for _, file := range files {
		if records {
			l.record(file, info)
		}
	}
	return checked
}

func (l *loader) place(position token.Pos) (string, int) {
	at := l.fileSet.PositionFor(position, false)
	path, _ := filepath.Rel(l.root, at.Filename)
	return filepath.ToSlash(path), at.Line
}

func nameOf(callee ast.Expr, info *types.Info) *ast.Ident {
	switch node := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.IndexListExpr:
		return nameOf(node.X, info)
	case *ast.IndexExpr:
		if _, isGeneric := info.Uses[nameOf(node.X, info)].(*types.Func); isGeneric {
			return nameOf(node.X, info)
		}
	}
	return nil
}

func (l *loader) record(file *ast.File, info *types.Info) {
	path, _ := l.place(file.Pos())
	l.Files = append(l.Files, path)
	ast.Inspect(file, func(node ast.Node) bool {
		expression, isCall := node.(*ast.CallExpr)
		if !isCall {
			return true
		}
		name := nameOf(expression.Fun, info)
		object := info.Uses[name]
		if _, isType := object.(*types.TypeName); object == nil || isType || object.Pkg() == nil {
			return true
		}
		_, line := l.place(name.Pos())
		target, targetLine := l.place(object.Pos())
		if variable, ok := object.(*types.Var); ok && !variable.IsField() && variable.Parent() != variable.Pkg().Scope() {
			l.Calls = append(l.Calls, call{path, line, name.Name, []string{}, "variable"})
		} else if target != "" && !strings.HasPrefix(target, "..") {
			l.Calls = append(l.Calls, call{path, line, name.Name, []string{fmt.Sprintf("%s:%d", target, targetLine)}, ""})
		}
		return true
	})
}

func main() {
	l := &loader{root: os.Args[1], fileSet: token.NewFileSet(), context: build.Default, modules: map[string]string{}, packages: map[string]*types.Package{}}
	l.context.GOOS, l.context.GOARCH, l.context.CgoEnabled = "linux", "amd64", true
	var folders []string
	filepath.WalkDir(l.root, func(path string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() && regexp.MustCompile(`^([._]|testdata$)`).MatchString(entry.Name()) {
			return fs.SkipDir
		} else if entry.IsDir() {
			folders = append(folders, path)
		} else if entry.Name() == "go.mod" {
			text, _ := os.ReadFile(path)
			if module := regexp.MustCompile(`(?m)^module\s+(\S+)`).FindSubmatch(text); module != nil {
				l.modules[strings.TrimPrefix(string(module[1])+"/", "std/")] = filepath.Dir(path)
			}
		}
		return nil
	})
	for _, folder := range folders {
		found, err := l.context.ImportDir(folder, 0)
		if err != nil {
			continue
		}
		// An external test sees its package with that package's own test files.
		withTests := l.check(folder, folder, append(append(found.GoFiles, found.CgoFiles...), found.TestGoFiles...), true)
		plain, wasLoaded := l.packages[folder]
		l.packages[folder] = withTests
		l.check(folder+"_test", folder, found.XTestGoFiles, true)
		if wasLoaded {
			l.packages[folder] = plain
		}
	}
	json.NewEncoder(os.Stdout).Encode(l)
}
