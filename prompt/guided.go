package prompt

import (
	"fmt"
	"strings"

	"heddle/internal/chat"
)

// The steps that a guided model can pick. They are plain words, which it tells apart better than tool names.
const (
	StepAnswer = "question"
	StepRun    = "command"
	StepChange = "change"
)

const guidedIdentity = "You are Heddle, an expert programmer."

// Excerpt is a file, or a part of one, that a guided question shows.
type Excerpt struct{ Path, Language, Text string }

// fence is longer than any run of backticks in the text.
func (e Excerpt) fence() string {
	fence := "```"
	for strings.Contains(e.Text, fence) {
		fence += "`"
	}
	return fence
}

// opening begins a rewrite. Plain text gets its name first, or the model writes that as the text's first line.
func (e Excerpt) opening() string {
	if e.Language == "text" {
		return "\n" + e.Path + ":\n" + e.fence() + "text\n"
	}
	return e.fence() + e.Language + "\n"
}

func (e Excerpt) String() string {
	return fmt.Sprintf("%s:\n%s%s\n%s%[2]s\n\n", e.Path, e.fence(), e.Language, strings.TrimSuffix(e.Text, "\n")+"\n")
}

func excerptsText(excerpts []Excerpt) string {
	var text strings.Builder
	for _, excerpt := range excerpts {
		text.WriteString(excerpt.String())
	}
	return text.String()
}

// begun is a question whose answer is already under way, so that the model can only continue it.
func begun(custom, question, answer string) []chat.Message {
	return []chat.Message{
		{Role: chat.System, Text: strings.TrimSpace(guidedIdentity + "\n" + custom)},
		{Role: chat.User, Text: question},
		{Role: chat.Assistant, Text: answer},
	}
}

// OpenFence returns the fence that a begun answer leaves open, and the text already inside it.
func OpenFence(messages []chat.Message) (fence, inside string) {
	answer := messages[len(messages)-1].Text
	line, inside, _ := strings.Cut(answer[strings.Index(answer, "```"):], "\n")
	return line[:len(line)-len(strings.TrimLeft(line, "`"))], inside
}

// PickStep asks what kind of step a request needs.
func PickStep(request string) []chat.Message {
	messages := []chat.Message{{Role: chat.System, Text: "Label each message from a developer.\n" +
		StepChange + ": they want files created, edited or fixed.\n" +
		StepRun + ": they want something run, and its result.\n" +
		StepAnswer + ": they only want information."}}
	for _, example := range [][2]string{
		{"Hello there", StepAnswer},
		{"Retry limit to 5", StepChange},
		{"git status", StepRun},
		{"It would be nice to have a script that prints the date", StepChange},
		{"The difference between a list and a tuple", StepAnswer},
		{"Give the linter a go", StepRun},
		{"The footer still says 2019", StepChange},
		{"Location of the logo, please", StepAnswer},
	} {
		messages = append(messages, chat.Message{Role: chat.User, Text: example[0]}, chat.Message{Role: chat.Assistant, Text: string(chat.JSON(example[1]))})
	}
	return append(messages, chat.Message{Role: chat.User, Text: request})
}

// PickFile asks which of some files a change belongs in.
func PickFile(excerpts []Excerpt, request string) []chat.Message {
	return begun("", excerptsText(excerpts)+"Request: "+request+"\n\nWhich file must be changed?", "")[:2]
}

// NameFile asks for the path of a new file. The answer ends at a backtick.
func NameFile(listing, request, start string) []chat.Message {
	return begun("", "Files: "+listing+"\n\nRequest: "+request+"\n\nWhat should the new file be called?", "The new file is `"+start)
}

// Rewrite asks for an excerpt with a change made. A model that copied it unchanged needs different words, so they vary by attempt.
func Rewrite(custom string, excerpt Excerpt, request string, bug bool, attempt int) []chat.Message {
	ask, answer := "Rewrite it with that change and keep the rest as it is.", "Here is the updated version:"
	switch {
	case bug:
		ask, answer = "Find the bug and write the corrected version.", "Here is the corrected version:"
	case attempt%2 == 1:
		ask, answer = "Make that change.", "I made the change:"
	}
	return begun(custom, excerpt.String()+request+"\n\n"+ask, answer+"\n"+excerpt.opening())
}

// NewValue asks for the rest of a setting's line, which begins with start.
func NewValue(custom string, excerpt Excerpt, request, start string, attempt int) []chat.Message {
	messages := Rewrite(custom, excerpt, request, false, attempt)
	messages[len(messages)-1].Text += start
	return messages
}

// Diagnose asks what is wrong with some code. A model that has said so is likelier to change it.
func Diagnose(custom string, excerpt Excerpt, report string) []chat.Message {
	return begun(custom, excerpt.String()+report+"\n\nWhat is the bug, and how is it fixed?", "The bug is that")
}

// Diagnosed continues a diagnosis with the corrected code.
func Diagnosed(diagnose []chat.Message, diagnosis string, excerpt Excerpt) []chat.Message {
	diagnose[len(diagnose)-1].Text += diagnosis + "\n\nThe corrected code:\n" + excerpt.opening()
	return diagnose
}

// Afresh asks for a function's body without showing the faulty one, which a tiny model tends to copy.
func Afresh(custom string, signature Excerpt, failure string) []chat.Message {
	return begun(custom, failure+"Write this function so that the test passes:\n"+signature.String(), signature.fence()+signature.Language+"\n"+signature.Text)
}

// AddDefinition asks for one new function, whose first words are given. The last excerpt is the file that gets it.
func AddDefinition(custom string, excerpts []Excerpt, request, opening string) []chat.Message {
	return begun(custom, excerptsText(excerpts)+request+"\n\nWrite only the new function.", "```"+excerpts[len(excerpts)-1].Language+"\n"+opening)
}

// AddSection asks for one new section of a file, which begins with the mark of its heading.
func AddSection(custom string, example Excerpt, request, mark string) []chat.Message {
	return begun(custom, example.String()+request+"\n\nWrite only the new section.", example.fence()+example.Language+"\n"+mark)
}

// AddEntry asks for the next lines of a list. The answer repeats its last ones, and then a gap if there is one.
func AddEntry(custom string, last Excerpt, request, gap string) []chat.Message {
	return begun(custom, last.String()+request, "Here it is with the addition at the end:\n"+last.fence()+last.Language+"\n"+last.Text+gap)
}

// CreateFile asks for a new file, which begins with its excerpt's text.
func CreateFile(custom string, references []Excerpt, file Excerpt, request string) []chat.Message {
	fence := file.fence()
	if file.Language == "markdown" {
		fence += "`" // it may hold code blocks of its own
	}
	return begun(custom, excerptsText(references)+request+"\n\nWrite the complete contents of "+file.Path+".", file.Path+":\n"+fence+file.Language+"\n"+file.Text)
}

// WriteCommand asks for one line of shell, which begins with start.
func WriteCommand(listing string, excerpts []Excerpt, request, failure, start string) []chat.Message {
	return begun("", "Files in the current folder: "+listing+"\n\n"+excerptsText(excerpts)+failure+request+"\n\nWrite one shell command for this.", "```bash\n"+start)
}

// Differs puts what sets a copy apart as an order.
func Differs(how string) string { return "Change this: " + strings.TrimSpace(how) }

// CaseArguments asks for the arguments that stand for the case in a question.
func CaseArguments(excerpts []Excerpt, question, function, opening string) []chat.Message {
	return begun("", excerptsText(excerpts)+question+"\n\nWrite the arguments of "+function+" for this case, as one line of JSON.", "```json\n"+opening)
}

// Missing puts a compiler's complaint as an order. Without an owner, the name is a function's.
func Missing(name, owner string) string {
	if owner == "" {
		return "Add a function " + name + "(...). "
	}
	return "Add a method " + name + "(...) to " + owner + ". "
}

// AlreadyDone introduces an earlier order that a later one refers to.
func AlreadyDone(order string) string { return "Done in another file: " + order + "\nNow: " }

// Failure shows a command that went wrong.
func Failure(command, output string) string {
	return fmt.Sprintf("`%s` failed:\n```\n%s\n```\n\n", command, output)
}

// DidYouMean points from a misspelled file name to the real one.
func DidYouMean(wrong, right string) string { return wrong + " should be " + right }

// TestFailure shows what a fix must satisfy. The test may be empty.
func TestFailure(test, output string) string {
	text := "The error:\n```\n" + output + "\n```\n\n"
	if test != "" {
		text = "The test, which is correct:\n```\n" + test + "```\n\n" + text
	}
	return text
}

// AnswerFromFiles puts a question after its evidence.
func AnswerFromFiles(listing string, excerpts []Excerpt, question string) string {
	if listing != "" {
		listing = "Files in the project: " + listing + "\n\n"
	}
	return listing + excerptsText(excerpts) + question + "\n\nAnswer in one or two sentences, with the exact names and values from the files."
}

// FoundIn begins the answer to a question about where something is.
func FoundIn(path string) string { return "It is in `" + path + "`" }

// Output is what a command printed.
type Output struct{ Command, Text string }

// AnswerFromOutput puts a question with the output of the commands that were run for it, and any files that explain that.
func AnswerFromOutput(outputs []Output, excerpts []Excerpt, question string) string {
	text := question + "\n\n"
	for _, output := range outputs {
		text += fmt.Sprintf("I ran `%s` and it printed:\n```\n%s\n```\n\n", output.Command, output.Text)
	}
	return text + excerptsText(excerpts) + "Answer in one sentence, with the exact values from this output."
}
