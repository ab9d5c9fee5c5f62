/**
 * The browser's half of revision_server.py, run before a page's own scripts.
 * `revisions.sent` counts the messages sent on the current WebSocket. `revisions.acknowledged` is
 * the last count that the server has finished with.
 */
(() => {
  const MAX_ACKNOWLEDGEMENT_BYTES = 64;
  // BackMsg(app_heartbeat=True), serialized.
  const HEARTBEAT = Uint8Array.of(136, 1, 1);
  const decoder = new TextDecoder();
  const socketRevisions = new WeakMap();
  const send = WebSocket.prototype.send;

  WebSocket.prototype.send = function (data) {
    if (!socketRevisions.has(this)) {
      const revisions = { sent: 0, acknowledged: 0 };
      socketRevisions.set(this, revisions);
      window.revisions = revisions;
      send.call(this, HEARTBEAT);
      this.addEventListener("message", ({ data }) => {
        const text = data.byteLength <= MAX_ACKNOWLEDGEMENT_BYTES ? decoder.decode(data) : "";
        const match = /revision=(\d+);/.exec(text);
        if (match) revisions.acknowledged = Number(match[1]);
      });
    }
    socketRevisions.get(this).sent += 1;
    send.call(this, data);
  };
})();
