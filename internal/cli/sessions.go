package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"heddle/internal/command"
	"heddle/internal/config"
	"heddle/internal/termtext"
	"heddle/session"
)

func sessionsCommand() *cobra.Command {
	sessions := &cobra.Command{
		Use: "sessions", Short: "List, export and delete this folder's conversations",
		Args: cobra.NoArgs, RunE: withStore(listSessions),
	}
	sessions.AddCommand(
		&cobra.Command{Use: "list", Short: "List the conversations, latest first", Args: cobra.NoArgs, RunE: withStore(listSessions)},
		&cobra.Command{
			Use: "export ID", Short: "Print a conversation as Markdown",
			Args: cobra.MatchAll(needsID, cobra.ExactArgs(1)), ValidArgsFunction: completeSession, RunE: withStore(exportSession),
		},
		&cobra.Command{
			Use: "delete ID...", Aliases: []string{"rm"}, Short: "Delete conversations",
			Args: needsID, ValidArgsFunction: completeSession, RunE: withStore(deleteSessions),
		},
	)
	return sessions
}

func needsID(_ *cobra.Command, ids []string) error {
	if len(ids) == 0 {
		return errors.New("name a conversation by its ID; `heddle sessions` lists them")
	}
	return nil
}

// openStore reads no config, so that a broken one does not keep the user from their conversations.
func openStore() (*session.Store, error) {
	project, err := workingFolder()
	if err != nil {
		return nil, err
	}
	folders, err := config.Locate(os.Getenv)
	return session.NewStore(folders.Data, project), usage(err)
}

func withStore(run func(*cobra.Command, *session.Store, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		store, err := openStore()
		if err != nil {
			return err
		}
		return run(cmd, store, args)
	}
}

func listSessions(cmd *cobra.Command, store *session.Store, _ []string) error {
	infos, err := store.List()
	if err != nil {
		return err
	}
	if len(infos) == 0 {
		remark("This folder has no conversations yet.")
		return nil
	}
	var rows [][]string
	for _, info := range infos {
		rows = append(rows, []string{info.ID, command.Age(time.Now(), info.Used), fmt.Sprintf("%.80s", info.Title)})
	}
	return show(cmd, command.Columns(rows))
}

func exportSession(cmd *cobra.Command, store *session.Store, ids []string) error {
	var page strings.Builder
	err := store.Export(&page, ids[0])
	return errors.Join(show(cmd, page.String()), err)
}

func deleteSessions(_ *cobra.Command, store *session.Store, ids []string) (err error) {
	for _, id := range ids {
		err = errors.Join(err, store.Delete(id))
	}
	return err
}

func completeSession(*cobra.Command, []string, string) (ids []string, _ cobra.ShellCompDirective) {
	if store, err := openStore(); err == nil {
		infos, _ := store.List()
		for _, info := range infos {
			ids = append(ids, cobra.CompletionWithDesc(info.ID, termtext.Clean(info.Title)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// show prints untrusted text on stdout, ending in a newline.
func show(cmd *cobra.Command, text string) error {
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSuffix(termtext.Clean(text), "\n"))
	return err
}
