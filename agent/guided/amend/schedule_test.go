package amend

import (
	"strings"
	"testing"

	"heddle/agent/guided/source"
)

func TestRescheduled(t *testing.T) {
	const jobs = "# copy the data\n30 2 * * 1-5 backup\n0 4 * * * rotate logs\n0 5 * * * ship logs\n"
	for order, want := range map[string]string{
		"Move the backup to 5:45":                    "45 5 * * 1-5",
		"Copy the data at 9pm":                       "0 21 * * 1-5",
		"Run the backup at 12:05 am":                 "5 0 * * 1-5",
		"Move the backup to 6.15 in the evening":     "15 18 * * 1-5",
		"Move the backup to 3:00 on Sundays":         "",
		"Move the backup to 25:00":                   "",
		"Move the logs job to 3:00":                  "",
		"Move the backup to 3:00 and rotate to 4:00": "",
	} {
		if want != "" {
			want = strings.Replace(jobs, "30 2 * * 1-5", want, 1)
		}
		if got := rescheduled(source.New("crontab", jobs), order); got != want {
			t.Errorf("%q gave %q", order, got)
		}
	}
}
