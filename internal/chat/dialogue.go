package chat

import "context"

// Dialogue is how a long job, such as setup or a download, talks to the user in any front end.
type Dialogue interface {
	// Say leaves a line for the user to read.
	Say(text string)
	// Confirm asks a yes or no question. The detail, which is plain text, is shown whole.
	Confirm(ctx context.Context, question, detail string) bool
	// Progress shows the step at hand. Done and total are bytes; a total of 0 means unknown.
	Progress(step string, done, total int64)
}
