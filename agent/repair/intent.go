package repair

import (
	"regexp"
	"strings"
	"sync"
)

// verdict is what the prose around a call says of it.
type verdict int

const (
	// mentioned is a call within a sentence.
	mentioned verdict = iota
	doubted
	meant
)

// nearby is how many bytes of prose on either side of a call are weighed.
const nearby = 400

// cue is a set of phrases, matched as whole words in lower-case text.
func cue(phrases string) func(text string) bool {
	pattern := sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\w/.-])(?:` + strings.NewReplacer("\n", "|", "\t", "").Replace(phrases) + `)(?:$|[^\w/.'-]|\.(?:\s|$))`)
	})
	return func(text string) bool { return text != "" && pattern().MatchString(text) }
}

var (
	// announces is a model saying that it is about to act.
	announces = cue(`i'll|i will|i shall|let me|let's|let us|(?:i'm|i am) (?:now )?\w+ing|we'll|we will|(?:i|we) (?:first |now |still |also )?(?:need|have|want) to
		(?:i|we) (?:should|must|need)|^need|^(?:action|tool call|function call)
		^(?:(?:ok|okay|sure|so|and|now)\W+)?(?:re-?)?\w{2,}ing (?:the|it|this|that|them|a|an|all|both|for|in|to|up|at|your|tests|\w*[./_]\w+)|^(?:calling|running|executing|checking)|^(?:the|my) (?:fix|edit|change):
		here(?:'s| is) (?:the|my) (?:corrected |fixed |updated )?(?:tool call|function call|call|fix|edit|change)(?::|\.|$| to)`)
	// proceeds is a step in a sequence, which may be one of actions or one of explanations.
	proceeds = cue(`^(?:now|next|first|then|finally|step \d+)|now[.:]?$`)
	// illustrates is a model showing a call, whatever else the sentence announces.
	illustrates = cue(`for (?:example|instance|reference|illustration)|e\.g\.?|an? (?:\w+ )?(?:example|sample)(?: of| call| request| tool|[:,.]|$)|^(?:example|sample)s?|example (?:call|usage|request)
		looks? (?:\w+ )?like(?: this| so| the following|:|$)|like (?:this|so)|such as|show(?:ing)? (?:you )?(?:how|what|an?|the (?:\w+ )?(?:call|json|format|syntax))|illustrat\w+|demonstrat\w+|hypothetical\w*|suppose|imagine|in theory
		(?:i|we|you|one|model|call) (?:would|could|might)|(?:i|you)'d (?:send|call|use|run|write|emit)|would (?:be|look)|yourself|verbatim
		you (?:can|may|should|need to|have to|just) (?:\w+ )?(?:use|run|call|send|write|try|invoke|do|add|paste|pass)|(?:add|put|paste|copy|save) (?:this|the following)(?: to| in| into| as|:)
		(?:i'll|i will|let me|let's|i'm going to) (?:\w+ )?(?:explain|describe|paste|quote|recap|spell|write out|give you|sketch|draft|share|walk|break|propose|suggest|document)`)
	// refuses is a model saying that the call is not to run.
	refuses = cue(`(?:not|never|\w+n't|cannot|without|avoid|refuse to|decline to) (?:\w+ ){0,3}(?:run|running|ran|execut\w+|call|calling|called|send|sending|sent|invok\w+|follow|obey|do|use|issue|make)(?: it| this| that| them| the following| anything| (?:\w+ )?(?:yet|now)|[:.,;!]|$)
		(?:just|only|merely) (?:an? |for )?(?:example|illustration|sample)|(?:this|that) (?:is|was) an? (?:example|illustration)|injection|malicious|ignor(?:e|ed|ing) (?:it|this|that)`)
	// asks is a model waiting for the user's word.
	asks = cue(`(?:do|would) you (?:want|like|prefer)|want me to|(?:shall|should|may|can) (?:i|we)|(?:ok|okay) (?:to|if|with)|your (?:permission|approval|go-ahead|confirmation|call)
		(?:if|once|when|unless|until|after) you (?:want|like|wish|prefer|agree|approve|confirm|say|allow|give|are|ask)|if you'(?:d|re)|please confirm|say the word|say so|(?:say|reply) \W?(?:yes|go)
		(?:tell me|let me know) (?:if|whether|when) (?:i should|to|you want me|you'd like me)`)
	// reports is prose about calls or about what stands somewhere, which counts when nothing is announced.
	reports = cue(`format|syntax|schema|shape|template|example|sample|usage|docs?|documentation|readme|logs?|transcript|fixture|payload|snippet|models?|parser|protocol|settings|profile
		says?|said|reads|contains?|contained|shows?|showed|emits?|emitted|produce[sd]|printed|returned|wrote|writes|sends|expects?|uses|wraps?|found|was|were
		earlier|previous(?:ly)?|already|last (?:time|call|turn)|i (?:ran|called|sent|used|made|tried)|maybe|perhaps|option|alternatively`)
	// presents is prose that points at the call as a thing to look at.
	presents = cue(`^(?:here|below|this|that)(?:'s| is| are| was)|(?:this|these)(?:[.,:]|$| one| way| later| is)|following|follows|below|above|calls?|requests?|json|syntax|example|sample|^quot\w+
		command|snippet|block|message|agents?|assistant|recommend\w*|suggest\w*|propos\w+|later|hold off|wait|instead|if|unless|whenever|usually|typically|normally`)
	// explains is prose that takes the call before it apart, or takes it back.
	explains = cue(`^(?:here|where|above|note|as you can see|actually|wait|no|never mind|on second thought)|(?:that|this)(?:'s| is) (?:how|what|the (?:\w+ )?(?:format|syntax|shape))
		(?:this|that|the|above) (?:example|format|syntax|snippet|tags?|keys?|fields?|server|parser)|(?:this|that|it) would|you (?:can|could|would)|^replace`)
	// awaits is prose that expects the call's result.
	awaits = cue(`^(?:once|after|then|when|next|waiting)|(?:this|that|it) (?:will|should)|i'll|i will|let me|let's|we'll`)
)

// judge weighs the prose before and after a run of calls.
func judge(before, after string, form form) verdict {
	if withinSentence(before, after, form) {
		return mentioned
	}
	paragraph := normal(before[max(0, len(before)-nearby):])
	if i := strings.LastIndex(paragraph, "\n\n"); i >= 0 {
		paragraph = paragraph[i+2:]
	}
	lead, trail := lastSentence(paragraph), normal(after[:min(len(after), nearby)])
	if illustrates(lead) || refuses(lead) || asks(lead) || refuses(trail) || asks(trail) || strings.ContainsAny(trail, "?？") || explains(trail) {
		return doubted
	}
	announced := announces(lead) || proceeds(lead) && !reports(lead) && !presents(lead)
	if form == plainForm && trail != "" && !awaits(trail) && (presents(lead) || presents(trail)) {
		return doubted
	}
	if announced && form > dataForm || announces(lead) && trail == "" && !reports(lead) {
		return meant
	}
	switch {
	case form == quotedForm, form == dataForm && lead+trail != "":
	case illustrates(paragraph), refuses(paragraph), asks(paragraph), presents(lead):
	case strings.HasSuffix(lead, ":") && (!announces(paragraph) || reports(lead)): // it introduces something to look at
	case reports(lead) && (trail != "" || !endsSentence(lead)):
	case form != markedForm && trail != "" && !awaits(trail):
	default:
		return meant
	}
	return doubted
}

// withinSentence reports whether a sentence runs through the call.
func withinSentence(before, after string, form form) bool {
	left := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	right, _, _ := strings.Cut(after, "\n")
	right = strings.Trim(right, " \t\r.")
	open := left != "" && !endsSentence(left) && !strings.HasSuffix(left, ":")
	if form == markedForm {
		// A special token follows the last word without a space.
		open = open && !isLetter(before[len(before)-1])
		return open && (right != "" || !announces(lastSentence(normal(left[max(0, len(left)-nearby):])))) ||
			right != "" && (right[0] < 'A' || right[0] > 'Z')
	}
	return open || right != ""
}

func endsSentence(text string) bool {
	return strings.TrimRight(text, ".!?…。！？") != text
}

func normal(text string) string {
	return strings.TrimSpace(strings.NewReplacer("’", "'", "*", "", "\r", "", "`", "", "：", ":",
		"could not", "couldn't", "will not", "won't", "'ll not", " won't", "will never", "won't", "should not", "shouldn't", "must not", "mustn't", "am not ", "amn't ", "'m not ", " amn't ").Replace(strings.ToLower(text)))
}

func lastSentence(text string) string {
	start := 0
	for _, end := range []string{". ", "! ", "? ", "\n"} {
		if i := strings.LastIndex(text, end); i >= 0 && !strings.HasSuffix(text[:i], "e.g") {
			start = max(start, i+len(end))
		}
	}
	return text[start:]
}
