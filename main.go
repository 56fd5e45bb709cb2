// Heddle is a terminal coding agent for models that run on your own machine.
package main

import (
	"os"

	"heddle/internal/cli"
	"heddle/tools/sandbox"
)

func main() {
	sandbox.Init()
	os.Exit(cli.Main())
}
