package tools

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"

	"heddle/internal/chat"
)

// digestBytes of a SHA-256 are plenty to tell a file's versions apart, and keep the log short.
const digestBytes = 12

func digestText(sum []byte) string { return hex.EncodeToString(sum[:digestBytes]) }

func digestOf(raw []byte) string {
	sum := sha256.Sum256(raw)
	return digestText(sum[:])
}

// digestSoon works a digest out beside other work, since it is the larger part of changing a large file.
func digestSoon(raw []byte) (wait func() string) {
	wait = sync.OnceValue(func() string { return digestOf(raw) })
	go wait()
	return wait
}

func wholeView(at place, digest string, text []byte) *chat.View {
	return &chat.View{Path: at.path, Digest: digest, First: 1, Last: countLines(text), End: true}
}

// knownWhole reports whether the views, oldest first, add up to all of one version of a file.
func knownWhole(views []chat.View, path, digest string) bool {
	pages, whole := map[string][]chat.View{}, map[string]bool{}
	for _, view := range views {
		if view.Path == path && !whole[view.Digest] && (view.Base == "" || whole[view.Base]) {
			pages[view.Digest] = append(pages[view.Digest], view)
			whole[view.Digest] = coverAll(pages[view.Digest])
		}
	}
	return whole[digest]
}

func coverAll(pages []chat.View) bool {
	slices.SortFunc(pages, func(a, b chat.View) int { return a.First - b.First })
	covered := 0
	for _, page := range pages {
		if page.First > covered+1 {
			return false
		}
		if covered = max(covered, page.Last); page.End {
			return true
		}
	}
	return false
}
