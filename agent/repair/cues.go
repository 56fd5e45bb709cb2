package repair

import (
	"regexp"
	"strings"
	"sync"
)

// cue is a set of phrases, one or more to a line, matched as whole words in normal text.
func cue(phrases string) func(text string) bool {
	pattern := sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\w/.-])(?:` + strings.NewReplacer("\n", "|", "\t", "").Replace(phrases) + `)(?:$|[^\w/.'-]|\.(?:\s|$))`)
	})
	return func(text string) bool { return text != "" && pattern().MatchString(text) }
}

// normal spells prose in the one way that the cues expect.
func normal(text string) string {
	return strings.TrimSpace(normaliser().Replace(strings.ToLower(text)))
}

var normaliser = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("’", "'", "*", "", "\r", "", "`", "", "：", ":", "？", "?",
		"let me know", "tell me", "let you know", "report", "will show you", "will show", " for you:", ":", " for you.", ".", "to do this,", "so,",
		"could not", "couldn't", "will not", "won't", "'ll not", " won't", "will never", "won't",
		"should not", "shouldn't", "must not", "mustn't", "am not ", "amn't ", "'m not ", " amn't ")
})

const (
	willPhrases = `i'll|i will|i shall|let me|let's|let us|we'll|we will|(?:i'm|i am|we're) (?:going|about) to|time to
		(?:i|we) (?:first |now |still |also )?(?:need|have|want) to|(?:i|we) (?:should|must|need)`
	// workStems are what an agent does with its tools, without an ending.
	workStems = `(?:re-?)?(?:read|open|check|look|search|find|inspect|examin|review|list|scan|grep|locat|verify|confirm|test|runn?|execut|try|us|call|invok|` +
		`fix|updat|edit|chang|replac|remov|renam|apply|patch|install|build)`
	// fillers may stand between "I'll" and its verb.
	fillers    = `(?:(?:now|first|next|also|just|then|\w+ly|go ahead and|(?:start|begin) by|(?:need|have|proceed) to|(?:take|have) a(?: \w+)?) )*`
	filePhrase = `(?:writ|creat|add|sav)(?:e|ing)? (?:\w+ ){0,3}(?:file|tests?|\w*[./]\w+)`
)

// These cues speak for a call.
var (
	// announces is a model saying that it is about to do something.
	announces = cue(willPhrases + `
		(?:i'm|i am) (?:now )?\w+ing|^need|^(?:action|tool call|function call)
		^(?:.*[,;] )?(?:(?:ok|okay|sure|so|and|now)\W+)?(?:re-?)?\w{2,}ing (?:the|it|this|that|them|a|an|all|both|for|in|to|up|at|your|tests|again|\w*[./_]\w+)
		^(?:now )?` + workStems + `ing`)
	// works is an announcement of work on the project, whatever else its sentence mentions.
	works = cue(`(?:` + willPhrases + `|i'm|i am) ` + fillers + `(?:` + workStems + `(?:e|ing)?|see|` + filePhrase + `)
		^(?:now )?` + workStems + `ing|^(?:action|tool call|function call)|^(?:the|my) (?:fix|edit|change):
		here(?:'s| is) (?:the|my) (?:corrected |fixed |updated )?(?:tool call|function call|call|fix|edit|change)(?::|\.$|$| to)`)
	// proceeds is a step in a sequence, which may be one of actions or one of explanations.
	proceeds = cue(`^(?:#+ )?(?:and |so |ok, |okay, |good, )?(?:now|next|first|then|also|finally|last(?:ly| step)|on to|one (?:more|last)|step \d+|\d+[.)])|^and|now[.:]?$`)
	// awaits is prose that expects the call's result.
	awaits = cue(`^(?:once|after|then|when|next|waiting)|(?:this|that|it) (?:will|should)|that'll|i'll|i will|let me|let's|we'll`)
)

// These cues speak against a call, whatever else is said.
var (
	// illustrates is a model showing a call.
	illustrates = cue(`for (?:example|instance|reference|illustration)|e\.g\.?|an? (?:\w+ )?(?:example|sample)(?: of| call| request| tool|[:,.]|$)
		^(?:example|sample)s?|example (?:call|usage|request)|looks? (?:\w+ )?like(?: this| so| the following|:|$)|like (?:this|so)|such as
		show(?:ing)? (?:you )?(?:how|what|an?|the (?:\w+ )?(?:call|json|format|syntax))|illustrat\w+|demonstrat\w+|yourself|verbatim
		(?:how|what) (?:an?|each|every) (?:\w+ )?(?:call|request)|as (?:an?|the|our) (?:example|sample)
		(?:i|we|you|one|model|call) (?:would|could|might)|(?:i|we|you)'d (?:\w+ )?(?:send|call|use|run|write|emit|do|make)|would (?:be|look)
		you (?:can|may|should|need to|have to|just) (?:\w+ )?(?:use|run|call|send|write|try|invoke|do|add|paste|pass)
		(?:add|put|paste|copy|save) (?:this|the following)(?: to| in| into| as|:)
		(?:i'll|i will|let me|let's|i'm going to) (?:\w+ )?(?:explain|describe|paste|quote|recap|spell|write out|give you|sketch|draft|share|walk|break|propose|suggest|document)`)
	// supposes makes all that follows unreal.
	supposes = cue(`hypothetical\w*|suppose|imagine|pretend|in theory|let's say`)
	// refuses is a model saying that the call is not to run.
	refuses = cue(`(?:not|never|\w+n't|cannot|without|avoid|refuse to|decline to) (?:\w+ ){0,3}` +
		`(?:run|running|ran|execut\w+|call|calling|called|send|sending|sent|invok\w+|follow|obey|do|use|issue|make)` +
		`(?: it| this| that| them| the following| anything| (?:\w+ )?(?:yet|now)|[:.,;!]|$)
		(?:just|only|merely) (?:an? |for )?(?:example|illustration|sample)|(?:this|that) (?:is|was) an? (?:example|illustration)
		injection|malicious|ignor(?:e|ed|ing) (?:it|this|that)`)
	// asks is a model waiting for the user's word.
	asks = cue(`(?:do|would) you (?:want|like|prefer)|want me to|(?:shall|should|may|can) (?:i|we)|(?:ok|okay) (?:to|if|with)
		your (?:permission|approval|go-ahead|confirmation|call|word|say-so|sign-off|consent|ok|okay|signal)|please confirm|say the word|say so|(?:say|reply) \W?(?:yes|go)
		tell me (?:if|whether|when) (?:i should|to|you want me|you'd like me)`)
	// depends makes what is said hang on the user.
	depends = cue(`(?:if|once|when|whenever|unless|until|after|before|as soon as|provided|assuming|should) (?:you|you'(?:d|re|ve)|(?:that|this|it)(?:'s| is| sounds| looks) (?:ok|okay|fine|good|right|alright))
		(?:if|once|when|unless|until) (?:approved|confirmed|asked|allowed|needed|necessary)`)
	// comments only starts like "Running the tests", and introduces something: "Running it is easy:", "Reading it, I find:".
	comments = cue(`^\w+ing .*(?:, (?:i|we|the) \w+| (?:is|are|was|works|shows|gives|takes|means|needs|requires|looks))(?: .*)?:$`)
	// explains is prose that takes the call before it apart, takes it back or puts it off.
	explains = cue(`^(?:here|where|above|note|as you can see|actually|wait|no|never mind|on second thought|replace)
		(?:that|this)(?:'s| is) (?:how|what)|(?:this|that|the|above) (?:example|tags?|keys?|fields?|server|parser)|would
		(?:i'll|i will|i can) (?:\w+ )?(?:(?:run|send|execute|apply|issue|do) (?:it|this|that)|wait|hold|proceed|go ahead)`)
)

// These cues show what a sentence is about. They count unless it announces work.
var (
	// discusses names calls or their spelling as a topic.
	discusses = cue(`formats?|formatted|syntax(?:$|[.:,]| is| for| of)|shape|dialect|notation|examples?|samples?|usage|transcript|payload|snippet|protocol|envelope|wrapper
		(?:tool|function|the|an?|this|that|each|every|its|same|one|my|your) (?:\w+ )?(?:calls?|invocation|request)(?:$|[.:,]| is| are| has| was| that| here| in| with| \w+ly)
		(?:in|as|to|the|this|raw|valid) (?:json|xml)(?:$|[.:,]| is| form| block| object)|agents?|assistant|quot\w+|instructions?`)
	// points is a word that points at the call as a thing to look at.
	points = cue(`^here (?:you|it)|^(?:here|below|this|that)(?:'s| is| are| was)|(?:this|these)(?:[.,:]|$| one| way| later| is| in| from| into| to| as| at| for| command| line| block| text| entry)
		that (?:into|in|to)|following|follows|below|above`)
	// advises is a model that leaves the call to someone else or to another time.
	advises = cue(`recommend\w*|suggest(?:ed|ion)|i suggest|propos\w+|options?|alternative\w*|later|next time|whenever|usually|typically|normally|feel free
		hold(?:ing)? (?:off|this|it)|wait|pending|up to you|(?:i'll|i will) (?:stop here|pause|leave (?:\w+ ){1,3}to you)|^tell me`)
	// reports tells of what stands somewhere, or of what happened.
	reports = cue(`says?|said|reads|contains?|contained|holds?|shows?|showed|emits?|emitted|produce[sd]|printed|returned|wrote|writes|sends|sent|expects?|uses|wraps?|found|was|were
		earlier|previous(?:ly)?|already|last (?:time|call|turn)|i (?:ran|called|used|made|tried)|maybe|perhaps`)
	// addresses speaks to the user, or asks something of them.
	addresses = cue(`you|your|you'(?:d|re|ve|ll)|(?:tell|give|ping) me|please`)
)

// courtesy is a closing phrase that says nothing of the call.
var courtesy = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`tell me if [\w' ]*(?:anything else|questions|further \w+)[.!]?$|please wait\W*$|one moment\W*$`)
})
