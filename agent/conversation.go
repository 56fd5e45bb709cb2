package agent

import (
	"errors"
	"slices"

	"heddle/agent/window"
	"heddle/internal/chat"
	"heddle/session"
)

// open switches conversations. When the one named cannot be opened, the current one stays.
func (a *Agent) open(op Open) {
	log, records, err := a.openStored(op)
	switch {
	case errors.Is(err, session.ErrLocked) && op.ID == "":
		defer a.notify("This folder's last conversation is open in another Heddle, so this is a new one.")
	case err != nil:
		defer a.warn(err.Error())
		if a.log != nil {
			return
		}
	}
	if log == nil {
		log = a.env.Sessions.New()
	}
	a.closeLog()
	a.log, a.history = log, session.History{}
	for _, record := range records {
		a.history.Add(record)
	}
	a.closeOpenCalls("Heddle stopped before this call finished, so it may or may not have taken effect.")
	a.showConversation()
}

func (a *Agent) openStored(op Open) (*session.Log, []session.Record, error) {
	id := op.ID
	if id == "" && op.Latest {
		var err error
		if id, err = a.env.Sessions.Latest(); err != nil {
			return nil, nil, err
		}
	}
	if id == "" {
		return nil, nil, nil
	}
	if a.log != nil && a.log.ID() == id {
		return nil, nil, errors.New("that conversation is already open")
	}
	return a.env.Sessions.Open(id)
}

func (a *Agent) closeLog() {
	if a.log == nil {
		return
	}
	if err := a.log.Close(); err != nil {
		a.warn(err.Error())
	}
}

// showConversation redraws everything after the history was replaced.
func (a *Agent) showConversation() {
	a.emit(Opened{ID: a.log.ID(), Past: replay(a.history.Records())})
	a.recalibrate()
	a.showGauge()
}

// recalibrate teaches the meter the counts that the log holds for the present model.
func (a *Agent) recalibrate() {
	if a.setup == nil {
		return
	}
	a.meter = window.NewMeter()
	sameModel := false
	for _, record := range a.history.Records() {
		switch entry := record.Entry.(type) {
		case session.Setup:
			sameModel = entry.Model == a.setup.model.Name
			a.meter.Rebase()
		case session.Prune, session.Compaction:
			a.meter.Rebase()
		case session.Message:
			if sameModel && entry.Count != nil {
				a.meter.Observe(entry.Count.Size, entry.Count.Prompt)
				a.meter.ObserveReply(entry.Message, entry.Count.Output)
			}
		}
	}
}

// record logs an entry. When the disk fails the conversation goes on, and the log catches up once it can.
func (a *Agent) record(entry session.Entry) {
	record, err := a.log.Append(entry)
	a.history.Add(record)
	warning := ""
	if err != nil {
		warning = "The conversation is not being saved: " + err.Error()
	}
	a.warnOnce("log", warning)
}

// closeOpenCalls gives a result to each call of the last reply that lacks one, and returns the events that show it.
func (a *Agent) closeOpenCalls(text string) (events []Event) {
	answered := 0
	var open []chat.Call
	for _, record := range slices.Backward(a.history.Records()) {
		if result, ok := record.Entry.(session.ToolResult); ok && result.Call == nil {
			answered++
		}
		if message, ok := record.Entry.(session.Message); ok {
			open = message.Calls[min(answered, len(message.Calls)):]
			break
		}
	}
	for _, call := range open {
		result := session.ToolResult{CallID: call.ID, Name: call.Name, Result: chat.Result{Status: chat.Failed, Text: text, Summary: "unfinished"}}
		a.record(result)
		events = append(events, CallStarted{Call: call}, ended(result))
	}
	return events
}

// replay turns a log into the events that its live conversation showed.
func replay(records []session.Record) []Event {
	events := make([]Event, 0, len(records))
	var open []chat.Call
	for _, record := range records {
		switch entry := record.Entry.(type) {
		case session.Message:
			open = entry.Calls
			if !entry.Aside {
				events = append(events, shown(entry))
			}
		case session.ToolResult:
			if entry.Call != nil {
				events = append(events, CallStarted{Call: *entry.Call})
			} else if len(open) > 0 {
				events, open = append(events, CallStarted{Call: open[0]}), open[1:]
			}
			events = append(events, ended(entry))
		case session.Compaction:
			events = append(events, Compacted{Summary: entry.Summary})
		}
	}
	return events
}

func shown(message session.Message) Event {
	if message.Role == chat.User {
		return UserMessage{Text: message.Text}
	}
	return Replied{Text: message.Text, Thinking: message.Thinking, Partial: message.Partial}
}

func ended(result session.ToolResult) Event {
	return CallEnded{ID: result.CallID, Name: result.Name, Result: result.Result, Elapsed: result.Elapsed}
}

// lastOf returns the latest entry of one type that is wanted, or the zero one.
func lastOf[E session.Entry](records []session.Record, wanted func(E) bool) (none E) {
	for _, record := range slices.Backward(records) {
		if entry, ok := record.Entry.(E); ok && wanted(entry) {
			return entry
		}
	}
	return none
}

// since returns the records from an ID on.
func since(records []session.Record, id int) []session.Record {
	start, _ := slices.BinarySearchFunc(records, id, func(record session.Record, id int) int { return record.ID - id })
	return records[start:]
}
