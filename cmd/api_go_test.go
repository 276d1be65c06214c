package cmd

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// jsonTag is the one part of a field's tag that users depend on.
var jsonTag = regexp.MustCompile(`json:"[^"]*"`)

// goNames describes every exported name of the public packages, from the compiler's own data.
func goNames(t *testing.T) (names []string) {
	out, err := exec.Command(testenv.Program(t, "go"), "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", ".", "../env/envtest", "../export/library").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for path := range files {
		if !strings.HasPrefix(path, module) || strings.Contains(path, "/internal/") {
			continue
		}
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			for _, line := range describe(pkg.Scope().Lookup(name)) {
				names = append(names, fmt.Sprintf("go %s.%s%s", strings.TrimPrefix(path, module), name, line))
			}
		}
	}
	return names
}

// describe returns what follows the object's name, in a line for each thing that can be added alone.
func describe(o types.Object) []string {
	if !o.Exported() {
		return nil
	}
	switch o := o.(type) {
	case *types.Const:
		return []string{fmt.Sprintf(" const %s = %s", typeText(o.Type()), o.Val())}
	case *types.TypeName:
		return describeType(o.Type())
	}
	return []string{" " + typeText(o.Type())}
}

func describeType(named types.Type) (lines []string) {
	switch inner := named.Underlying().(type) {
	case *types.Interface: // one line, since a new method breaks every implementation
		var methods []string
		for m := range inner.Methods() {
			methods = append(methods, m.Name()+strings.TrimPrefix(typeText(m.Type()), "func"))
		}
		return []string{fmt.Sprintf(" type interface{%s}", strings.Join(methods, "; "))}
	case *types.Struct:
		lines = append([]string{" type struct"}, describeFields(inner)...)
	default:
		lines = []string{" type " + typeText(inner)}
	}
	onValue := types.NewMethodSet(named)
	for m := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		kind := "method"
		if onValue.Lookup(m.Obj().Pkg(), m.Obj().Name()) == nil {
			kind = "pointer method"
		}
		if m.Obj().Exported() {
			lines = append(lines, fmt.Sprintf(".%s %s %s", m.Obj().Name(), kind, typeText(m.Type())))
		}
	}
	return lines
}

// describeFields lists those of an embedded struct too, which a program selects in the same way.
func describeFields(s *types.Struct) (lines []string) {
	for i, field := range slices.Collect(s.Fields()) {
		if !field.Exported() {
			continue
		}
		line := fmt.Sprintf(".%s field %s %s", field.Name(), typeText(field.Type()), jsonTag.FindString(s.Tag(i)))
		lines = append(lines, strings.TrimSpace(line))
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			lines = append(lines, describeFields(inner)...)
		}
	}
	return lines
}

// typeText leaves out the names of a function's parameters, which are free to change.
func typeText(t types.Type) string {
	if f, ok := t.(*types.Signature); ok && f.TypeParams().Len() == 0 {
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, func(p *types.Package) string {
		if strings.HasPrefix(p.Path(), module) && strings.Contains(p.Path(), "/internal/") {
			return "internal/" + p.Name()
		}
		return p.Name()
	})
}

func unnamed(list *types.Tuple) *types.Tuple {
	var bare []*types.Var
	for v := range list.Variables() {
		bare = append(bare, types.NewParam(token.NoPos, nil, "", v.Type()))
	}
	return types.NewTuple(bare...)
}
