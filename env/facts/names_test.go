package facts

import "testing"

func TestWholeValuesWithOtherNamesHaveOtherHashes(t *testing.T) {
	values := []string{`"a"`, `"b"`, `1`, `true`, `null`}
	for range 2 {
		some := values[:min(len(values), 40)]
		for _, x := range some {
			values = append(values, `[`+x+`]`, `{"a":`+x+`}`, `{"b":`+x+`}`)
		}
		for _, x := range some {
			for _, y := range some {
				values = append(values, `[`+x+`,`+y+`]`, `{"a":`+x+`,"b":`+y+`}`)
			}
		}
	}
	names := map[uint64]string{}
	for _, value := range values {
		var w writer
		w.addJSON("", []byte(value))
		hash, name := wholeHash(w.tape, nil), wholeText(w.tape, nil)
		if other, met := names[hash]; met && other != name {
			t.Fatalf("%s and %s have one hash", name, other)
		}
		names[hash] = name
	}
}
