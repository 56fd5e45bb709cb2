package guided

import (
	"errors"
	"path"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
	"heddle/internal/chat"
	"heddle/prompt"
)

// offer runs a command that Heddle thought of itself. If the user refuses it, the job goes on without any, and the run is nil.
func (s *solver) offer(command string, more ...chat.Field) (*run, error) {
	if command == "" || s.offersRefused || !s.request.mayRun() {
		return nil, nil
	}
	ran, err := s.execute(command, more...)
	if s.offersRefused = errors.Is(err, errDenied); s.offersRefused {
		return nil, nil
	}
	return ran, err
}

// check vets a Go file, and tries the request's examples.
func (s *solver) check(f *source.File, request string) (passed bool, err error) {
	if f.Language() == source.Go && s.project.has("go.mod") && s.host.Installed("go") {
		ran, err := s.offer("go vet " + shellWord(packagePath(f.Path)))
		if s.brokenCalls = nil; ran == nil || err != nil {
			return true, err
		}
		if strings.Contains(ran.output, " arguments in call to ") {
			s.brokenCalls = ran
			return true, nil
		}
		if ran.failed {
			return !strings.Contains(ran.output, path.Base(f.Path)+":"), nil
		}
		s.report = words.AppendNew(s.report, ran.quote())
	}
	ran, err := s.offer(s.exampleCheck(f, request))
	if ran != nil && !ran.failed {
		s.report = words.AppendNew(s.report, "The request's examples pass.")
	}
	return ran == nil || !ran.failed, err
}

// mendCalls brings the calls of a function into line with its new parameters. The compiler says where they are.
func (s *solver) mendCalls(st step) error {
	failure := s.brokenCalls
	s.brokenCalls, s.runs = nil, append(s.runs, failure)
	_, callers := s.traced(failure)
	if len(callers) == 0 {
		s.failed = true
		return nil
	}
	return s.tryFixes(st, failure, callers[:1], prompt.TestFailure("", s.clipOutput(failure.output, failureTokens)))
}
