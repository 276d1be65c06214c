package training

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/trashgym/trashgym/env"
)

func TestEveryFieldIsAKey(t *testing.T) {
	want := DefaultConfig("trash")
	var got Config
	for _, k := range want.Keys() {
		if err := got.Set(k.Name, k.Value); err != nil || k.Help == "" {
			t.Errorf("%s has the help %q: %v", k.Name, k.Help, err)
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if err := got.Set("league.snapshots", fmt.Sprint(maxSnapshots+1)); err == nil || !strings.HasSuffix(err.Error(), fmt.Sprint("from 1 to ", maxSnapshots)) {
		t.Errorf("one snapshot too many: %v", err)
	}
}

func TestYAMLKeepsAnyText(t *testing.T) {
	for _, text := range []string{"", "null", "a: #b", "a, 1\nb, 2\n", " a\nb", "\n a", "\ta\nb", "a\r\nb", "\u2028a\n"} {
		c := DefaultConfig("trash")
		c.Init, c.Tables = text, []env.Rules{{"deck": text}, {}}
		var got struct {
			Init   string
			Tables []env.Rules
		}
		if err := yaml.Unmarshal(c.YAML(), &got); err != nil || got.Init != text || !reflect.DeepEqual(got.Tables, c.Tables) {
			t.Errorf("%q comes back as %q, %v", text, got, err)
		}
	}
}
