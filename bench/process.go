//go:build unix

package main

import (
	"bufio"
	"log"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// cost is what a whole process took.
type cost struct{ seconds, memory float64 }

func run(dir string, command ...string) cost {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	began := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		log.Panicf("%s: %v\n%s", strings.Join(command, " "), err, out)
	}
	return cost{time.Since(began).Seconds(), peakMemory(cmd)}
}

func peakMemory(cmd *exec.Cmd) float64 {
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return peak
}

// repeat returns the median cost of a command, with prepare called before each run.
func repeat(runs int, prepare func(), dir string, command ...string) cost {
	var times, peaks []float64
	for range runs {
		prepare()
		c := run(dir, command...)
		times, peaks = append(times, c.seconds), append(peaks, c.memory)
	}
	return cost{median(times), median(peaks)}
}

// start runs a command that keeps running, and returns its lines. stop gives its peak memory.
func start(dir string, command ...string) (lines *bufio.Scanner, stop func() float64) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	lines = bufio.NewScanner(must(cmd.StdoutPipe()))
	lines.Buffer(nil, 64<<20)
	check(cmd.Start())
	return lines, func() float64 {
		check(cmd.Process.Signal(syscall.SIGTERM))
		_ = cmd.Wait()
		return peakMemory(cmd)
	}
}

// await returns the next line that holds text.
func await(lines *bufio.Scanner, text string) string {
	for lines.Scan() {
		if strings.Contains(lines.Text(), text) {
			return lines.Text()
		}
	}
	log.Panicf("no line with %q came: %v", text, lines.Err())
	return ""
}
