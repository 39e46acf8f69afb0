// Vite 5 loads a config as CommonJS unless its package is of type "module". It takes a promise of a plugin too.
module.exports = async (options) => (await import("./dist/node/vite.js")).default(options);
module.exports.default = module.exports;
