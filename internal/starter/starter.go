// Package starter makes the files of `bpc new`: a small workflow with a review gate, its agents and its tests.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/suite"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/yaml"
	"github.com/bpc/bpc/internal/testfile"
)

//go:embed template
var templates embed.FS

// A File is one to be written.
type File struct{ Path, Text string }

// notInName matches what is kept out of the id and the agents' folder, so that neither needs an escape in any format.
var notInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\pL\pM\pN_]+`) })

// Files returns the Blueprint at path, its agent files, its test file and, if none governs it, a bpc.yaml.
func Files(p *project.Project, path string) ([]File, error) {
	dir, base := filepath.Split(path)
	format, known := syntax.FormatOfName(path)
	name := strings.Trim(notInName().ReplaceAllString(project.Stem(base), "-"), "-")
	// A search finds a script only by its name.
	if !known || name == "" || format == syntax.Lua && !project.NamedAsBlueprint(path) || config.IsConfig(path) || testfile.IsName(path) {
		return nil, errors.New("name it as NAME.bp.lua, NAME.bp.yaml or NAME.bp.json")
	}
	if err := namesake(p, path); err != nil {
		return nil, err
	}
	files := []File{{path, blueprintText(format, name)}}
	for _, agent := range []string{"writer.md", "reviewer.md", "publisher.md"} {
		files = append(files, File{dir + filepath.Join("agents", name, agent), template("agents/" + agent)})
	}
	tests, leadsBack := testfile.PathFor(path)
	text := template("tests.yaml")
	if !leadsBack {
		text = "blueprint: " + edit.Quote(syntax.YAML, base, "") + "\n\n" + text
	}
	files = append(files, File{tests, text})
	if p.ConfigOf(path) == "" {
		features := blueprint.Features()
		files = append(files, File{dir + "bpc.yaml", fmt.Sprintf(
			"# The release of mlua-swarm that runs these Blueprints.\nengine: %q\n", features[len(features)-1].Since())})
	}
	return files, nil
}

// namesake refuses a name that a Blueprint or a test file has in another format, since the two would be taken for a pair.
func namesake(p *project.Project, path string) error {
	taken := suite.Beside(p, path)
	for _, ext := range []string{".bp.lua", ".bp.yaml", ".bp.yml", ".bp.json"} {
		if _, err := p.FS().Stat(project.Stem(path) + ext); err == nil {
			taken = append(taken, project.Stem(path)+ext)
		}
	}
	if len(taken) > 0 {
		return fmt.Errorf("%s is already there; choose another name", taken[len(taken)-1])
	}
	return nil
}

func blueprintText(format syntax.Format, name string) string {
	if format == syntax.Lua {
		return strings.ReplaceAll(template("blueprint.lua"), "NAME", name)
	}
	text := strings.ReplaceAll(template("blueprint.yaml"), "NAME", name)
	if format == syntax.JSON {
		tree := yaml.Parse(&diag.File{Text: text}).Root
		text, _ = edit.Document(syntax.JSON, edit.From("", tree)) // JSON can hold any value
	}
	return text
}

func template(name string) string {
	text, err := templates.ReadFile("template/" + name)
	if err != nil {
		panic(err) // it is in the binary
	}
	return string(text)
}
