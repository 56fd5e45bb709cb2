package window

import (
	"math"

	"heddle/internal/chat"
)

const (
	parts = 5
	// pictures is the place of that part in a vector.
	pictures = 4
)

type vector [parts]float64

func vectorOf(size chat.Size) vector {
	return vector{float64(size.Plain), float64(size.Wide), float64(size.PastThought), float64(size.Messages), float64(size.Pictures)}
}

func (v vector) dot(w vector) (sum float64) {
	for i := range v {
		sum += v[i] * w[i]
	}
	return sum
}

func (v vector) minus(w vector) vector {
	for i := range v {
		v[i] -= w[i]
	}
	return v
}

// The weights of a Size's parts: where they start, how unsure that is, and the range that real models span.
var (
	firstWeights  = vector{1, 1.2, 1, 5, 800}
	firstVariance = vector{0.04, 1, 0.5, 4, 1e6}
	lowestWeights = vector{0.6, 0.3, 0, 2, 64}
	topWeights    = vector{4, 3.5, 4, 40, 4096}
)

// counted is a prompt with the server's count of it.
type counted struct {
	size   vector
	tokens float64
}

// Meter turns sizes into one model's tokens. It starts from the server's last count and weighs only what has
// changed since, with weights that a Kalman filter learns from the counts. A copy is independent.
type Meter struct {
	weights    vector
	covariance [parts]vector
	// The anchor is the last prompt that the server counted.
	anchored     bool
	anchor       vector
	anchorTokens float64
	// Without an anchor, predictions start from the nearer of the first prompt counted, which shows how much
	// text the template adds, and the first since the last rebase, which the next compaction's will resemble.
	first, rebased counted
	lastCount      float64
	// omitsCache is set once the server has shown that it leaves cached tokens out of its count.
	omitsCache bool
}

// NewMeter returns a meter that has seen no count.
func NewMeter() Meter {
	meter := Meter{weights: firstWeights}
	for i := range parts {
		meter.covariance[i][i] = firstVariance[i]
	}
	return meter
}

// Weigh returns the tokens that a part of a prompt adds.
func (m *Meter) Weigh(size chat.Size) int { return int(m.weights.dot(vectorOf(size))) }

// Tokens predicts the server's count for a whole prompt.
func (m *Meter) Tokens(size chat.Size) int {
	return int(math.Round(max(m.predict(vectorOf(size)), 0)))
}

// Unread predicts how much of a prompt the server has yet to read, with the one last counted in its cache.
func (m *Meter) Unread(size chat.Size) int {
	if !m.anchored {
		return m.Tokens(size)
	}
	return max(m.Tokens(size)-int(m.anchorTokens), 0)
}

func (m *Meter) predict(size vector) float64 {
	if m.anchored {
		return m.anchorTokens + m.weights.dot(size.minus(m.anchor))
	}
	distance := func(from counted) float64 { return math.Abs(m.weights.dot(size.minus(from.size))) }
	base := m.first
	if distance(m.rebased) < distance(base) {
		base = m.rebased
	}
	weighed := m.weights.dot(base.size)
	return min(max(base.tokens-weighed, -weighed/2), weighed/2) + m.weights.dot(size)
}

// Observe takes in the server's count of a prompt.
func (m *Meter) Observe(size chat.Size, tokens int) {
	whole, count := vectorOf(size), float64(tokens)
	predicted := m.predict(whole)
	// A count that stands still while the prompt grows is made up, or that of a prompt which the server cut.
	stuck := count == m.lastCount && predicted > 1.1*count
	if m.lastCount = count; stuck || m.leavesOutCache(count, predicted-m.doubt(whole)) {
		return
	}
	if m.anchored {
		m.learn(whole.minus(m.anchor), count-predicted, 0)
	} else {
		const templateSpread = 150 // tokens of tool instructions that a template may add
		m.learn(whole, count-predicted, templateSpread)
		m.rebased = counted{whole, count}
	}
	if m.first.tokens == 0 {
		m.first = counted{whole, count}
	}
	m.anchored, m.anchor, m.anchorTokens = true, whole, count
}

// ObserveReply takes in the length of a reply, which extends the prompt last observed.
func (m *Meter) ObserveReply(reply chat.Message, tokens int) {
	if !m.anchored || len(reply.Calls) > 0 {
		return // a template writes calls back in its own way
	}
	size := Message(reply)
	size.Messages = 0
	weighed := m.weights.dot(vectorOf(size))
	if surplus := float64(tokens) - weighed; surplus > -weighed/2 && surplus < weighed { // else the count is of something else
		m.anchorTokens += surplus
	}
}

// doubt is the part of a prediction that stands for pictures not yet counted. Their cost varies so much that a
// low count says nothing about the server's cache.
func (m *Meter) doubt(size vector) float64 {
	if m.omitsCache {
		return 0
	}
	if m.anchored {
		size = size.minus(m.anchor)
	}
	return m.weights[pictures] * max(size[pictures], 0)
}

func (m *Meter) leavesOutCache(count, predicted float64) bool {
	switch {
	case count <= 0:
		return true
	case count < predicted/2 && (!m.anchored || count < m.anchorTokens/2):
		m.omitsCache = m.omitsCache || m.anchored
		return true
	case m.omitsCache:
		return count < 0.95*predicted
	}
	// The count matches what is new far better than it matches the whole.
	return m.anchored && 3*math.Abs(count-(predicted-m.anchorTokens)) < math.Abs(count-predicted)
}

func (m *Meter) learn(change vector, surprise, spread float64) {
	// Text differs from text, so no observation is exact.
	const textSpread, leastSpread = 0.06, 4
	noise := textSpread*math.Abs(m.weights.dot(change)) + leastSpread + spread
	var gain vector
	for i := range parts {
		gain[i] = m.covariance[i].dot(change)
	}
	total := gain.dot(change) + noise*noise
	for i := range parts {
		m.weights[i] = min(max(m.weights[i]+gain[i]/total*surprise, lowestWeights[i]), topWeights[i])
		for j := range parts {
			m.covariance[i][j] -= gain[i] * gain[j] / total
		}
		m.covariance[i][i] += firstVariance[i] / 100 // the kind of text drifts
	}
}

// Refused takes in that the server found a prompt too long for a window.
func (m *Meter) Refused(size chat.Size, window int) {
	const margin = 1.2 // a refusal does not say by how much
	whole := vectorOf(size)
	least := margin * float64(window)
	if factor := least / m.weights.dot(whole); factor > 1 {
		for i := range parts {
			m.weights[i] = min(m.weights[i]*factor, topWeights[i])
		}
	}
	m.anchorTokens = max(least, m.predict(whole))
	m.anchored, m.anchor = true, whole
}

// Rebase forgets the last count, for when the next prompt no longer extends the one counted.
func (m *Meter) Rebase() { m.anchored = false }
