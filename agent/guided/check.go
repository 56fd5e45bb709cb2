package guided

import (
	"errors"
	"path"
	"strings"
)

// offer runs a command that Heddle thought of itself. If the user refuses it, the job goes on without any, and the run is nil.
func (s *solver) offer(command string) (*run, error) {
	if command == "" || s.offersRefused {
		return nil, nil
	}
	ran, err := s.execute(command)
	if s.offersRefused = errors.Is(err, errDenied); s.offersRefused {
		return nil, nil
	}
	return ran, err
}

// check vets a Go file or tries the request's examples.
func (s *solver) check(f *file, request string) (passed bool, err error) {
	if f.language() == golang && s.project.has("go.mod") && s.host.Installed("go") {
		ran, err := s.offer("go vet " + shellWord(packagePath(f.path)))
		if ran != nil && !ran.failed {
			s.report = appendNew(s.report, ran.quote())
		}
		return ran == nil || !ran.failed || !strings.Contains(ran.output, path.Base(f.path)+":"), err
	}
	ran, err := s.offer(s.exampleCheck(f, request))
	if ran != nil && !ran.failed {
		s.report = appendNew(s.report, "The request's examples pass.")
	}
	return ran == nil || !ran.failed, err
}
