package window

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"heddle/internal/chat"
)

func TestEstimate(t *testing.T) {
	for text, want := range map[string]int{"": 0, "the quick brown fox": 4, "maxRetries = 10": 6, "你好世界": 4} {
		if got := Estimate(text); got != want {
			t.Errorf("Estimate(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestMeterLearnsEachKindOfText(t *testing.T) {
	truth := func(size chat.Size) int { return 60 + size.Plain*13/10 + size.Wide*24/10 + 4*size.Messages }
	meter, size := NewMeter(), chat.Size{Plain: 500, Messages: 2}
	for step := range 12 {
		if miss := math.Abs(float64(meter.Tokens(size)-truth(size))) / float64(truth(size)); step > 3 && miss > 0.02 {
			t.Errorf("step %d: predicted %d for %d", step, meter.Tokens(size), truth(size))
		}
		meter.Observe(size, truth(size))
		size = Sum(size, []chat.Size{{Plain: 700, Messages: 2}, {Wide: 600, Messages: 2}}[step%2])
	}
	meter.Rebase()
	small := chat.Size{Plain: 900, Wide: 100, Messages: 3}
	if got := meter.Tokens(small); math.Abs(float64(got-truth(small))) > 0.05*float64(truth(small)) {
		t.Errorf("after a compaction: predicted %d for %d", got, truth(small))
	}
}

func TestMeterDoesNotFallWhenCachedTokensAreLeftOut(t *testing.T) {
	for _, added := range []int{20, 400, 3000} {
		meter := NewMeter()
		meter.Observe(chat.Size{Plain: 600}, 600)
		grown := chat.Size{Plain: 600 + added}
		if meter.Observe(grown, added); meter.Tokens(grown) != 600+added {
			t.Errorf("with %d new tokens the gauge reads %d", added, meter.Tokens(grown))
		}
	}
}

func TestMeterLearnsWhatAPictureCosts(t *testing.T) {
	picture := Message(chat.Message{Images: [][]byte{nil}})
	for _, cost := range []int{70, 256, 576, 3000} {
		meter, size := NewMeter(), chat.Size{Plain: 600}
		meter.Observe(size, 600)
		size = Sum(size, picture)
		if meter.Observe(size, 600+cost); meter.Tokens(size) != 600+cost {
			t.Errorf("with a picture of %d tokens the gauge reads %d", cost, meter.Tokens(size))
		}
		if next, text := meter.Weigh(picture), meter.Weigh(chat.Size{Plain: 1000}); math.Abs(float64(next-cost)) > 20 || math.Abs(float64(text-1000)) > 10 {
			t.Errorf("after a picture of %d tokens the next weighs %d, and 1000 of text %d", cost, next, text)
		}
	}
}

func TestMeterRemembersWhatTheLastCompactionLeft(t *testing.T) {
	meter := NewMeter()
	meter.Observe(chat.Size{Plain: 600, Messages: 2}, 610)
	meter.Rebase()
	stubs := chat.Size{Plain: 2000, Messages: 60}
	meter.Observe(stubs, 2700)
	if meter.Rebase(); meter.Tokens(stubs) != 2700 {
		t.Errorf("a prompt counted as 2700 is predicted at %d", meter.Tokens(stubs))
	}
}

func TestMeterIsNotFooledByMadeUpCounts(t *testing.T) {
	meter, size := NewMeter(), chat.Size{Plain: 600}
	for range 20 {
		meter.Observe(size, 600)
		size.Plain += 300
	}
	if got := meter.Tokens(size); got != size.Plain {
		t.Errorf("with a count that never moves, the gauge reads %d for %d", got, size.Plain)
	}
	if meter.ObserveReply(chat.Message{Text: strings.Repeat("word ", 200)}, 10); meter.Tokens(size) != size.Plain {
		t.Error("a reply of 200 words was believed to be 10 tokens")
	}
}

func TestTailNeverPartsACallFromItsResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.Custom(func(t *rapid.T) Item {
			return Item{Tokens: rapid.IntRange(0, 300).Draw(t, "tokens"), Attached: rapid.Bool().Draw(t, "attached")}
		})).Draw(t, "items")
		start, kept := Tail(items, 200, 500), 0
		for _, item := range items[start:] {
			kept += item.Tokens
		}
		if kept > 500 || (start < len(items) && items[start].Attached) {
			t.Fatalf("tail from %d keeps %d tokens", start, kept)
		}
	})
}

func TestPiecesFitAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		paragraphs := rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("ab 1界")))).Draw(t, "paragraphs")
		pieces := Pieces(paragraphs, 12, Estimate)
		for _, piece := range pieces {
			if Estimate(piece) > 12 || !utf8.ValidString(piece) {
				t.Fatalf("piece %q", piece)
			}
		}
		if got := strings.ReplaceAll(strings.Join(pieces, ""), "\n", ""); got != strings.Join(paragraphs, "") {
			t.Fatalf("pieces hold %q", got)
		}
	})
}

func TestBudgetsLeaveRoomInEveryWindow(t *testing.T) {
	for size := Budget(2048); size <= 262144; size *= 2 {
		const fixed = 700
		if total := fixed + size.Summary() + 3*size.Result(fixed, 3); total > size.Full() {
			t.Errorf("window %d: a summary and one step take %d", size, total)
		}
	}
}
