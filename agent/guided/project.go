package guided

import (
	"path"
	"slices"
	"strings"

	"heddle/agent/guided/source"
	"heddle/agent/guided/words"
)

// Bounds on what is searched for likely files. A file that the request names is read whatever they say.
const (
	maxSearchedFile  = 256 << 10
	maxSearchedBytes = 32 << 20
)

// project is the files that a job can see. It lists and reads them when first asked.
type project struct {
	host  Host
	files map[string]*source.File
	// listed and searched are nil until they are needed.
	listed   []string
	searched []*source.File
}

var (
	generatedPath = words.Matcher(`(^|/)(go\.sum|package-lock\.json|[^/]*\.(lock|min\.js|map|svg))$|(^|/)(vendor|node_modules|dist)/`)
	documentNames = words.Set(`readme changelog license licence makefile dockerfile contributing`)
)

func gather(host Host) *project {
	return &project{host: host, files: map[string]*source.File{}}
}

// file returns a file, or nil when it is missing, secret or not text.
func (p *project) file(name string) *source.File {
	if _, known := p.files[name]; !known {
		p.files[name] = nil
		if text, ok := p.host.Read(name); ok {
			p.files[name] = source.New(name, text)
		}
	}
	return p.files[name]
}

func (p *project) paths() []string {
	if p.listed == nil {
		p.listed = append([]string{}, p.host.Files()...)
	}
	return p.listed
}

// forget drops what is known of a file that was written.
func (p *project) forget(name string) {
	if delete(p.files, name); !slices.Contains(p.listed, name) {
		p.listed = nil
	}
	p.searched = nil
}

// forgetAll is for after a command, which may have changed anything.
func (p *project) forgetAll() {
	p.listed, p.searched = nil, nil
	clear(p.files)
}

// searchable returns the files in which to look for a request's words. The caller may change the slice.
func (p *project) searchable() []*source.File {
	if p.searched == nil {
		p.searched = p.readSearchable()
	}
	return slices.Clone(p.searched)
}

func (p *project) readSearchable() []*source.File {
	var files []*source.File
	total := 0
	for _, name := range p.paths() {
		if generatedPath(name) {
			continue
		}
		if f := p.file(name); f != nil && len(f.Text) <= maxSearchedFile {
			files = append(files, f)
			if total += len(f.Text); total > maxSearchedBytes {
				break
			}
		}
	}
	return files
}

// lookUp returns the shortest path that ends in a name. "README" finds README.md.
func (p *project) lookUp(name string) string {
	bare := documentNames(strings.ToLower(name))
	if !bare && !strings.ContainsAny(name, "./") && name != strings.ToUpper(name) {
		return ""
	}
	best := ""
	for _, candidate := range p.paths() {
		base := path.Base(candidate)
		matches := candidate == name || strings.HasSuffix(candidate, "/"+name) ||
			bare && strings.EqualFold(strings.TrimSuffix(base, path.Ext(base)), name)
		if matches && (best == "" || len(candidate) < len(best)) {
			best = candidate
		}
	}
	return best
}

func (s *solver) textOf(name string) string {
	if f := s.project.file(name); f != nil {
		return f.Text
	}
	return ""
}

func (p *project) has(name string) bool { return slices.Contains(p.paths(), name) }

func (p *project) withExtension(extension string) []string {
	return slices.DeleteFunc(slices.Clone(p.paths()), func(name string) bool { return path.Ext(name) != extension })
}

func (p *project) filesIn(folder string) []string {
	return slices.DeleteFunc(slices.Clone(p.paths()), func(name string) bool { return path.Dir(name) != folder })
}

// folderIn returns the project's folder that a text names, if any.
func (p *project) folderIn(text string) string {
	best := ""
	for _, token := range words.Tokens(text) {
		token = strings.Trim(strings.TrimPrefix(token, "./"), "/")
		for _, name := range p.paths() {
			if folder := path.Dir(name); (folder == token || strings.HasSuffix(folder, "/"+token)) && len(folder) > len(best) {
				best = folder
			}
		}
	}
	return best
}

// listing names the first files of the project.
func (p *project) listing() string {
	const most = 30
	names := slices.Clone(p.paths())
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	if len(names) > most {
		names = append(names[:most], "...")
	}
	return strings.Join(names, ", ")
}
