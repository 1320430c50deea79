// Prints what go/types says about the project in the given folder, as a Truth.
package main

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type place [2]any

type definition struct {
	File string  `json:"file"`
	Line int     `json:"line"`
	Name string  `json:"name"`
	Kind string  `json:"kind"`
	Uses []place `json:"uses"`
}

type checker struct {
	root       string
	positions  *token.FileSet
	modules    map[string]string // the folder of each module path
	parsed     map[string]*ast.File
	imported   map[string]*types.Package
	byPosition map[token.Pos]*definition
	uses       map[token.Pos][]place

	Files       []string           `json:"files"`
	Definitions []*definition      `json:"definitions"`
	Unresolved  map[string][]place `json:"unresolved"`
}

func (c *checker) folderOf(path string) string {
	for prefix := path; prefix != "." && prefix != "/"; prefix = filepath.Dir(prefix) {
		if folder, ok := c.modules[prefix]; ok {
			return folder + path[len(prefix):]
		}
	}
	for _, base := range []string{c.root + "/vendor", build.Default.GOROOT + "/src", build.Default.GOROOT + "/src/vendor"} {
		if _, err := os.Stat(filepath.Join(base, path)); err == nil {
			return filepath.Join(base, path)
		}
	}
	return ""
}

func (c *checker) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if _, seen := c.imported[path]; !seen {
		c.imported[path] = nil
		if found, err := build.ImportDir(c.folderOf(path), 0); err == nil && c.folderOf(path) != "" {
			config := types.Config{Importer: c, IgnoreFuncBodies: true, Error: func(error) {}}
			c.imported[path], _ = config.Check(path, c.positions, c.parse(found.Dir, found.GoFiles), nil)
		}
	}
	if c.imported[path] == nil {
		return nil, errors.New("not at hand")
	}
	return c.imported[path], nil
}

// A file is parsed once, so that a position names one definition in every check of its package.
func (c *checker) parse(folder string, names []string) (files []*ast.File) {
	for _, name := range names {
		path := filepath.Join(folder, name)
		if c.parsed[path] == nil {
			c.parsed[path], _ = parser.ParseFile(c.positions, path, nil, parser.SkipObjectResolution)
		}
		files = append(files, c.parsed[path])
	}
	return files
}

func (c *checker) where(position token.Pos) (string, int) {
	at := c.positions.PositionFor(position, false)
	file, _ := filepath.Rel(c.root, at.Filename)
	return file, at.Line
}

func kindOf(object types.Object) string {
	isGlobal := object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
	switch object := object.(type) {
	case *types.Func:
		if object.Signature().Recv() != nil {
			return "method"
		}
		return "function"
	case *types.TypeName:
		if isGlobal {
			return "function"
		}
	case *types.Var:
		if object.IsField() && !object.Embedded() {
			return "field"
		}
	}
	return ""
}

func (c *checker) check(folder string, names []string) {
	files := c.parse(folder, names)
	info := types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: c, Error: func(error) {}}
	config.Check(folder, c.positions, files, &info)
	for _, tree := range files {
		file, _ := c.where(tree.Pos())
		c.Files = append(c.Files, file)
		ast.Inspect(tree, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok {
				c.record(name, &info)
			}
			return true
		})
	}
}

func (c *checker) record(name *ast.Ident, info *types.Info) {
	file, line := c.where(name.Pos())
	defined, isDefinition := info.Defs[name]
	if defined != nil && kindOf(defined) != "" {
		c.byPosition[name.Pos()] = &definition{file, line, name.Name, kindOf(defined), []place{}}
		c.Definitions = append(c.Definitions, c.byPosition[name.Pos()])
	}
	if used := info.Uses[name]; used != nil {
		c.uses[used.Pos()] = append(c.uses[used.Pos()], place{file, line})
	} else if !isDefinition {
		c.Unresolved[name.Name] = append(c.Unresolved[name.Name], place{file, line})
	}
}

// The project's folders. It notes the modules among them.
func (c *checker) walk() (folders []string) {
	moduleLine := regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
	filepath.WalkDir(c.root, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			return nil
		}
		if name := entry.Name(); name == "vendor" || name == "testdata" || strings.HasPrefix(name, ".") {
			return filepath.SkipDir
		}
		manifest, _ := os.ReadFile(filepath.Join(path, "go.mod"))
		if found := moduleLine.FindSubmatch(manifest); found != nil {
			c.modules[string(found[1])] = path
		}
		folders = append(folders, path)
		return nil
	})
	return folders
}

func main() {
	c := checker{
		root: os.Args[1], positions: token.NewFileSet(), modules: map[string]string{},
		parsed: map[string]*ast.File{}, imported: map[string]*types.Package{},
		byPosition: map[token.Pos]*definition{}, uses: map[token.Pos][]place{}, Unresolved: map[string][]place{},
	}
	for _, folder := range c.walk() {
		if found, err := build.ImportDir(folder, 0); err == nil {
			c.check(folder, slices.Concat(found.GoFiles, found.TestGoFiles))
			c.check(folder, found.XTestGoFiles)
		}
	}
	for position, defined := range c.byPosition {
		defined.Uses = append(defined.Uses, c.uses[position]...)
	}
	json.NewEncoder(os.Stdout).Encode(c)
}
