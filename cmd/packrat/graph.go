package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/packrat-build/packrat/internal/command"
)

func (a *app) graphCommand() *cobra.Command {
	format := "dot"
	cmd := &cobra.Command{
		Use:               "graph [ATLAS...]",
		Short:             "Print the dependency graph as DOT or JSON",
		Example:           "  packrat graph hero | dot -Tsvg > hero.svg",
		ValidArgsFunction: a.targetNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			a.json = a.json || strings.EqualFold(format, "json")
			if !a.json && !strings.EqualFold(format, "dot") {
				return misuse(fmt.Errorf("--format is %q; it must be dot or json", format))
			}
			answer, err := a.ask(cmd, command.Command{Graph: &command.Selection{Atlases: args}})
			if err != nil {
				return err
			}
			d := answer.Graph
			a.object(struct {
				*command.Dependencies
				asides
			}{d, a.asides()})
			if !a.json {
				a.write(a.out, dot(d))
			}
			return a.conclude(codeOf(d.Misuse), d.Errors)
		},
	}
	cmd.Flags().StringVar(&format, "format", format, "the `FORMAT`: dot or json")
	a.cacheDirFlag(cmd)
	return cmd
}

// dot writes a graph in the language of Graphviz.
func dot(d *command.Dependencies) string {
	shapes := map[string]string{"file": "note", "sprite": "ellipse", "layout": "diamond", "program": "diamond", "page": "box", "manifest": "box"}
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	quote := func(text string) string { return `"` + escapes.Replace(printable(text)) + `"` }
	var b strings.Builder
	b.WriteString("digraph packrat {\n  rankdir=LR;\n")
	for _, n := range d.Nodes {
		fmt.Fprintf(&b, "  %s [label=%s, shape=%s];\n", quote(n.ID), quote(n.Label), shapes[n.Kind])
	}
	for _, e := range d.Edges {
		fmt.Fprintf(&b, "  %s -> %s;\n", quote(e.From), quote(e.To))
	}
	return b.String() + "}"
}
