import js from "@eslint/js";
import globals from "globals";
import { importOrder } from "./import-order.js";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-console": "error",
      // French puts a narrow space before some marks.
      "no-irregular-whitespace": ["error", { skipTemplates: true }],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["**/web/table/**/*.js"],
    plugins: { table: { rules: { "import-order": importOrder } } },
    rules: { "table/import-order": "error" },
  },
];
