// With `node --import` and this file, Node takes the imports of a game that is written for a bundler.

import { register } from "node:module";

register("./resolve.js", import.meta.url);
