package repair

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"heddle/internal/chat"
)

// ErrUnknownTool is in the chain of Mend's error when the call names no tool on offer.
var ErrUnknownTool = errors.New("there is no tool named")

// remarkKeys are folded names of arguments that only comment on a call.
const remarkKeys = "description explanation reason reasoning rationale thought thoughts thinking justification purpose comment note " +
	"summary title intent instruction instructions requiresapproval taskprogress securityrisk id callid toolcallid language lang"

// idleArguments are folded arguments that ask for what the built-in tools do anyway.
const idleArguments = "append=false dryrun=false background=false isbackground=false runinbackground=false sudo=false overwrite=true " +
	"mode=w mode=r mode=write mode=overwrite encoding=utf8 createdirs=true createdirectories=true createparents=true " +
	"recursive=true casesensitive=true ignorecase=false caseinsensitive=false isregex=true isregexp=true useregex=true " +
	"linenumbers=true showlinenumbers=true n=true outputmode=content expectedreplacements=1 shell=bash shell=true captureoutput=true"

// Mend returns the call with the tool's own name, argument names and types, or an error worded for the model.
// Args stay byte for byte when they needed no mending.
func Mend(call chat.Call, tools []chat.ToolSpec) (chat.Call, error) {
	args := object()
	if len(bytes.TrimSpace(call.Args)) > 0 {
		var err error
		if args, err = parseValue(string(call.Args)); err != nil {
			return call, unreadable(err)
		}
	}
	mended, err := toolset{specs: tools}.mend(draft{call.Name, args})
	if err != nil {
		return call, err
	}
	switch valid := json.Valid(call.Args); {
	case valid && bytes.Equal(mended.Args, args.encode()):
		mended.Args = call.Args
	case !valid && len(args.members) > 0:
		mended.Repairs = append(mended.Repairs, "invalid JSON")
	}
	mended.ID, mended.Repairs = call.ID, slices.Concat(call.Repairs, mended.Repairs)
	return mended, nil
}

func (t toolset) mend(d draft) (chat.Call, error) {
	name, args := d.name, asObject(d.args)
	spec, known := t.resolve(name)
	if i := args.find("command"); !known && i >= 0 && among(fold(name), editorNames) {
		spec, known = t.resolve(args.members[i].text)
		args = args.without(i)
	}
	if !known {
		return chat.Call{}, fmt.Errorf("%w %.60q. The tools are: %s", ErrUnknownTool, name, strings.Join(t.names(), ", "))
	}
	m := mender{spec: spec}
	if name != spec.Name {
		m.note("%.40s → %s", name, spec.Name)
	}
	if d.args.isText() && args.kind == objectKind {
		m.note("arguments in a string")
	}
	args, err := m.arguments(args)
	if err != nil {
		// A server may have renamed a tool that does not exist, so the model is told which do.
		return chat.Call{}, fmt.Errorf("%s did not run: %w. It takes %s. The tools are: %s",
			spec.Name, err, signature(spec), strings.Join(t.names(), ", "))
	}
	return chat.Call{Name: spec.Name, Args: args.encode(), Repairs: m.repairs}, nil
}

// mender fits arguments to one tool and records what that took.
type mender struct {
	spec    chat.ToolSpec
	repairs []string
}

func (m *mender) note(format string, details ...any) {
	const most = 8
	if repair := fmt.Sprintf(format, details...); len(m.repairs) < most && !slices.Contains(m.repairs, repair) {
		m.repairs = append(m.repairs, repair)
	}
}

func (m *mender) arguments(args value) (value, error) {
	given, err := m.keyed(args)
	if err != nil {
		return args, err
	}
	fitted := object()
	for _, arg := range m.translate(given) {
		if arg, err = m.argument(arg); err != nil {
			return args, err
		}
		earlier := slices.IndexFunc(fitted.members, func(other member) bool { return other.key == arg.key })
		switch {
		case arg.key == "":
		case earlier < 0:
			fitted.members = append(fitted.members, arg)
		case !bytes.Equal(fitted.members[earlier].encode(), arg.encode()):
			return args, fmt.Errorf("%q is given twice", arg.key)
		}
	}
	for _, param := range m.spec.Params {
		if param.Required && !fitted.has(param.Name) {
			return args, fmt.Errorf("%q is missing", param.Name)
		}
	}
	return fitted, nil
}

// keyed returns the arguments out of any spare wrapper, with names for the positional ones.
func (m *mender) keyed(args value) (value, error) {
	if args.kind != objectKind && args.kind != arrayKind {
		if text := strings.TrimSpace(args.text); !args.isText() || strings.HasPrefix(text, "{") {
			return args, errors.New("its arguments are not a whole JSON object")
		}
		args = object(member{value: args})
	}
	if i := slices.IndexFunc(args.members, m.repeatsName); i >= 0 {
		m.note("dropped %.40s", args.members[i].key)
		args = args.without(i)
	}
	if i := args.find(argumentKeys + " properties"); i >= 0 && paramFor(m.spec, args.members[i].key) < 0 {
		if inner := asObject(args.members[i].value); inner.kind == objectKind && len(args.members) == 1 {
			m.note("nested arguments")
			args = inner
		}
	}
	keyed := object(slices.Clone(args.members)...)
	free := slices.DeleteFunc(paramNames(m.spec), args.has)
	for i, arg := range args.members {
		if arg.key != "" {
			continue
		}
		// The words of a command line would pass for a command and its timeout.
		if len(free) == 0 || args.kind == arrayKind && m.spec.Name == chat.Bash && i > 0 {
			return args, errors.New("its arguments need names")
		}
		m.note("unnamed arguments")
		keyed.members[i].key, free = free[0], free[1:]
	}
	return keyed, nil
}

// repeatsName reports whether an argument that the tool lacks only says which tool is called.
func (m *mender) repeatsName(arg member) bool {
	return among(fold(arg.key), nameKeys+" type command") && arg.isText() && arg.text == m.spec.Name && paramFor(m.spec, arg.key) < 0
}

// argument mends one argument. It returns one without a key for an argument that is dropped.
func (m *mender) argument(arg member) (member, error) {
	i := paramFor(m.spec, arg.key)
	if i < 0 {
		if !m.harmless(arg) {
			return arg, fmt.Errorf("it has no argument %.40q", arg.key)
		}
		m.note("dropped %.40s", arg.key)
		return member{}, nil
	}
	param := m.spec.Params[i]
	shape := schemaOf(param)
	if !param.Required && shape.meansAbsent(arg.value) {
		m.note("dropped empty %s", param.Name)
		return member{}, nil
	}
	if arg.key != param.Name {
		m.note("%.40s → %s", arg.key, param.Name)
	}
	fitted, err := shape.fit(arg.value)
	if err != nil {
		return arg, fmt.Errorf("%q %w", param.Name, err)
	}
	if arg.kind != untyped && !bytes.Equal(fitted.encode(), arg.encode()) {
		m.note("%s as %s", param.Name, fitted.kind)
	}
	return member{param.Name, fitted}, nil
}

// harmless reports whether the call means the same without an argument that the tool lacks.
func (m *mender) harmless(arg member) bool {
	key := fold(arg.key)
	if arg.kind == nullKind {
		return true
	}
	if !isBuiltin(m.spec.Name) {
		// To a tool that we do not know, a title or a comment could be the very content.
		return among(key, "explanation reasoning rationale thought justification")
	}
	switch {
	case among(key, remarkKeys), arg.isText() && arg.text == "":
		return true
	case among(key, "cwd workdir workingdir workingdirectory directory"):
		return arg.isText() && strings.TrimRight(arg.text, "/") == "."
	case key == "recursive" && m.spec.Name == chat.ListFiles, key == "timeout" && m.spec.Name != chat.Bash:
		return true
	}
	return arg.members == nil && among(key+"="+fold(arg.text), idleArguments)
}

func signature(spec chat.ToolSpec) string {
	names := paramNames(spec)
	for i, param := range spec.Params {
		if !param.Required {
			names[i] += " (optional)"
		}
	}
	return cmp.Or(strings.Join(names, ", "), "no arguments")
}
