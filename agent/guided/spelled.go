package guided

import (
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	// commandStart matches the words that can only begin a command line.
	commandStart = words.Pattern(`(?:^|[\s(])(go (?:run|test|vet|build|version|list)|(?:npm|yarn|pnpm) (?:run [\w:-]+|test|start)|cargo (?:run|test|build|check)` +
		`|python3? (?:[\w./-]+\.py|-m [\w.]*\w)|node (?:[\w./-]+\.[mc]?js|--test)|(?:ba)?sh [\w./-]+\.sh|git (?:log|status|diff|branch|show|tag)` +
		`|pytest|\./[\w./-]*\w|make [\w-]+|[a-z]\w* --?[a-zA-Z][\w-]*)\b`)
	nextWord      = words.Pattern(`^ ("[^"\n]*"|'[^'\n]*'|[^\s,;?]+)`)
	asObject      = words.Matcher(`(?i)\b(run|running|execute|try|does|with)\W*$`)
	inputFollows  = words.Matcher(`^ (on|with|against|for) `)
	argumentLike  = words.Matcher(`^(-+\w|["'\d|.])|\w[./=:_-]\w|/`)
	inflectedVerb = words.Matcher(`^[a-z]+(s|ed|ing)$`)
	proseWords    = words.Set(`please pls fail fails failed print prints output outputs report return exit finish end die produce say doesn't pass passes without twice afterwards passing
		come compute calculate yield`)
	// routine matches the commands that run or inspect a project, as opposed to those that alter one.
	routine = words.Matcher(`^(go (run|test|vet|build|version|list)|(npm|yarn|pnpm) (run|test|start)|cargo (run|test|build|check)|python3?|node|(ba)?sh|pytest|make|\./\S+` +
		`|git (log|status|diff|show)|ls|wc|grep|cat|head|tail|du|\S+ --version)( [^;&>]*)?$`)
	makeTarget = words.Pattern(`(?m)^([\w-]+):`)
)

// markCommands puts backticks around the commands that a request spells out bare, so that they count as quotations.
func (s *solver) markCommands(text string) string {
	var out strings.Builder
	from := 0
	for _, span := range commandStart().FindAllStringSubmatchIndex(words.Masked(text), -1) {
		if span[2] < from {
			continue
		}
		before, start, rest := text[from:span[2]], text[span[2]:span[3]], text[span[3]:]
		arguments := argumentsIn(rest, asObject(before))
		if s.isCommand(start, before, rest[len(arguments):]) && !strings.HasPrefix(rest, ":") {
			out.WriteString(before + "`" + start + arguments + "`")
			from = span[3] + len(arguments)
		}
	}
	return out.String() + text[from:]
}

// isCommand weeds out "make sure", a path that is no program, and a flag that a sentence only speaks of.
func (s *solver) isCommand(start, before, after string) bool {
	program, word, _ := strings.Cut(start, " ")
	switch {
	case program == "make":
		return slices.Contains(s.makeTargets(), word)
	case strings.HasPrefix(program, "./"):
		return strings.HasPrefix(s.textOf(program[2:]), "#!") || source.LanguageOf(program) == source.Shell
	case strings.HasPrefix(word, "-") && word != "-m" && !strings.HasPrefix(program, "python") && program != "node":
		return asObject(before) && s.host.Installed(program) && !inputFollows(after)
	}
	// In "node x.js with 5", the arguments are in words.
	return !inputFollows(after) || !strings.Contains(word, ".")
}

func (s *solver) makeTargets() []string {
	var targets []string
	for _, match := range makeTarget().FindAllStringSubmatch(s.textOf("Makefile"), -1) {
		targets = append(targets, match[1])
	}
	return targets
}

// argumentsIn returns the start of a text for as long as it reads as a command's arguments. Where the command is
// the subject of its sentence, a plain word may be the verb.
func argumentsIn(text string, isObject bool) string {
	end := 0
	for {
		match := nextWord().FindStringSubmatch(text[end:])
		if match == nil {
			return text[:end]
		}
		word := match[1]
		if strings.Trim(word, "./") != "" && !strings.HasSuffix(word, "/...") {
			word = strings.TrimRight(word, ".:!)")
		}
		prose := words.Common(strings.ToLower(word)) || proseWords(word) || !isObject && inflectedVerb(word) || !words.IsLetter([]rune(word + " ")[0])
		if prose && !argumentLike(word) {
			return text[:end]
		}
		if end += len(" " + word); word != match[1] {
			return text[:end]
		}
	}
}

// spelledCommands lists the commands that stand in backticks.
func (s *solver) spelledCommands(text string) []string {
	var commands []string
	for _, quoted := range words.Quotes(text) {
		program, _, hasArguments := strings.Cut(quoted, " ")
		before, _, ticked := strings.Cut(text, "`"+quoted+"`")
		runs := strings.HasPrefix(program, "./") || s.host.Installed(program) && (hasArguments || asObject(before) || program == "pytest") ||
			hasArguments && asObject(before) && (program == "cd" || strings.Contains(program, "="))
		if ticked && (runs || program == "python" && hasArguments) {
			commands = words.AppendNew(commands, s.withPython(quoted))
		}
	}
	return commands
}

// withPython names the interpreter as this machine does.
func (s *solver) withPython(command string) string {
	if rest, found := strings.CutPrefix(command, "python "); found && !s.host.Installed("python") {
		return s.python() + " " + rest
	}
	return command
}
