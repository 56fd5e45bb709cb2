package setup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pbnjay/memory"
)

// gaugeMemory returns a test of whether a model of some size fits: in the given bytes, or else in this machine.
func gaugeMemory(given int64) func(bytes int64) bool {
	if given > 0 {
		return func(bytes int64) bool { return bytes <= given }
	}
	// Asking the GPU starts a program, so that waits until a model is too large for main memory.
	main, graphics := sync.OnceValue(mainMemory), sync.OnceValue(graphicsMemory)
	return func(bytes int64) bool { return bytes <= main() || bytes <= main()+graphics() }
}

// mainMemory leaves a quarter for everything else, and heeds a container's limit.
func mainMemory() int64 {
	total := int64(memory.TotalMemory())
	limit, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if bytes, err := strconv.ParseInt(strings.TrimSpace(string(limit)), 10, 64); err == nil {
		total = min(total, bytes)
	}
	return total / 4 * 3
}

// graphicsMemory sums NVIDIA's cards. Apple's GPUs use main memory.
func graphicsMemory() (total int64) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	output, err := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=memory.total", "--format=csv,noheader,nounits").Output()
	if err != nil {
		return 0
	}
	for card := range strings.FieldsSeq(string(output)) {
		mebibytes, _ := strconv.ParseInt(card, 10, 64)
		total += mebibytes << 20
	}
	return total
}

const (
	megabyte = 1_000_000
	gigabyte = 1000 * megabyte
)

func size(bytes int64) string {
	if bytes < gigabyte {
		return fmt.Sprintf("%d MB", bytes/megabyte)
	}
	return fmt.Sprintf("%.1f GB", float64(bytes)/gigabyte)
}
