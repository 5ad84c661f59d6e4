// For the scripts that run in a browser as they are. site/ has its own configuration.
import { createRequire } from "node:module";

const require = createRequire(new URL("site/", import.meta.url));

export default [
  require("@eslint/js").configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script", globals: require("globals").browser },
  },
  {
    files: ["tests/**/*.js"], // Selenium runs each as the body of a function
    languageOptions: { parserOptions: { ecmaFeatures: { globalReturn: true } } },
  },
];
