package server

import (
	_ "embed"
	"encoding/json"

	"github.com/trashgym/trashgym/env/viewjson"
)

//go:embed openapi.json
var openAPIRoutes []byte

// openAPI returns the OpenAPI document, completed with the views of the games that are served.
func (c catalog) openAPI() (map[string]any, error) {
	var document map[string]any
	if err := json.Unmarshal(openAPIRoutes, &document); err != nil {
		return nil, err
	}
	schemas := document["components"].(map[string]any)["schemas"].(map[string]any)
	var views []any
	for _, g := range c {
		name := "View." + g.ID
		schemas[name] = viewjson.Schema(g.game)
		views = append(views, map[string]any{"$ref": "#/components/schemas/" + name})
	}
	schemas["View"] = map[string]any{"anyOf": views}
	return document, nil
}
