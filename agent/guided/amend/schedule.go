package amend

import (
	"strconv"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

var (
	// dailyJob captures the minute and hour of a crontab line that has one of each.
	dailyJob  = words.Pattern(`^(\d{1,2})(\s+)(\d{1,2})(?:\s+[\d*][\d*,/-]*){2}\s+[\w*,/-]+\s+\S`)
	clockTime = words.Pattern(`(?i)\b(?:to|at) (\d{1,2})(?:[:.](\d\d)(?: ?(am|pm))?\b| ?(am|pm)\b)( in the (?:afternoon|evening)| at night)?`)
	// otherFields matches an order that is about more than the time of day.
	otherFields = words.Matcher(`(?i)\b((mon|tues|wednes|thurs|fri|satur|sun|week)days?|weekends?|every|daily|weekly|monthly|add|another|new|also)\b`)
)

// rescheduled moves the one cron job that an order is about to a time of day, since a tiny model mixes up the fields. It is "" for any other order.
func rescheduled(f *source.File, order string) string {
	const noon, day, hour = 12, 24, 60
	times := clockTime().FindAllStringSubmatch(order, -1)
	if len(times) != 1 || otherFields(order) {
		return ""
	}
	at, found := jobFor(f, source.WithoutNames(strings.Replace(order, times[0][0], "", 1), []*source.File{f}))
	hours, _ := strconv.Atoi(times[0][1])
	minutes, _ := strconv.Atoi(times[0][2]) // none is 0
	if half := strings.ToLower(times[0][3] + times[0][4]); half == "am" {
		hours %= noon
	} else if half == "pm" || times[0][5] != "" && !strings.HasSuffix(times[0][5], "night") {
		hours = hours%noon + noon
	}
	if !found || hours >= day || minutes >= hour || strings.HasSuffix(times[0][5], "night") && hours < noon {
		return ""
	}
	span := dailyJob().FindStringSubmatchIndex(f.Lines[at])
	return f.Line(at).Replaced([]string{strconv.Itoa(minutes) + f.Lines[at][span[4]:span[5]] + strconv.Itoa(hours) + f.Lines[at][span[7]:]})
}

// jobFor finds the job that, with the comment above it, has more of a text's words than any other.
func jobFor(f *source.File, text string) (line int, found bool) {
	most, terms := 0, words.Keywords(text)
	for i := range f.Lines {
		if !dailyJob().MatchString(f.Lines[i]) {
			continue
		}
		stems := words.Stems(source.Join(f.Lines[f.IntroStart(i, 0) : i+1]))
		if met := len(words.Held(stems, terms)); met >= most && met > 0 {
			line, found, most = i, met > most, met
		}
	}
	return line, found
}
