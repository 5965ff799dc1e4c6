package compiler_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/bpc/bpc/"

// TestTheAPIPageListsTheNamesInTheExamples keeps the table of docs/api.md in step with the Example functions.
func TestTheAPIPageListsTheNamesInTheExamples(t *testing.T) {
	const page, header = "../docs/api.md", "| package | names |\n|---|---|\n"
	names := namesInExamples(t)
	table := header
	for _, pkg := range slices.Sorted(maps.Keys(names)) {
		slices.Sort(names[pkg])
		table += fmt.Sprintf("| `%s` | `%s` |\n", pkg, strings.Join(slices.Compact(names[pkg]), "`, `"))
	}
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(text), table+"\n") {
		return
	}
	if os.Getenv("UPDATE_GOLDEN") == "" {
		t.Fatalf("%s should hold this table, which UPDATE_GOLDEN=1 writes. A released name must stay.\n%s", page, table)
	}
	stale := regexp.MustCompile(regexp.QuoteMeta(header) + `(\|.*\n)*`)
	if err := os.WriteFile(page, stale.ReplaceAllLiteral(text, []byte(table)), 0o644); err != nil {
		t.Fatal(err)
	}
}

// namesInExamples returns, by package, our names that the Example functions of the public packages use.
func namesInExamples(t *testing.T) map[string][]string {
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", exportData), Error: func(error) {}}
	names := map[string][]string{}
	for _, dir := range []string{"analysis/*", "blueprint", "compiler", "diag", "schema"} {
		paths, _ := filepath.Glob("../" + dir + "/*_test.go")
		for _, path := range paths {
			file, err := parser.ParseFile(fset, path, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			file.Decls = slices.DeleteFunc(file.Decls, func(d ast.Decl) bool { return !isImportOrExample(d) })
			if !slices.ContainsFunc(file.Decls, func(d ast.Decl) bool { _, ok := d.(*ast.FuncDecl); return ok }) {
				continue
			}
			info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{}}
			// The errors are the imports that only the file's tests use.
			_, _ = config.Check("examples", fset, []*ast.File{file}, info)
			collectNames(file, info, names)
		}
	}
	return names
}

func isImportOrExample(d ast.Decl) bool {
	if function, ok := d.(*ast.FuncDecl); ok {
		return strings.HasPrefix(function.Name.Name, "Example")
	}
	return d.(*ast.GenDecl).Tok == token.IMPORT
}

func exportData(pkg string) (io.ReadCloser, error) {
	path, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", pkg).Output()
	if err != nil {
		return nil, err
	}
	return os.Open(strings.TrimSpace(string(path)))
}

// collectNames adds the names that file uses. A field or a method is named after its type, as in "Result.Flow".
func collectNames(file *ast.File, info *types.Info, names map[string][]string) {
	add := func(object types.Object, suffix string) {
		if object != nil && object.Pkg() != nil && strings.HasPrefix(object.Pkg().Path(), modulePath) {
			pkg := strings.TrimPrefix(object.Pkg().Path(), modulePath)
			names[pkg] = append(names[pkg], object.Name()+suffix)
		}
	}
	addMember := func(owner ast.Expr, member *ast.Ident) {
		ownerType := info.TypeOf(owner)
		if pointer, ok := ownerType.(*types.Pointer); ok {
			ownerType = pointer.Elem()
		}
		if named, ok := ownerType.(interface{ Obj() *types.TypeName }); ok {
			add(named.Obj(), "."+member.Name)
		}
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if object := info.Uses[node.Sel]; object != nil && object.Parent() != nil {
				add(object, "")
			} else {
				addMember(node.X, node.Sel)
			}
		case *ast.CompositeLit:
			for _, element := range node.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					if field, ok := pair.Key.(*ast.Ident); ok {
						addMember(node, field)
					}
				}
			}
		}
	}
}
