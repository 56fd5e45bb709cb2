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
	// originals are the texts that the changed files had.
	originals map[string]string
	// listed and searched are nil until they are needed.
	listed   *index
	searched []*source.File
	// found remembers which words occur in the searched files.
	found map[string]bool
	// names are the words that make a file worth keeping past the bounds, and passedOver the files that hold none.
	names      []string
	passedOver map[string]bool
}

var (
	generatedPath = words.Matcher(`(^|/)(go\.sum|package-lock\.json|[^/]*\.(lock|min\.js|map|svg))$|(^|/)(vendor|node_modules|dist)/`)
	letters       = words.Matcher(`^\.[a-z]+$`)
	documentNames = words.Set(`readme changelog license licence makefile dockerfile contributing`)
)

func gather(host Host) *project {
	return &project{host: host, files: map[string]*source.File{}, originals: map[string]string{}, passedOver: map[string]bool{}}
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

// index is the project's paths, arranged for looking names up.
type index struct {
	paths []string
	// byBase goes by a file's own name, byBareName by that in lower case without its extension, and folders by a folder's own name.
	byBase, byBareName, folders map[string][]string
	extensions                  map[string]bool
}

func (p *project) index() *index {
	if p.listed != nil {
		return p.listed
	}
	x := &index{paths: p.host.Files(), byBase: map[string][]string{}, byBareName: map[string][]string{}, folders: map[string][]string{}, extensions: map[string]bool{}}
	seen := map[string]bool{".": true}
	for _, name := range x.paths {
		folder, base := path.Dir(name), path.Base(name)
		x.byBase[base] = append(x.byBase[base], name)
		x.extensions[path.Ext(base)] = true
		bare := strings.ToLower(source.BareName(name))
		x.byBareName[bare] = append(x.byBareName[bare], name)
		if !seen[folder] {
			seen[folder], x.folders[path.Base(folder)] = true, append(x.folders[path.Base(folder)], folder)
		}
	}
	p.listed = x
	return x
}

func (p *project) paths() []string { return p.index().paths }

// forget drops what is known of a file that was written.
func (p *project) forget(name string) {
	if delete(p.files, name); p.listed != nil && !p.has(name) {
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
		p.searched, p.found = p.readSearchable(), map[string]bool{}
	}
	return slices.Clone(p.searched)
}

// readSearchable keeps every file until its budget is spent, and after that only those that hold one of the request's names.
func (p *project) readSearchable() []*source.File {
	var files []*source.File
	total := 0
	for _, name := range p.paths() {
		if generatedPath(name) || p.passedOver[name] {
			continue
		}
		f := p.file(name)
		if f == nil {
			continue
		}
		spare := len(f.Text) > maxSearchedFile || total > maxSearchedBytes
		if spare && (total > 2*maxSearchedBytes || !slices.ContainsFunc(p.names, func(word string) bool { return words.Has(f.Text, word) })) {
			p.passedOver[name] = true
			delete(p.files, name)
			continue
		}
		files, total = append(files, f), total+len(f.Text)
	}
	return files
}

// occurs reports whether a word stands anywhere in the project.
func (p *project) occurs(word string) bool {
	if p.searched == nil {
		p.searchable()
	}
	if _, known := p.found[word]; !known {
		p.found[word] = slices.ContainsFunc(p.searched, func(f *source.File) bool { return words.Has(f.Text, word) })
	}
	return p.found[word]
}

// defines reports whether any file of code defines a name.
func (p *project) defines(name string) bool {
	return slices.ContainsFunc(p.searchable(), func(f *source.File) bool { return source.Defines(f, name) })
}

// lookFor has a word found wherever it stands, however large the project.
func (p *project) lookFor(word string) {
	if !slices.Contains(p.names, word) {
		p.names, p.searched = append(p.names, word), nil
		clear(p.passedOver)
	}
}

// endingIn lists the paths that end in a name. A whole path stands for itself alone, and "./" makes a name whole.
func (p *project) endingIn(name string) []string {
	name, whole := strings.CutPrefix(name, "./")
	if p.has(name) {
		return []string{name}
	}
	return slices.DeleteFunc(slices.Clone(p.index().byBase[path.Base(name)]), func(candidate string) bool {
		return whole || !strings.HasSuffix(candidate, "/"+name)
	})
}

// lookUp returns the shortest path that ends in a name. "README" finds README.md.
func (p *project) lookUp(name string) string {
	var found []string
	if documentNames(strings.ToLower(name)) {
		found = p.index().byBareName[strings.ToLower(name)]
	}
	if len(found) == 0 && (strings.ContainsAny(name, "./") || name == strings.ToUpper(name)) {
		found = p.endingIn(name)
	}
	if len(found) == 0 {
		return ""
	}
	return slices.MinFunc(found, func(a, b string) int { return len(a) - len(b) })
}

func (p *project) namesFile(text string) bool {
	files, _ := p.named(text)
	return len(files) > 0
}

func (s *solver) textOf(name string) string {
	if f := s.project.file(name); f != nil {
		return f.Text
	}
	return ""
}

func (p *project) has(name string) bool {
	_, found := slices.BinarySearch(p.paths(), name)
	return found
}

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
		for _, folder := range p.index().folders[path.Base(token)] {
			if (folder == token || strings.HasSuffix(folder, "/"+token)) && len(folder) > len(best) {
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
