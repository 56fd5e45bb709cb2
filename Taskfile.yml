version: "3"

tasks:
  default:
    cmd: task --list
    silent: true

  run:
    desc: Open Heddle; pass flags after --
    interactive: true
    cmd: go run . {{.CLI_ARGS}}

  build:
    desc: Build bin/heddle
    env: {CGO_ENABLED: "0"}
    cmd: go build -trimpath -ldflags "-s -w" -o bin/heddle{{exeExt}} .

  test:
    desc: Run the tests, which need no network or model
    cmd: go test {{.CLI_ARGS}} ./...

  test:stress:
    desc: Drive the real binary through the stress cases at full size
    cmd: go test -tags stress {{.CLI_ARGS}} ./internal/e2e

  test:live:
    desc: Test against a real Ollama, llama-server and MCP server (needs micromamba and npm)
    cmd: bash .ci/live {{.CLI_ARGS}}

  lint:
    desc: Lint all code, tests included
    cmd: golangci-lint run {{.CLI_ARGS}} ./...

  bench:
    desc: Measure the real binary beside any installed peers
    cmd: go run ./internal/bench {{.CLI_ARGS}}

  screenshot:
    desc: Redraw the README's screenshot
    cmd: go run ./internal/bench/screenshot {{.CLI_ARGS}}

  release:
    desc: Build the archives for every platform into dist/, without publishing
    cmd: goreleaser release --clean {{.CLI_ARGS | default "--snapshot"}}
