package command

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"heddle/agent"
	"heddle/internal/config"
	"heddle/internal/ollamatest"
	"heddle/session"
	"heddle/tools/mcp"
)

// desk is a front end that carries out outcomes by noting them.
type desk struct {
	*testing.T
	home, project string
	server        *ollamatest.Server
	services      *Services
	commands      *Registry

	status  agent.Status
	servers []mcp.Status
	yes     bool

	asked []string
	shown string
	ops   []agent.Op
	pick  Pick
}

func newDesk(t *testing.T) *desk {
	root, err := filepath.EvalSymlinks(t.TempDir())
	d := &desk{T: t, home: filepath.Join(root, "home"), project: filepath.Join(root, "project"), server: ollamatest.Start(t)}
	d.check(err)
	d.check(os.Mkdir(d.project, 0o755))
	small := ollamatest.DefaultModel()
	small.Name, small.Parameters, small.Bytes = "small:1b", 1e9, 1e9
	d.server.Install(small)
	d.services = &Services{Agent: d, Toolbox: d, Sessions: session.NewStore(d.home, d.project)}
	d.commands = New(d.services)
	return d
}

func (d *desk) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) write(path, text string) {
	d.Helper()
	d.check(os.MkdirAll(filepath.Dir(path), 0o755))
	d.check(os.WriteFile(path, []byte(text), 0o644))
}

func (d *desk) configDir() string { return filepath.Join(d.home, "heddle") }

func (d *desk) start(userConfig string, flags config.Flags) *desk {
	d.Helper()
	d.write(filepath.Join(d.configDir(), "config.yaml"), userConfig)
	env := map[string]string{"XDG_CONFIG_HOME": d.home, "XDG_DATA_HOME": filepath.Join(d.home, "data"), "OLLAMA_HOST": d.server.URL}
	cfg, err := config.Load(config.Sources{Project: d.project, Flags: flags, Getenv: func(name string) string { return env[name] }})
	d.check(err)
	d.check(d.carryOut(d.services.Start(cfg), nil))
	return d
}

func (d *desk) try(line string) error {
	d.shown, d.ops, d.pick = "", nil, Pick{}
	command, args, err := d.commands.Parse(line)
	if err != nil {
		return err
	}
	return d.carryOut(command.Run(d.Context(), args))
}

// run types a command, which must succeed and show the texts.
func (d *desk) run(line string, texts ...string) {
	d.Helper()
	d.check(d.try(line))
	d.has(d.shown, texts...)
}

func (d *desk) refuses(line string, texts ...string) {
	d.Helper()
	err := d.try(line)
	if err == nil || len(d.ops) > 0 {
		d.Fatalf("%s was not refused: %v, %+v", line, err, d.ops)
	}
	d.has(err.Error(), texts...)
}

func (d *desk) choose(row int) {
	d.Helper()
	d.check(d.carryOut(d.pick.Items[row].Choose(d.Context())))
}

func (d *desk) has(text string, wanted ...string) {
	d.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			d.Fatalf("%q is missing from:\n%s", want, text)
		}
	}
}

func (d *desk) carryOut(outcome Outcome, err error) error {
	switch o := outcome.(type) {
	case All:
		for _, next := range o {
			if err == nil {
				err = d.carryOut(next, nil)
			}
		}
	case Job:
		return d.carryOut(o.Run(d.Context(), d))
	case Show:
		d.Say(o.Title + "\n" + o.Text)
	case Send:
		d.ops = append(d.ops, o.Op)
	case Pick:
		d.pick = o
	}
	return err
}

// sent returns the last Op, which must be of the given type.
func sent[Op agent.Op](d *desk) Op {
	d.Helper()
	if len(d.ops) > 0 {
		if op, ok := d.ops[len(d.ops)-1].(Op); ok {
			return op
		}
	}
	d.Fatalf("the Ops are %+v, and do not end in a %T", d.ops, *new(Op))
	panic("unreachable")
}

func (d *desk) settings() agent.Settings { d.Helper(); return sent[agent.Reconfigure](d).Settings }

func (d *desk) Status(context.Context) (agent.Status, error) { return d.status, nil }
func (d *desk) Save(context.Context) (string, error)         { return d.status.Path, nil }
func (d *desk) Diff(context.Context) (string, error)         { return "", nil }
func (d *desk) Use(*config.Config)                           {}
func (d *desk) Servers() []mcp.Status                        { return d.servers }
func (d *desk) Say(text string)                              { d.shown += text + "\n" }
func (d *desk) Progress(string, int64, int64)                {}

func (d *desk) Confirm(_ context.Context, question, detail string) bool {
	d.asked = append(d.asked, question+"\n"+detail)
	return d.yes
}
