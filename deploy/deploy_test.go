package deploy_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

var repository = os.DirFS("..")

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(t *testing.T, name string, into any) {
	t.Helper()
	if err := yaml.Unmarshal(read(t, name), into); err != nil {
		t.Fatal(err)
	}
}

// The wants are those of the "restricted" level of Kubernetes's Pod Security Standards.
func TestWorkersMayRunInARestrictedNamespace(t *testing.T) {
	type secured struct {
		Context map[string]any `yaml:"securityContext"`
	}
	var deployment struct {
		Spec struct {
			Template struct {
				Spec struct {
					Pod        secured `yaml:",inline"`
					Containers []secured
				}
			}
		}
	}
	decode(t, "deploy/kubernetes/workers.yaml", &deployment)
	spec := deployment.Spec.Template.Spec
	if len(spec.Containers) != 1 {
		t.Fatalf("the pod has %d containers, want 1", len(spec.Containers))
	}
	settings := map[string]any{}
	maps.Copy(settings, spec.Pod.Context)
	maps.Copy(settings, spec.Containers[0].Context)
	for key, want := range map[string]string{
		"seccompProfile": "type: RuntimeDefault", "runAsNonRoot": "true", "allowPrivilegeEscalation": "false", "capabilities": "drop: - ALL",
	} {
		if got, _ := yaml.Marshal(settings[key]); strings.Join(strings.Fields(string(got)), " ") != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
}

// archived returns the files of a release archive, and the folders that they are in.
func archived(t *testing.T) map[string]bool {
	var release struct{ Archives []struct{ Files []string } }
	decode(t, ".goreleaser.yaml", &release)
	held := map[string]bool{}
	for _, pattern := range release.Archives[0].Files {
		matches, _ := fs.Glob(repository, pattern)
		for _, match := range matches {
			if err := fs.WalkDir(repository, match, func(name string, _ fs.DirEntry, err error) error {
				for ; !held[name]; name = path.Dir(name) {
					held[name] = true
				}
				return err
			}); err != nil {
				t.Fatal(err)
			}
		}
	}
	return held
}

func TestTheReleaseArchiveHoldsAllThatItsPagesLinkTo(t *testing.T) {
	held, link := archived(t), regexp.MustCompile(`\]\(([^):#\s]+)[)#]`)
	for _, name := range []string{"README.md", "docs/cluster.md"} {
		if !held[name] {
			t.Errorf("the archive lacks %s", name)
		}
	}
	for _, page := range slices.Sorted(maps.Keys(held)) {
		if path.Ext(page) != ".md" {
			continue
		}
		for _, m := range link.FindAllStringSubmatch(string(read(t, page)), -1) {
			if target := path.Join(path.Dir(page), m[1]); !held[target] {
				t.Errorf("%s links to %s: add that to the files in .goreleaser.yaml", page, target)
			}
		}
	}
}
