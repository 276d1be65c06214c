// Node cannot import these two folders of boardgame.io, though it can require them. A bundler does either.

exports.ai = require("boardgame.io/ai");
exports.internal = require("boardgame.io/internal");
