package export

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"text/template"
	"text/template/parse"
)

// text/template has no limits of its own that would keep a process alive, so calls that count
// its work are added to a template's tree before it runs.

const (
	maxTemplateBytes = 16 << 20
	// maxTemplateMarks bounds the parser, which recurses for each block and searches for each variable.
	maxTemplateMarks = 50_000
	// maxTemplateDepth bounds the blocks and calls that are open at once, and with them the stack.
	maxTemplateDepth = 5000
	// rangeDepth is what a range adds to the depth. text/template catches an error and raises it
	// again in each open range, which takes a time that grows with the square of their number.
	rangeDepth = 20

	// These say how much of each kind of work takes about as long as one step.
	wordsPerStep         = 8
	variablesPerWord     = 16
	bytesPerStep         = 16
	comparedBytesPerStep = 1024
)

// The functions that the meter calls.
const (
	stepFunction    = "_step"
	descendFunction = "_descend"
	compareFunction = "_compare"
)

var (
	errTemplateSteps = errors.New("the template takes too many steps; look for a huge range, a huge value or a template that calls itself")
	errTemplateDepth = fmt.Errorf("the template passes the limit of %d on the depth of blocks and calls; look for a template that calls itself", maxTemplateDepth)
)

func checkTemplateSize(text []byte) error {
	if len(text) > maxTemplateBytes {
		return fmt.Errorf("the template has %d bytes, over the limit of %d MiB; shorten it", len(text), maxTemplateBytes>>20)
	}
	if bytes.Count(text, []byte("{{"))+bytes.Count(text, []byte("$")) > maxTemplateMarks {
		return fmt.Errorf("the template has more than %d actions and variables, the limit; use range for what repeats", maxTemplateMarks)
	}
	return nil
}

// spend takes n steps from the allowance.
func (r *templateRun) spend(n int) error {
	r.steps -= n
	if r.steps < 0 {
		return errTemplateSteps
	}
	return nil
}

// meter makes each turn of a loop and each call of a template pay for the nodes in its body, and
// each comparison for the length of its strings. The source of t is text.
func (r *templateRun) meter(t *template.Template, text []byte) {
	t.Funcs(template.FuncMap{
		stepFunction: func(n int) (string, error) { return "", r.spend(n) },
		descendFunction: func(levels int) (string, error) {
			r.depth += levels
			if r.depth > maxTemplateDepth {
				return "", errTemplateDepth
			}
			return "", nil
		},
		compareFunction: func(v reflect.Value) (reflect.Value, error) {
			if v.Kind() != reflect.String {
				return v, nil
			}
			return v, r.spend(v.Len() / comparedBytesPerStep)
		},
	})
	variables := bytes.Count(text, []byte(":="))
	for _, defined := range t.Templates() {
		if defined.Tree == nil {
			continue
		}
		w := weigher{variables: variables}
		body := defined.Root
		w.charge(body, 1)
		body.Nodes = append([]parse.Node{meterCall(descendFunction, w.deepest)}, body.Nodes...)
		body.Nodes = append(body.Nodes, meterCall(descendFunction, -w.deepest))
	}
}

func meterCall(function string, n int) parse.Node {
	argument := &parse.NumberNode{NodeType: parse.NodeNumber, IsInt: true, Int64: int64(n), Text: strconv.Itoa(n)}
	return &parse.ActionNode{NodeType: parse.NodeAction, Pipe: pipeOf(commandOf(function, argument))}
}

func commandOf(function string, arguments ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(function)}, arguments...)}
}

func pipeOf(command *parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{command}}
}

// weigher counts the steps in the tree of one defined template.
type weigher struct {
	variables int // the most that a look-up may have to search
	deepest   int // the most blocks and parentheses that are open at once
}

// charge makes body pay for itself each time that it runs.
func (w *weigher) charge(body *parse.ListNode, depth int) {
	steps := 1 + w.weigh(body, depth)
	body.Nodes = append([]parse.Node{meterCall(stepFunction, steps)}, body.Nodes...)
}

// weigh counts the steps that one pass through body can take, and has inner loops charged.
func (w *weigher) weigh(body *parse.ListNode, depth int) int {
	if body == nil {
		return 0
	}
	w.deepest = max(w.deepest, depth)
	pipe := func(p *parse.PipeNode) int { return w.words(p, depth) / wordsPerStep }
	steps := len(body.Nodes)
	for _, node := range body.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			steps += pipe(node.Pipe)
		case *parse.TemplateNode:
			steps += pipe(node.Pipe) + len(node.Name)/comparedBytesPerStep
		case *parse.IfNode:
			steps += pipe(node.Pipe) + w.weigh(node.List, depth+1) + w.weigh(node.ElseList, depth+1)
		case *parse.WithNode:
			steps += pipe(node.Pipe) + w.weigh(node.List, depth+1) + w.weigh(node.ElseList, depth+1)
		case *parse.RangeNode:
			header := pipe(node.Pipe)
			steps += header + w.weigh(node.ElseList, depth+rangeDepth)
			w.charge(node.List, depth+rangeDepth)
			if node.Pipe.IsAssign { // each turn looks its variables up
				node.List.Nodes = append([]parse.Node{meterCall(stepFunction, header)}, node.List.Nodes...)
			}
		}
	}
	return steps
}

// words counts the functions and operands of a pipeline, and has its comparisons charged.
func (w *weigher) words(pipe *parse.PipeNode, depth int) int {
	if pipe == nil {
		return 0
	}
	w.deepest = max(w.deepest, depth)
	n := 0
	for _, variable := range pipe.Decl {
		n += w.operand(variable, depth)
	}
	var commands []*parse.CommandNode
	for i, command := range pipe.Cmds {
		for _, word := range command.Args {
			n += w.operand(word, depth)
		}
		if compares(command) {
			if i > 0 {
				commands = append(commands, commandOf(compareFunction))
			}
			n += chargeComparison(command)
		}
		commands = append(commands, command)
	}
	pipe.Cmds = commands
	return n
}

func (w *weigher) operand(node parse.Node, depth int) int {
	switch node := node.(type) {
	case *parse.PipeNode:
		return 1 + w.words(node, depth+1)
	case *parse.ChainNode:
		return 1 + w.operand(node.Node, depth)
	case *parse.VariableNode:
		return 1 + (w.variables+1)*(1+len(node.Ident[0])/64)/variablesPerWord
	case *parse.NumberNode:
		return 1 + len(node.Text)/bytesPerStep
	case *parse.StringNode:
		return 1 + len(node.Text)/comparedBytesPerStep*wordsPerStep
	}
	return 1
}

// compares reports whether command calls one of text/template's functions that read a whole string.
func compares(command *parse.CommandNode) bool {
	function, isCall := command.Args[0].(*parse.IdentifierNode)
	if !isCall {
		return false
	}
	switch function.Ident {
	case "eq", "ne", "lt", "le", "gt", "ge", "index":
		return true
	}
	return false
}

// chargeComparison passes each operand that is not a constant through the meter, and returns
// the words that this adds.
func chargeComparison(command *parse.CommandNode) int {
	added := 0
	for i, operand := range command.Args {
		switch operand.(type) {
		case *parse.VariableNode, *parse.DotNode, *parse.FieldNode, *parse.ChainNode, *parse.PipeNode:
			command.Args[i] = pipeOf(commandOf(compareFunction, operand))
			added++
		}
	}
	return added
}
