// src/release/adapter.ts
function hotReload() {
  return { stop: () => void 0 };
}
export {
  hotReload
};
