package command

import (
	"context"
	"fmt"

	"heddle/agent"
	"heddle/prompt"
)

// New returns the built-in commands, acting on the services.
func New(services *Services) *Registry {
	commands := services.table()
	for i, command := range commands {
		if command.Args == "" {
			commands[i].Run = withoutArgs(command)
		}
	}
	return NewRegistry(commands...)
}

// Hints returns what the model is told about the built-in commands. They are part of every prompt, so they are short.
func Hints() []prompt.Hint { return New(nil).Hints() }

func (s *Services) table() []Command {
	return []Command{
		{Names: []string{"help"}, Key: "f1", Help: "Show the commands and keys", MidTurn: true, Run: always(Help)},
		{Names: []string{"quit", "exit"}, Key: "ctrl+d", Help: "Save and leave", MidTurn: true, Run: always(Quit)},
		{Names: []string{"clear"}, Key: "ctrl+l", Help: "Start a fresh conversation; the old one is kept", Hint: "starts over", Run: s.clear},
		{Names: []string{"save"}, Key: "ctrl+s", Help: "Flush the conversation to disk and name its file", Hint: "keeps the chat", MidTurn: true, Run: s.save},
		{Names: []string{"sessions", "load"}, Args: "[id]", Help: "Open an earlier conversation", Run: s.sessions},
		{Names: []string{"tokens"}, Key: "ctrl+t", Help: "Show what fills the context", Hint: "context use", MidTurn: true, Run: s.tokens},
		{Names: []string{"compact"}, Args: "[focus]", Help: "Summarise the older turns now", Run: compact},
		{Names: []string{"summary"}, Help: "Show the summary of the older turns", MidTurn: true, Run: s.summary},
		{Names: []string{"undo"}, Help: "Take back the last turn, files included", Hint: "reverts edits", Run: always(Send{agent.Rewind{}})},
		{Names: []string{"redo"}, Help: "Return what was undone", Run: always(Send{agent.Redo{}})},
		{Names: []string{"rewind"}, Help: "Go back to before an earlier message", Run: s.rewind},
		{Names: []string{"retry"}, Help: "Ask for the last answer again", Run: always(Send{agent.Retry{}})},
		{Names: []string{"diff"}, Help: "Show all that this conversation changed", MidTurn: true, Run: s.diff},
		{Names: []string{"copy"}, Args: "[code]", Help: "Copy the last reply, or its last code block", MidTurn: true, Run: copyReply},
		{Names: []string{"find"}, Key: "ctrl+f", Help: "Search the transcript", MidTurn: true, Run: always(Find)},
		{Names: []string{"model"}, Args: "[name]", Help: "Switch to a model, or download one", Run: s.model},
		{Names: []string{"profile"}, Args: "[name]", Help: "Switch to a profile of the config", Run: s.profile},
		{Names: []string{"think"}, Args: "[on|off|level]", Help: "Set how much the model thinks", Run: s.think},
		{Names: []string{"mode"}, Args: "[plan|ask|edits|auto]", Help: "Set what runs without asking", MidTurn: true, Run: s.mode},
		{Names: []string{"permissions"}, Args: "[remove rule]", Help: "List and remove remembered permissions", MidTurn: true, Run: s.permissions},
		{Names: []string{"config"}, Args: "[list|get key|set key value]", Help: "Show or change settings", MidTurn: true, Run: s.config},
		{Names: []string{"prompt"}, Help: "Show the system prompt, layer by layer", MidTurn: true, Run: s.prompt},
		{Names: []string{"init"}, Args: "[wishes]", Help: "Draft AGENTS.md for this project", Message: true, Run: draftInstructions},
		{Names: []string{"mcp"}, Help: "Show MCP servers, their tools and token cost", MidTurn: true, Run: s.mcp},
		{Names: []string{"doctor"}, Help: "Check the server, model, sandbox and config", Run: s.doctor},
	}
}

type handler = func(ctx context.Context, args string) (Outcome, error)

func always(outcome Outcome) handler {
	return func(context.Context, string) (Outcome, error) { return outcome, nil }
}

// withoutArgs refuses arguments instead of dropping them: "/clear the cache" may well be meant as a message.
func withoutArgs(command Command) handler {
	return func(ctx context.Context, args string) (Outcome, error) {
		if args != "" {
			return nil, fmt.Errorf("/%s takes no arguments", command.Names[0])
		}
		return command.Run(ctx, args)
	}
}

// choosing makes a row's action from a command's handler and the argument that the row stands for.
func choosing(run handler, args string) func(context.Context) (Outcome, error) {
	return func(ctx context.Context) (Outcome, error) { return run(ctx, args) }
}

func say(format string, args ...any) Show { return Show{Text: fmt.Sprintf(format, args...)} }
