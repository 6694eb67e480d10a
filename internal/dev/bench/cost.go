package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"time"
)

// rounds is how often each thing is measured.
const rounds = 5

// cost is what one process used.
type cost struct {
	cpu time.Duration
	// peakBytes is 0 on a system that does not tell.
	peakBytes int64
}

func costOf(process *os.ProcessState) cost {
	return cost{cpu: process.UserTime() + process.SystemTime(), peakBytes: peakBytes(process)}
}

func (c cost) String() string {
	if c.peakBytes == 0 {
		return fmt.Sprintf("%.2f s", c.cpu.Seconds())
	}
	return fmt.Sprintf("%.2f s, %d MB", c.cpu.Seconds(), c.peakBytes/1e6)
}

func median(measure func() cost) cost {
	costs := make([]cost, rounds)
	for i := range costs {
		costs[i] = measure()
	}
	return medianOf(costs)
}

// medianOf returns the middle time, with the highest memory.
func medianOf(costs []cost) cost {
	var times []time.Duration
	var highest int64
	for _, c := range costs {
		times = append(times, c.cpu)
		highest = max(highest, c.peakBytes)
	}
	slices.Sort(times)
	return cost{cpu: times[len(times)/2], peakBytes: highest}
}

// run runs a command that must succeed.
func run(command *exec.Cmd) cost {
	if output, err := command.CombinedOutput(); err != nil {
		log.Fatalf("%v: %v\n%s", command, err, output)
	}
	return costOf(command.ProcessState)
}

// runPeer runs a command that must start, but may give up on a spec.
func runPeer(command *exec.Cmd) cost {
	_, err := command.CombinedOutput()
	if command.ProcessState == nil {
		log.Fatalf("%v: %v", command, err)
	}
	return costOf(command.ProcessState)
}
