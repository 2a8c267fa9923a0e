// Run from the top of the source tree: `npm run lint` does.
import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            eqeqeq: "error",
            "no-var": "error",
            "prefer-const": ["error", { destructuring: "all" }],
            "no-shadow": "error",
            "no-eval": "error",
            "max-lines-per-function": ["error", { max: 60, skipComments: true }],
        },
    },
    { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
