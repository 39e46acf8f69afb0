import assert from "node:assert/strict";
import { test } from "node:test";
import { source } from "./source.js";

const { daemonAddress, resolvePath } = await source("live/address.ts");

function from(page, given) {
  globalThis.location = { href: page };
  return daemonAddress(given)?.href;
}

test("only a page on this computer gets the default address", () => {
  for (const page of ["http://localhost:5173/", "http://127.0.0.1/", "http://[::1]:80/"]) {
    assert.equal(from(page), "http://127.0.0.1:7225/");
  }
  for (const page of ["https://example.com/", "http://localhost.example.com/", "http://127.0.0.1.example.com/"]) {
    assert.equal(from(page), undefined);
  }
  for (const page of ["about:srcdoc", "data:text/html,", "file:///game/index.html", "capacitor://localhost/"]) {
    assert.equal(from(page), undefined, page);
  }
});

test("a page's token goes only to the page's own server", () => {
  assert.equal(from("http://pc.test:7225/example/?token=T", "/"), "http://pc.test:7225/?token=T");
  assert.equal(from("http://game.test/?token=T", "http://pc.test:7225"), "http://pc.test:7225/");
});

test("paths keep the address's prefix and token, and cannot leave its host", () => {
  const address = new URL("http://pc.test/art/?token=a%26b");
  assert.equal(resolvePath(address, "/blob/1.png").href, "http://pc.test/art/blob/1.png?token=a%26b");
  for (const path of ["//other.test/x", "http://other.test/x"])
    assert.equal(resolvePath(address, path).host, "pc.test");
});
