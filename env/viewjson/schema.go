package viewjson

import (
	"reflect"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// Dialect is the version of JSON Schema that [Schema] writes, which is that of OpenAPI 3.1 too.
const Dialect = "https://json-schema.org/draft/2020-12/schema"

// Schema returns a JSON Schema of the game's views, under any rules. It has no references, so it
// can be placed inside another document. It fixes the shape of a view and the spelling of its
// names; whether a table could give that view is for [Decode] to say.
func Schema(g env.Game) map[string]any {
	schema := schemaOf(reflect.TypeOf(g.NewView()).Elem(), nil)
	schema["$schema"], schema["title"] = Dialect, "A view of "+g.Spec().ID
	return schema
}

// schemaOf describes t, which lies inside the types outer. One that holds itself is left open.
func schemaOf(t reflect.Type, outer []reflect.Type) map[string]any {
	if slices.Contains(outer, t) {
		return map[string]any{}
	}
	outer = append(outer, t)
	switch formOf(t) {
	case text:
		if names := enumNames(t); names != nil {
			return map[string]any{"type": "string", "enum": names}
		}
		return map[string]any{"type": "string"}
	case boolean:
		return map[string]any{"type": "boolean"}
	case integer:
		low, high := bounds(t)
		return map[string]any{"type": "integer", "minimum": low, "maximum": high}
	case number:
		return map[string]any{"type": "number"}
	case list:
		items := schemaOf(t.Elem(), outer)
		if t.Kind() == reflect.Array {
			return map[string]any{"type": "array", "items": items, "minItems": t.Len(), "maxItems": t.Len()}
		}
		return map[string]any{"type": []string{"array", "null"}, "items": items}
	case object:
		properties, required := map[string]any{}, []string{}
		for _, f := range fieldsOf(t) {
			if f.quoted {
				f.typ = reflect.TypeFor[string]()
			}
			properties[f.name] = schemaOf(f.typ, outer)
			if !f.optional {
				required = append(required, f.name)
			}
		}
		return map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
	}
	return map[string]any{}
}
