package program

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/lazy"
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
func NamedFiles(dir string, arguments []string) (files []string) {
	for _, argument := range arguments {
		for _, path := range pathsIn(argument) {
			file := disk.Absolute(dir, path)
			if mayBeInput(path) && file != dir && (!filepath.IsAbs(path) || disk.Within(dir, file) || IsScript(path)) {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

var redirection = lazy.Regexp(`>+\s*[^\s;|&]*`)

func splitAt(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// pathsIn returns an argument and its parts, as in --palette=FILE, @FILE or lut3d=file=FILE:interp=cubic.
// Of a shell's command it returns the scripts and the relative paths with a folder, less the redirections.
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
	holdsMark := strings.Contains(path, "{in}") || strings.Contains(path, "{out}")
	return path != "" && len(path) <= longestPath && !isFlagOrLog && !holdsMark && !strings.ContainsAny(path, "\n\"<>|*?$")
}
