import js from "@eslint/js";
import globals from "globals";

export default [
  // wasm_exec.js comes with Go.
  { ignores: ["**/wasm_exec.js", "**/dist/", "runs/", "**/testdata/", "**/.venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error" } },
  {
    files: ["cmd/internal/server/web/**"],
    languageOptions: { globals: globals.browser },
    // Names come from users, and must stay text.
    rules: {
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
  { ignores: ["cmd/internal/server/web/**"], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
];
