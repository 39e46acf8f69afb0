package program

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/packrat-build/packrat/internal/base/disk"
)

// call is a program's arguments, and the folder that it runs in.
type call struct {
	dir       string
	arguments []string
}

// shell follows a command of sh as far as that can be done without running anything.
type shell struct {
	home, dir string // where it began, and where the last cd led
	variables []string
	calls     []call
}

// onlyWriters are the commands that read none of the files which they are given.
var onlyWriters = []string{"touch", "tee", "mkdir", "rm", "rmdir"}

var errUnknown = errors.New("only a run could tell")

// callsIn returns the calls that a command of sh may make when it runs in dir. A program that is given
// by its path is among its own arguments. Text in another language makes none.
func callsIn(dir, command string) []call {
	tree, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	s := &shell{home: dir, dir: dir}
	s.variables, _ = screen(os.Environ())
	for node := range syntax.Preorder(tree) {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				s.variables = append(s.variables, node.Name.Value+"="+strings.Join(s.expand(node.Value), " "))
			}
		case *syntax.Redirect:
			if node.Op == syntax.RdrIn {
				s.add(s.expand(node.Word))
			}
		case *syntax.CallExpr:
			s.run(node.Args)
		}
	}
	return s.calls
}

func (s *shell) run(words []*syntax.Word) {
	var fields []string
	for _, word := range words {
		fields = append(fields, s.expand(word)...)
	}
	switch {
	case len(fields) == 0 || slices.Contains(onlyWriters, fields[0]):
	case fields[0] == "cd":
		s.dir = disk.Absolute(s.dir, fields[len(fields)-1])
	case strings.Contains(fields[0], "/"):
		s.add(fields)
	default:
		s.add(fields[1:])
	}
}

// add notes a call in both folders, since a cd may have been in a subshell or a branch.
func (s *shell) add(arguments []string) {
	for _, dir := range slices.Compact([]string{s.home, s.dir}) {
		s.calls = append(s.calls, call{dir, arguments})
	}
}

// expand returns the fields of a word, or one empty field if only a run could tell them.
func (s *shell) expand(word *syntax.Word) []string {
	fields, err := expand.Fields(&expand.Config{
		Env:       expand.ListEnviron(slices.Concat(s.variables, []string{"PWD=" + s.dir})...),
		NoUnset:   true,
		CmdSubst:  s.substitute,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errUnknown },
	}, word)
	if err != nil {
		return []string{""}
	}
	return fields
}

// substitute knows only $(pwd).
func (s *shell) substitute(w io.Writer, sub *syntax.CmdSubst) error {
	for _, statement := range sub.Stmts {
		if c, ok := statement.Cmd.(*syntax.CallExpr); ok && len(c.Args) == 1 && c.Args[0].Lit() == "pwd" {
			_, err := io.WriteString(w, s.dir)
			return err
		}
	}
	return errUnknown
}
