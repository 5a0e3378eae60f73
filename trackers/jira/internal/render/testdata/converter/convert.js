// Reads a JSON list of wiki markup, and prints the list of their documents.
const { WikiMarkupTransformer } = require("@atlaskit/editor-wikimarkup-transformer");

/** @type {string[]} */
const comments = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const transformer = new WikiMarkupTransformer();
console.log(JSON.stringify(comments.map((markup) => transformer.parse(markup).toJSON())));
