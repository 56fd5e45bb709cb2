version: "2"

run:
  build-tags: [live]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [heddle]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocognit
    - intrange
    - misspell
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [depguard, gocognit, misspell]

  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming

    # Imports run one way: cli -> tui, headless -> command -> agent -> prompt, tools, session.
    # In lax mode the longest matching prefix decides, and a final $ means that package alone.
    depguard:
      rules:
        chat:
          list-mode: lax
          files: ["**/internal/chat/*.go"]
          deny:
            - {pkg: heddle/, desc: chat imports nothing of Heddle's}
        support:
          list-mode: lax
          files: ["**/internal/{atomicfile,child,termtext,tree}/*.go"]
          allow: [heddle/internal/chat]
          deny:
            - {pkg: heddle/, desc: support packages are leaves}
        prompt:
          list-mode: lax
          files: ["${base-path}/prompt/**"]
          allow: [heddle/internal/chat]
          deny:
            - {pkg: heddle/, desc: prompt shares types through internal/chat only}
            - {pkg: os, desc: prompt is pure}
            - {pkg: net, desc: prompt is pure}
        tools:
          list-mode: lax
          files: ["${base-path}/tools/**"]
          allow: [heddle/tools, heddle/internal/chat, heddle/internal/atomicfile, heddle/internal/child, heddle/internal/termtext, heddle/internal/tree]
          deny:
            - {pkg: heddle/, desc: "tools knows nothing of prompt, session or what is above them"}
        session:
          list-mode: lax
          files: ["${base-path}/session/**"]
          allow: [heddle/session, heddle/internal/chat, heddle/internal/atomicfile, heddle/internal/termtext, heddle/internal/tree]
          deny:
            - {pkg: heddle/, desc: "session knows nothing of prompt, tools or what is above them"}
        subpackages:
          list-mode: lax
          files:
            - "**/agent/{guided,repair,window}/**/*.go"
            - "**/agent/{guided,repair,window}/*.go"
            - "**/tools/{patch,permit,sandbox,syntax}/*.go"
            - "**/session/checkpoint/*.go"
            - "**/tui/render/*.go"
          deny:
            - {pkg: heddle/agent$, desc: a subpackage never imports its parent}
            - {pkg: heddle/tools$, desc: a subpackage never imports its parent}
            - {pkg: heddle/session$, desc: a subpackage never imports its parent}
            - {pkg: heddle/tui$, desc: a subpackage never imports its parent}
        agent:
          list-mode: lax
          files: ["${base-path}/agent/**"]
          deny:
            - {pkg: heddle/internal/config, desc: config composes the agent's settings}
            - {pkg: heddle/internal/command, desc: commands sit above the agent}
        below-front-ends:
          list-mode: lax
          files: ["${base-path}/agent/**", "**/internal/{command,config,setup}/*.go"]
          deny:
            - {pkg: heddle/tui, desc: front ends sit above this package}
            - {pkg: heddle/internal/headless, desc: front ends sit above this package}
        cli:
          list-mode: lax
          files: [$all, "!${base-path}/main.go", "!**/internal/e2e/**"]
          deny:
            - {pkg: heddle/internal/cli, desc: only main imports cli}
        charm:
          list-mode: lax
          files: [$all, "!${base-path}/tui/**", "!**/internal/{bench,e2e}/**"]
          deny:
            - {pkg: charm.land/, desc: only tui and what drives its screen import Charm}
            - {pkg: github.com/charmbracelet/, desc: only tui and what drives its screen import Charm}
        ollama:
          list-mode: lax
          files: [$all, "!**/agent/ollama/**", "!**/internal/ollamatest/**"]
          deny:
            - {pkg: github.com/ollama/, desc: only agent/ollama talks to Ollama}
