package program

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/lazy"
)

// scriptExtensions are those of files that a program reads and never writes.
var scriptExtensions = []string{
	".sh", ".bash", ".zsh", ".ps1", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".lua", ".pl", ".php", ".awk", ".sed", ".jq",
	".go", ".jar", ".java", ".gd", ".scm", ".xsl", ".xslt",
}

// IsScript reports whether a file's name says that it holds code.
func IsScript(file string) bool {
	return slices.Contains(scriptExtensions, strings.ToLower(filepath.Ext(file)))
}

// NamedFiles returns, sorted, the absolute paths that a program's arguments may name when it runs in
// dir. Most name no file. An absolute path outside dir counts only for a script, since it would tie
// the result to one machine.
func NamedFiles(dir string, arguments []string) []string {
	files := call{dir, arguments}.files(dir, maxShells)
	slices.Sort(files)
	return slices.Compact(files)
}

// maxShells is how deep commands within commands are read. One in a variable could name itself.
const maxShells = 3

var (
	commandFlag = lazy.Regexp(`^-[a-z]*c$`) // as in sh -c or bash -ec
	redirection = lazy.Regexp(`>+\s*[^\s;|&]*`)
)

func (c call) files(project string, shells int) (files []string) {
	flag := ""
	for _, argument := range c.arguments {
		paths := pathsIn(argument)
		switch {
		case flag == "-m": // a module of Python
			module := strings.ReplaceAll(argument, ".", "/")
			paths = append(paths, module+".py", module+"/__main__.py")
		case shells > 0 && commandFlag().MatchString(flag):
			for _, inner := range callsIn(c.dir, argument) {
				files = append(files, inner.files(project, shells-1)...)
			}
		}
		for _, path := range paths {
			file := disk.Absolute(c.dir, path)
			if mayBeInput(path) && file != c.dir && (!filepath.IsAbs(path) || disk.Within(project, file) || IsScript(path)) {
				files = append(files, file)
			}
		}
		flag = argument
	}
	return files
}

func splitAt(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// pathsIn returns an argument and its parts, as in --palette=FILE, @FILE or lut3d=file=FILE:interp=cubic.
// Of a command in any language it returns the scripts and the relative paths with a folder, less the redirections.
func pathsIn(argument string) []string {
	_, value, _ := strings.Cut(argument, "=")
	paths := []string{argument, value}
	if !strings.ContainsAny(argument, " \t\n") {
		if len(argument) > 2 && argument[0] == '-' && strings.Contains(argument, ".") {
			paths = append(paths, argument[2:]) // as in -Ifile.h
		}
		return append(paths, splitAt(argument, `=:,@'"[`)...)
	}
	for _, word := range splitAt(redirection().ReplaceAllString(argument, " "), " \t\r\n;|&<()'\"`=") {
		if IsScript(word) || strings.Contains(word, "/") && !filepath.IsAbs(word) {
			paths = append(paths, word)
		}
	}
	return paths
}

func mayBeInput(path string) bool {
	const longestPath = 255
	isFlagOrLog := strings.HasPrefix(path, "-") || strings.EqualFold(filepath.Ext(path), ".log")
	return path != "" && len(path) <= longestPath && !isFlagOrLog && !Mentions([]string{path}, Marks...) && !strings.ContainsAny(path, "\n\"<>|*?$")
}
