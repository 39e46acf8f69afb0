// Stands in for the daemon that was recorded. ../../recorded/README.md describes the files.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { WebSocketServer } from "ws";

const read = (name) => JSON.parse(readFileSync(new URL(`../../recorded/${name}`, import.meta.url)));
export const recording = read("recording.json");
export const sequences = read("sequences.json");
export const begin = { reconnect: "start" };

/** Returns the state in which a step leaves a game. */
export const momentOf = (step) => recording.moments[step.send?.at(-1) ?? step.hello ?? step.reconnect];

export async function serveRecording() {
  let now = begin;
  const server = createServer(({ url }, response) => {
    response.setHeader("Access-Control-Allow-Origin", "*").setHeader("Cache-Control", "no-store");
    const { hello, message } = momentOf(now);
    const lost = now.losePatches && JSON.parse(message).patches.some((patch) => patch.url === url);
    if (url === "/status") response.end(hello);
    else if (url in recording.blobs && !lost) response.end(Buffer.from(recording.blobs[url], "base64"));
    else response.writeHead(404).end();
  });
  const sockets = new Set();
  new WebSocketServer({ server }).on("connection", (socket) => {
    sockets.add(socket);
    socket.send(momentOf(now).hello);
  });
  const drop = () => {
    for (const socket of sockets) socket.terminate();
    sockets.clear();
  };
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    listeners: () => sockets.size,
    take(step) {
      now = step;
      const messages = (step.send ?? []).map((name) => recording.moments[name].message);
      if (step.before) messages.unshift(JSON.stringify(step.before));
      if (step.hello) messages.push(momentOf(step).hello);
      for (const socket of sockets) for (const message of messages) socket.send(message);
      if (step.reconnect) drop();
    },
    close() {
      drop();
      server.closeAllConnections();
      server.close();
    },
  };
}
