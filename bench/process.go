//go:build unix

package main

import (
	"bufio"
	"bytes"
	"log"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// cost is what a whole process took.
type cost struct{ seconds, cpu, memory float64 }

func run(dir string, command ...string) cost {
	c, _ := capture(dir, command...)
	return c
}

// capture is run, and also returns the standard output.
func capture(dir string, command ...string) (cost, []byte) {
	var problems bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &problems
	began := time.Now()
	out, err := cmd.Output()
	if err != nil {
		log.Panicf("%s: %v\n%s%s", strings.Join(command, " "), err, out, &problems)
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return cost{time.Since(began).Seconds(), cpu.Seconds(), peakMemory(cmd)}, out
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
	var costs []cost
	for range runs {
		prepare()
		costs = append(costs, run(dir, command...))
	}
	return medianCost(costs)
}

func medianCost(costs []cost) cost {
	var times, cpus, peaks []float64
	for _, c := range costs {
		times, cpus, peaks = append(times, c.seconds), append(cpus, c.cpu), append(peaks, c.memory)
	}
	return cost{median(times), median(cpus), median(peaks)}
}

// installed reports whether programs are on PATH, and says so if one is not.
func installed(programs ...string) bool {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			log.Printf("%s is not on PATH, and is left out", program)
			return false
		}
	}
	return true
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
