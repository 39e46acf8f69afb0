package export

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

var userTemplate = spec.Template{Source: "tools/sheet.tmpl", File: "sheet.txt"}

func TestTemplateData(t *testing.T) {
	a := sample()
	trim(&a.Manifest.Frames[2])
	marked := &a.Manifest.Frames[1]
	marked.Padding, marked.Slices, marked.Points = &spec.NineSlice{Top: 7}, &spec.Slices{"hit": {Width: 3}}, &spec.Points{"hand": {X: 1.5}}
	a.Manifest.Filter, a.Manifest.Pages[0].Images = "linear", map[string]string{"webp": "a.webp"}
	for text, want := range map[string]string{
		`{{.Name}} {{.Scale}} {{.Premultiplied}} {{if .Page}}?{{end}}`:                                       "hero 1 false ",
		`{{range .Pages}}{{.Index}} {{.Image}} {{.Width}}x{{.Height}} {{len .Frames}} {{len .Maps}};{{end}}`: "0 atlas_1.png 64x32 2 2;1 atlas_2.png 64x32 1 0;",
		`{{index .Frames 2 | json}}`: `{"Key":"ui/ok","Name":"ui/ok","Index":0,"Page":1,"Image":"atlas_2.png","X":3,"Y":1,"Width":10,"Height":20,` +
			`"Rotated":false,"Trimmed":true,"OffsetX":1,"OffsetY":2,"SourceWidth":14,"SourceHeight":26,` +
			`"Pivot":{"x":0.5,"y":1},"NineSlice":{"left":1,"top":2,"right":3,"bottom":4}}`,
		`{{index .Animations 0 | json}}`: `{"Name":"run","Frames":["run_0000","run_0001","run_0000"],"FPS":7.5,"Durations":[100,250,50],` +
			`"Loop":false,"Next":"run","Static":false}`,
		`{{range (index .Frames 0).Slices}}?{{end}}{{range $name, $r := (index .Frames 1).Slices}}{{$name}} {{$r.Width}}{{end}}`: "hit 3",
		`{{with index .Frames 1}}{{.Padding.Top}} {{.Points.hand.X}}{{end}} {{.Filter}} {{(index .Pages 0).Images.webp}}`:        "7 1.5 linear a.webp",
		`{{(index .Animations 1).Static}}`:                                     "true",
		`{{range .Frames}}{{with .Pivot}}{{.X}}{{end}}{{end}}`:                 "0.5",
		`{{range .Frames}}{{ident .Key}} {{end}}{{ident "7 up"}}`:              "Run0000 Run0001 UiOk _7Up",
		`{{quote "a\"\n"}} {{xml "<&\">"}} {{url "a #"}} {{json "<"}}`:         `"a\"\n" &lt;&amp;&quot;&gt; a%20%23 "<"`,
		`{{"A/b" | replace "/" "_" | upper}} {{lower "A"}} {{html "<"}}`:       "A_B a &lt;",
		`{{add 1 2}} {{sub 1 2.5}} {{mul 2000 1000}} {{div 1 4}}`:              "3 -1.5 2000000 0.25",
		`{{mod 7 4}} {{printf "%04d%%" (int (div 7 2))}} {{eq (add 1 1) 2}}`:   "3 0003% true",
		`{{define "row"}}<{{.}}>{{end}}{{range 2}}{{template "row" .}}{{end}}`: "<0><1>",
		``: "",

		`{{range .Frames}}{{eq .Key "a" "ui/ok"}} {{.X | lt 2}} {{eq .Pivot nil}};{{end}}`:                               "false false true;false true true;true true false;",
		`{{define "down"}}{{if .}}{{template "down" (sub . 1)}}{{end}}{{end}}{{range 9}}{{template "down" 1000}}{{end}}`: "",
		"\uFEFFa\r\n{{.Name}}":  "a\r\nhero",
		"\xff\xfea\x00\xe9\x00": "aé",
		"caf\xe9 {{.Name}}":     "caf\xe9 hero",
	} {
		files, err := Template(userTemplate, []byte(text), a)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		wantEqual(t, names(files), "sheet.txt")
		wantEqual(t, string(files[0].Data), want)
	}
}

func TestTemplateForEachPage(t *testing.T) {
	perPage := userTemplate
	perPage.PerPage = true
	run := func(a *Atlas) string {
		files, err := Template(perPage, []byte(`{{.Page.Image}}{{range .Frames}} {{.Key}}{{end}}{{range .Animations}} ({{.Name}}){{end}}`), a)
		if err != nil {
			t.Fatal(err)
		}
		return list(files, func(f File) string { return f.Name + "=" + string(f.Data) })
	}
	a := sample()
	a.Suffix = "@2x"
	wantEqual(t, run(a), "sheet@2x_1.txt=atlas_1.png run_0000 run_0001 (run), sheet@2x_2.txt=atlas_2.png ui/ok (ui/ok)")
	wantEqual(t, run(empty()), "sheet.txt=")
}

func TestTemplateProblems(t *testing.T) {
	usual := templateTime
	defer func() { templateTime = usual }()
	const huge = `{{$a := "x"}}{{range 20}}{{$a = print $a $a}}{{end}}{{$b := print $a ""}}`
	for _, c := range []struct {
		text, message string
		line          int
	}{
		{"a\n{{if}}", "missing value for if", 2},
		{"\n\n{{nope 1}}", `"nope" not defined`, 3},
		{"{{range .Frames}}\n{{.Widht}}{{end}}", "field Widht in type Frame", 2},
		{"{{.Page.Image}}", "nil pointer", 1},
		{"{{div 1 0}}", "division by zero", 1},
		{`{{add 1 "2"}}`, "expected a number", 1},
		{`{{xml "\x01"}}`, "control character", 1},
		{`{{printf "%99999d" 1}}`, "below 1000", 1},
		{`{{printf "%*d" 99999 1}}`, "below 1000", 1},
		{"{{range 1000000000}}{{range 1000000000}}" + strings.Repeat("{{/**/}} ", 50) + "{{end}}{{end}}", "takes too long", 0},
		{`{{define "a"}}{{if .}}{{template "a" (sub . 1)}}{{template "a" (sub . 1)}}` + strings.Repeat("{{/**/}} ", 50) + `{{end}}{{end}}{{template "a" 99}}`, "takes too long", 0},
		{`{{define "a"}}{{template "a"}}{{end}}{{template "a"}}`, "depth", 0},
		{`{{define "a"}}` + strings.Repeat("{{range 1}}{{if 1}}", 10) + `{{template "a"}}` + strings.Repeat("{{end}}", 21) + `{{template "a"}}`, "depth", 0},
		{`{{define "a"}}{{range 1}}{{template "a"}}{{end}}{{end}}{{template "a"}}`, "depth", 0},
		{strings.Repeat("{{range 1}}", 6000) + strings.Repeat("{{end}}", 6000), "depth", 0},
		{"{{with 0}}{{else}}{{range 9000000000000}}{{end}}{{end}}", "takes too long", 0},
		{strings.Repeat("{{if 1}}", 6000) + strings.Repeat("{{end}}", 6000), "depth", 0},
		{strings.Repeat("{{if 1}}", 1_000_000), "actions and variables", 0},
		{huge + "{{range 900000}}{{if eq $a $b}}{{end}}{{end}}", "takes too long", 0},
		{huge + "{{range 900000}}{{$_ := $a | index (index $.Pages 0).Maps}}{{end}}", "takes too long", 0},
		{huge + `{{range 900000}}{{replace "y" "" $a | len}}{{end}}`, "too much text", 1},
		{huge + `{{range 900000}}{{printf "%.1s" $a}}{{end}}`, "takes too long", 0},
		{"{{range 900000}}{{$_ := and" + strings.Repeat(" 0", 10_000) + "}}{{end}}", "takes too long", 0},
		{"\n{{eq .Name 1}}", "at <eq .Name 1>", 2},
		{"{{range 1000000000}}" + strings.Repeat("x", 1<<16) + "{{end}}", "too much text", 0},
		{`{{$s := "x"}}{{range 99}}{{$s = print $s $s}}{{end}}`, "too much text", 1},
		{`{{$s := "x"}}{{range 99}}{{$s = printf "%s%[1]s" $s}}{{end}}`, "too much text", 1},
		{`{{$s := "xx"}}{{range 99}}{{$s = replace "x" $s $s}}{{end}}`, "too much text", 1},
	} {
		templateTime = usual
		if c.message == "takes too long" {
			templateTime = 50 * time.Millisecond
		}
		_, err := Template(userTemplate, []byte(c.text), sample())
		var ps spec.Problems
		if !errors.As(err, &ps) || ps[0].File != userTemplate.Source || ps[0].Line != c.line || !strings.Contains(ps[0].Message, c.message) {
			t.Errorf("%.60s: got %v, want %q on line %d", c.text, err, c.message, c.line)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add(`{{range $i, $f := .Frames}}{{ident .Key}} = {{div .X 3 | printf "%.2f"}}{{else}}none{{end}}`)
	f.Add(`{{define "a"}}{{json .}}{{end}}{{with .Pages}}{{template "a" .}}{{end}}{{ident ""}}`)
	f.Fuzz(func(t *testing.T, text string) {
		files, err := Template(userTemplate, []byte(text), sample())
		var ps spec.Problems
		if err == nil && len(files) != 1 || err != nil && (!errors.As(err, &ps) || ps[0].File != userTemplate.Source) {
			t.Errorf("got %d files and error %v", len(files), err)
		}
	})
}
